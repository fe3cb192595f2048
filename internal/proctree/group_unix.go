//go:build unix

package proctree

import (
	"crypto/rand"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// rescanEvery bounds the cost of looking for new members while a port runs.
const rescanEvery = 100 * time.Millisecond

// group finds a tree's members in three ways, since a process can leave its
// process group and outlive its parent: by process group, by parent, and by a
// variable (mark) that they all inherit in their environment.
type group struct {
	leader  int
	mark    string
	members []int
	scanned time.Time
	shared  sharedCount
}

type process struct {
	pid, parent, group int
	marked             bool
}

func startGroup(cmd *exec.Cmd) (*group, error) {
	mark := "TICKPROOF_TREE_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Environ(), mark)
	cmd.SysProcAttr = startAttributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	leader := cmd.Process.Pid
	return &group{leader: leader, mark: mark, members: []int{leader}, scanned: time.Now()}, nil
}

func (g *group) scan() {
	processes := listProcesses(g.mark)
	g.members, g.scanned = nil, time.Now()
	for found := -1; found < len(g.members); {
		found = len(g.members)
		for _, p := range processes {
			belongs := p.group == g.leader || p.marked || slices.Contains(g.members, p.parent)
			if belongs && !slices.Contains(g.members, p.pid) {
				g.members = append(g.members, p.pid)
			}
		}
	}
}

// kill repeats until a scan finds nobody, because members may fork meanwhile.
// The deadline is for a process that is stuck in the kernel.
func (g *group) kill() {
	for deadline := time.Now().Add(2 * time.Second); ; time.Sleep(time.Millisecond) {
		g.scan()
		_ = syscall.Kill(-g.leader, syscall.SIGKILL) // fails only if they have gone already
		for _, pid := range g.members {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		if len(g.members) == 0 || time.Now().After(deadline) {
			return
		}
	}
}

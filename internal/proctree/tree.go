// Package proctree starts a program so that it and everything it starts can be
// measured and ended together.
package proctree

import (
	"os"
	"os/exec"
	"sync"
	"time"
)

// Tree is a process and its descendants.
type Tree struct {
	cmd    *exec.Cmd
	exited chan struct{}
	ended  time.Time

	// mu guards the fields below. The tree is killed only once, because the
	// system may then give its process ids to other programs.
	mu     sync.Mutex
	group  *group
	killed bool
}

// Start starts cmd, whose standard streams must be files or nil. When that
// process exits, the rest of its tree is killed.
func Start(cmd *exec.Cmd) (*Tree, error) {
	group, err := startGroup(cmd)
	if err != nil {
		return nil, err
	}
	t := &Tree{cmd: cmd, group: group, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // State tells how it ended
		t.ended = time.Now()
		t.kill()
		close(t.exited)
	}()
	return t, nil
}

// Exited is closed when the first process has ended and the others are killed.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// State waits for the first process and returns how it ended.
func (t *Tree) State() *os.ProcessState {
	<-t.exited
	return t.cmd.ProcessState
}

// Ended waits for the first process and returns when it ended.
func (t *Tree) Ended() time.Time {
	<-t.exited
	return t.ended
}

// Kill ends every process of the tree.
func (t *Tree) Kill() {
	t.kill()
	<-t.exited
}

func (t *Tree) kill() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.killed {
		t.killed = true
		t.group.kill()
	}
}

// Memory returns the tree's resident bytes. On Linux, a page that its processes
// share counts once, and the result is at least the peak of any one of them.
func (t *Tree) Memory() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.killed {
		return 0
	}
	return t.group.memory()
}

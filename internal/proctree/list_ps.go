//go:build unix && !linux

package proctree

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

func startAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// listProcesses cannot see environments here, so nothing is marked.
func listProcesses(string) []process {
	listing, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "stat=").Output()
	var processes []process
	for line := range strings.Lines(string(listing)) {
		var p process
		var state string
		if _, err := fmt.Sscan(line, &p.pid, &p.parent, &p.group, &state); err == nil && state[0] != 'Z' {
			processes = append(processes, p)
		}
	}
	return processes
}

func residentBytes(pid int) (now, peak int64) {
	text, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output() // a process that has gone uses none
	kibibytes, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return kibibytes << 10, 0
}

// proportionalBytes counts shared pages in full, because ps does not tell them apart.
func proportionalBytes(pid int) int64 {
	resident, _ := residentBytes(pid)
	return resident
}

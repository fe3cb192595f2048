package proctree

import (
	"bytes"
	"os"
	"strconv"
	"sync"
	"syscall"
)

func startAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// Fields of /proc/PID/stat, counted from the one after the program's name.
const (
	statState   = 0
	statParent  = 1
	statGroup   = 2
	statThreads = 17
	statStarted = 19
)

var ownStart = sync.OnceValue(func() int64 {
	if stat := readStat("self"); stat != nil {
		return number(stat[statStarted])
	}
	return 0
})

// listProcesses returns the live processes that began after this one.
func listProcesses(mark string) []process {
	entries, _ := os.ReadDir("/proc") // without /proc, the process group is still killed
	var processes []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat := readStat(entry.Name())
		if stat == nil || number(stat[statStarted]) < ownStart() {
			continue
		}
		if stat[statState][0] == 'Z' && number(stat[statThreads]) <= 1 {
			continue
		}
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ") // unreadable for other users' processes
		processes = append(processes, process{
			pid:    pid,
			parent: int(number(stat[statParent])),
			group:  int(number(stat[statGroup])),
			marked: bytes.Contains(environment, []byte(mark)),
		})
	}
	return processes
}

// readStat returns nil for a process that has gone.
func readStat(pid string) [][]byte {
	text, _ := os.ReadFile("/proc/" + pid + "/stat")
	fields := bytes.Fields(text[bytes.LastIndexByte(text, ')')+1:])
	if len(fields) <= statStarted {
		return nil
	}
	return fields
}

// residentBytes returns zeros for a process that has gone.
func residentBytes(pid int) (now, peak int64) {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	return sizeAfter(status, "\nVmRSS:"), sizeAfter(status, "\nVmHWM:")
}

// proportionalBytes is a process's resident memory, with each shared page
// divided among the processes that share it.
func proportionalBytes(pid int) int64 {
	rollup, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/smaps_rollup")
	if err != nil { // an old kernel, or a process that forbids it
		resident, _ := residentBytes(pid)
		return resident
	}
	return sizeAfter(rollup, "\nPss:")
}

// sizeAfter returns the bytes that a line such as "Pss: 12 kB" stands for.
func sizeAfter(text []byte, key string) int64 {
	_, rest, _ := bytes.Cut(text, []byte(key))
	kibibytes, _, _ := bytes.Cut(rest, []byte("kB"))
	return number(bytes.TrimSpace(kibibytes)) << 10
}

func number(text []byte) int64 {
	value, _ := strconv.ParseInt(string(text), 10, 64)
	return value
}

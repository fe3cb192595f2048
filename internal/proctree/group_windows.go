package proctree

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, which ends its processes when its handle closes.
type group struct{ job windows.Handle }

func startGroup(cmd *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	if err := joinJob(job, cmd.Process); err != nil {
		// Outside the job we could neither measure the process nor end it at a time-out.
		_ = cmd.Process.Kill() // fails only if it has exited meanwhile
		_ = cmd.Wait()         // reports the kill
		return nil, errors.Join(fmt.Errorf("cannot put the process in a job object: %w", err), windows.CloseHandle(job))
	}
	return &group{job}, nil
}

// joinJob adds a process to the job, unless it has exited already.
func joinJob(job windows.Handle, process *os.Process) error {
	var joinErr error
	err := process.WithHandle(func(handle uintptr) {
		if joinErr = windows.AssignProcessToJobObject(job, windows.Handle(handle)); joinErr == nil {
			return
		}
		// Windows also refuses a process that is still on its way out.
		const exitMilliseconds = 500
		if event, _ := windows.WaitForSingleObject(windows.Handle(handle), exitMilliseconds); event == windows.WAIT_OBJECT_0 {
			joinErr = nil
		}
	})
	return errors.Join(err, joinErr)
}

func (g *group) kill() { _ = windows.CloseHandle(g.job) }

func (g *group) memory() (total int64) {
	var list struct {
		assigned, listed uint32
		pids             [256]uintptr
	}
	// With more processes than that the call fails, but still lists as many as fit.
	_ = windows.QueryInformationJobObject(g.job, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	for _, pid := range list.pids[:list.listed] {
		total += workingSet(uint32(pid))
	}
	return total
}

var getProcessMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

func workingSet(pid uint32) int64 {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_, _       uint32
		_          uintptr
		workingSet uintptr
		_          [6]uintptr
	}
	_, _, _ = getProcessMemoryInfo.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return int64(counters.workingSet)
}

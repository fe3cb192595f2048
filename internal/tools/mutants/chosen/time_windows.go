package chosen

import (
	"syscall"
	"time"
)

func processorTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // neither call can fail for one's own process
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return 100 * time.Duration(int64(user.HighDateTime)<<32|int64(user.LowDateTime))
}

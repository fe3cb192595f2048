package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// programPath returns the name by which to start a program. On Windows, os/exec finds ./adapter
// only as adapter.exe, but `go build -o adapter` adds no extension. A final dot stands for none.
func programPath(name string) string {
	if runtime.GOOS != "windows" || filepath.Base(name) == name {
		return name
	}
	if _, err := exec.LookPath(name); err == nil {
		return name
	}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		return name + "."
	}
	return name
}

package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
)

// callProgram runs a program of an installed runtime as a command port.
func callProgram(t *testing.T, options Options, op codec.Op, words ...string) port.Outcome {
	t.Helper()
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skip(err)
	}
	r := request("any-csv", "")
	r.Op = op
	p := open(t, Command(Commands{Encode: words, Decode: words, Formats: []*codec.Format{r.Format}}, options))
	outcome, err := p.Call(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestUncaughtExceptionIsACrash(t *testing.T) {
	const chatter = `import sys; sys.stderr.write("." * 100000); `
	for _, test := range []struct {
		op    codec.Op
		words []string
		want  port.Status
	}{
		{codec.Decode, []string{"python3", "-c", `[][0]`}, port.Crash},
		{codec.Encode, []string{"python3", "-c", chatter + `raise ValueError("x" * 9000)`}, port.Crash},
		{codec.Decode, []string{"python3", "-c", `import sys; sys.exit("IndexError: the stream is cut")`}, port.Reject},
		{codec.Decode, []string{"python3", "-c", `import sys; sys.stderr.write("Traceback (most recent call last):")`}, port.OK},
		{codec.Decode, []string{"node", "-e", `Buffer.alloc(0).readUInt8(0)`}, port.Crash},
		{codec.Encode, []string{"node", "-e", `Promise.reject("no stack")`}, port.Crash},
		{codec.Decode, []string{"node", "-e", `console.error("Error: the stream is cut"); process.exit(1)`}, port.Reject},
		// Java takes seconds to compile a program, so this is the output of OpenJDK 17.
		{codec.Decode, as("complain", `Exception in thread "main" java.lang.ArrayIndexOutOfBoundsException: Index 0`), port.Crash},
		{codec.Decode, as("complain", "java.io.EOFException: the stream is cut"), port.Reject},
		{codec.Decode, as("complain", "panic: bad index\n\ngoroutine 1 [running]:\nmain.main()\nexit status 2"), port.Crash},
		{codec.Decode, as("complain", "fatal error: all goroutines are asleep\n\ngoroutine 1 [chan receive]:"), port.Crash},
		{codec.Decode, as("complain", "fatal error: stack overflow\n\ngoroutine 1 gp=0xc000002380 m=0 [running]:"), port.Crash},
	} {
		t.Run(filepath.Base(test.words[0]), func(t *testing.T) {
			options := Options{Timeout: time.Minute, Memory: port.DefaultMemory}
			if got := callProgram(t, options, test.op, test.words...); got.Status != test.want {
				t.Errorf("%q: got %s (%s), want %s", test.words, got.Status, got.Message, test.want)
			}
		})
	}
}

func TestExceptionIsFoundAcrossWrites(t *testing.T) {
	var finder exceptionFinder
	for _, b := range []byte(strings.Repeat("log\n", 100) + "Traceback (most recent call last):\n") {
		_, _ = finder.Write([]byte{b})
	}
	if !finder.found {
		t.Error("not found")
	}
}

func TestSharedPagesCountOnce(t *testing.T) {
	if _, err := os.Stat("/proc/self/smaps_rollup"); err != nil {
		t.Skipf("%s does not tell shared pages apart here", runtime.GOOS)
	}
	const forks = `
import os, sys, time
held, writes = bytearray(b"x") * (30 << 20), sys.argv[1] == "write"
for _ in range(4):
    if os.fork() == 0:
        time.sleep(0.3)
        if writes:
            held[::4096] = bytes(len(held) // 4096)
        time.sleep(3600)
time.sleep(3600 if writes else 0.6)
`
	for children, want := range map[string]port.Status{"idle": port.OK, "write": port.OutOfMemory} {
		if got := callProgram(t, limits, codec.Encode, "python3", "-c", forks, children); got.Status != want {
			t.Errorf("children that %s: got %s (%s), want %s", children, got.Status, got.Message, want)
		}
	}
}

func TestOneStallIsNoHang(t *testing.T) {
	t.Parallel()
	marker := filepath.Join(t.TempDir(), "marker")
	for name, p := range map[string]port.Port{
		"adapter": open(t, Adapter(as("adapter"), limits)),
		"command": openCommand(t, "any-csv", "stall-once", marker),
	} {
		if err := os.WriteFile(marker, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		r := request("any-csv", "stall-once|"+marker)
		r.Timeout = 3 * time.Second
		if outcome, err := p.Call(t.Context(), r); err != nil || outcome.Status != port.OK {
			t.Errorf("%s: %v, %+v", name, err, outcome)
		}
	}
}

package codectest_test

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/conformance/codectest"
)

func soundCodec() codectest.Codec[float64] {
	return codectest.Codec[float64]{
		Encode: func(values []float64, _ codectest.Params) ([]byte, error) { return gorilla.AppendXOR(nil, values), nil },
		Decode: func(stream []byte, _ codectest.Params) ([]float64, error) { return gorilla.DecodeXOR(nil, stream, 0) },
	}
}

func TestSoundCodecPasses(t *testing.T) {
	codectest.Run(t, "gorilla-xor", soundCodec())
	codectest.Run(t, "any-floats", soundCodec())
}

// TestUsersOwn is the test of a user with a faulty codec. The others run it as a program.
func TestUsersOwn(t *testing.T) {
	c := soundCodec()
	decode := c.Decode
	format := "gorilla-xor"
	switch os.Getenv("FAULT") {
	case "":
		t.Skip("run by the other tests")
	case "wrong-rows":
		format = "gorilla-tsz"
	case "panic":
		c.Decode = func(stream []byte, p codectest.Params) ([]float64, error) {
			values, err := decode(stream, p)
			if err != nil {
				panic(err)
			}
			return values, nil
		}
	case "greedy":
		c.Memory, c.Cases = 16<<20, []string{"gorilla-xor/reject"}
		var once sync.Once
		c.Decode = func(stream []byte, p codectest.Params) ([]float64, error) {
			once.Do(func() { runtime.KeepAlive(slices.Repeat([]byte{1}, 96<<20)) })
			return decode(stream, p)
		}
	case "narrowed":
		c.Cases = []string{"gorilla-xor/reject"}
	case "nan":
		c.Decode = func(stream []byte, p codectest.Params) ([]float64, error) {
			values, err := decode(stream, p)
			if at := slices.IndexFunc(values, math.IsNaN); at >= 0 {
				values = values[:at]
			}
			return values, err
		}
	}
	c.KnownFailures = os.Getenv("KNOWN")
	codectest.Run(t, format, c)
}

const verbose = "VERBOSE=1"

func usersTest(t *testing.T, env ...string) (output string, passed bool) {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a program")
	}
	cmd := exec.Command(os.Args[0], "-test.run=^TestUsersOwn$", "-test.v="+strconv.FormatBool(slices.Contains(env, verbose)))
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return string(out), err == nil
}

func TestFaultFailsTheSubtestOfItsRule(t *testing.T) {
	for fault, want := range map[string]string{
		"nan":        "--- FAIL: TestUsersOwn/FLOAT-NAN",
		"panic":      "--- FAIL: TestUsersOwn/PORT-NO-FAULT",
		"wrong-rows": "gorilla-tsz holds points",
	} {
		if output, passed := usersTest(t, "FAULT="+fault); passed || !strings.Contains(output, want) || strings.Contains(output, "/XOR-ZERO") {
			t.Errorf("%s: passed %v:\n%s", fault, passed, output)
		}
	}
}

func TestTooMuchMemoryFails(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is measured on Linux only")
	}
	if output, passed := usersTest(t, "FAULT=greedy"); passed || !strings.Contains(output, "--- FAIL: TestUsersOwn/PORT-MEMORY") {
		t.Errorf("passed %v:\n%s", passed, output)
	}
}

func TestNarrowedRunSaysSo(t *testing.T) {
	output, passed := usersTest(t, "FAULT=narrowed", verbose)
	if !passed || !strings.Contains(output, "--- SKIP: TestUsersOwn/NARROWED-by-case") {
		t.Errorf("passed %v:\n%s", passed, output)
	}
}

func TestKnownFailures(t *testing.T) {
	known := "KNOWN=" + filepath.Join(t.TempDir(), "known.txt")
	for _, step := range []struct {
		env    []string
		passes bool
	}{
		{[]string{"FAULT=nan"}, false},
		{[]string{"FAULT=nan", "TICKPROOF_WRITE_KNOWN_FAILURES=1"}, true},
		{[]string{"FAULT=nan"}, true},
		{[]string{"FAULT=mended"}, false},
	} {
		if output, passed := usersTest(t, append(step.env, known)...); passed != step.passes {
			t.Errorf("%v: passed %v:\n%s", step.env, passed, output)
		}
	}
}

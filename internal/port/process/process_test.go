package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/wire"
)

// The test binary doubles as every misbehaving port.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "as" {
		os.Exit(m.Run())
	}
	if os.Args[2] == "adapter" {
		actAsAdapter()
	} else {
		act(os.Args[2], os.Args[3:])
	}
}

func as(words ...string) []string { return append([]string{os.Args[0], "as"}, words...) }

// actAsAdapter does what each request's payload says, and then echoes it.
func actAsAdapter() {
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		request, _ := wire.ParseRequest(line)
		reply := wire.Reply{Seq: request.Seq, Status: "ok", Payload: request.Payload}
		words := append(strings.Split(string(request.Payload), "|"), strconv.FormatUint(request.Seq, 10))
		if request.Op == "hello" {
			reply.Keys = map[string]string{"protocol": "1", "formats": "any-csv", "max-count": "7"}
		}
		act(words[0], words[1:])
		fmt.Printf("%s\r\n", bytes.TrimSuffix(reply.Append(nil), []byte("\n")))
		if words[0] == "stop-reading" {
			time.Sleep(time.Hour)
		}
	}
}

var hoard [][]byte

func act(what string, args []string) {
	switch what {
	case "chatter":
		fmt.Printf("@tick 999 ok x00 .\nlog: @tick %s ok x00 .\n%s", args[0], strings.Repeat("noise", 100_000))
		fmt.Fprint(os.Stderr, strings.Repeat("panic: not really\n", 100_000))
	case "exit":
		fmt.Fprint(os.Stderr, "last words")
		status, _ := strconv.Atoi(args[0])
		os.Exit(status)
	case "complain":
		fmt.Fprintln(os.Stderr, args[0])
		os.Exit(1)
	case "kill-self":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		time.Sleep(time.Hour)
	case "hang":
		time.Sleep(time.Hour)
	case "close-output":
		_ = os.Stdout.Close()
		time.Sleep(time.Hour)
	case "cut-reply":
		fmt.Printf("\n@tick %s ok x00\n", args[0])
		time.Sleep(time.Hour)
	case "stale-reply":
		fmt.Print("\n@tick 1 ok x00 .\n")
		time.Sleep(time.Hour)
	case "endless-reply":
		fmt.Printf("\n@tick %s ok x", args[0])
		fallthrough
	case "flood":
		for zeros := bytes.Repeat([]byte("0"), 1<<16); ; {
			_, _ = os.Stdout.Write(zeros)
		}
	case "eat":
		for range 300 {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
		time.Sleep(time.Hour)
	case "stall-once":
		if os.Remove(args[0]) == nil {
			time.Sleep(time.Hour)
		}
	case "child":
		_ = exec.Command(os.Args[0], append([]string{"as"}, args...)...).Run()
	case "orphan":
		// The orphan holds our pipes, and has a session of its own where there is setsid.
		words := as("hang")
		if _, err := exec.LookPath("setsid"); err == nil {
			words = append([]string{"setsid"}, words...)
		}
		orphan := exec.Command(words[0], words[1:]...)
		orphan.Stdout, orphan.Stderr = os.Stdout, os.Stderr
		_ = orphan.Start()
		_ = os.WriteFile(args[0], []byte(strconv.Itoa(orphan.Process.Pid)), 0o600)
		act(args[1], args[2:])
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "copy":
		data, _ := os.ReadFile(args[0])
		_ = os.WriteFile(args[1], data, 0o600)
		fmt.Println("copied")
	case "echo":
		fmt.Print(strings.Join(args, "|"))
	}
}

var limits = Options{Timeout: time.Minute, Memory: 100 << 20}

func open(t *testing.T, opener port.Opener) port.Port {
	t.Helper()
	p, err := opener(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func request(format, payload string) port.Request {
	f, _ := codec.Lookup(format)
	return port.Request{Op: codec.Encode, Format: f, Payload: []byte(payload)}
}

// call expects a status, and a payload or message that holds text. Only a call
// that is meant to hang gets a short time limit.
func call(t *testing.T, p port.Port, r port.Request, status port.Status, text string) {
	t.Helper()
	if status == port.Timeout {
		r.Timeout = 500 * time.Millisecond
	}
	outcome, err := p.Call(t.Context(), r)
	if err != nil || outcome.Status != status || !strings.Contains(string(outcome.Payload)+outcome.Message, text) {
		t.Errorf("%.20s: %v, %s %.20q %s; want %s %.20q", r.Payload, err, outcome.Status, outcome.Payload, outcome.Message, status, text)
	}
}

func TestAdapterFaultsFailOneCall(t *testing.T) {
	for _, test := range []struct {
		act    string
		status port.Status
		text   string
	}{
		{"chatter", port.OK, "chatter"},
		{"exit|0", port.Crash, "exit status 0"},
		{"exit|3", port.Crash, "last words"},
		{"kill-self", port.Crash, "ended with"},
		{"close-output", port.Crash, "closed its standard output"},
		{"hang", port.Timeout, "no answer"},
		{"flood", port.Timeout, "no answer"},
		{"stale-reply", port.Timeout, `begins "@tick 2 "`},
		{"cut-reply", port.BrokenReply, "does not end"},
		{"endless-reply", port.BrokenReply, "longer than"},
		{"eat", port.OutOfMemory, "limit is 100 MiB"},
		{"child|eat", port.OutOfMemory, "limit is 100 MiB"},
	} {
		t.Run(test.act, func(t *testing.T) {
			t.Parallel()
			p := open(t, Adapter(as("adapter"), limits))
			call(t, p, request("any-csv", test.act), test.status, test.text)
			call(t, p, request("any-csv", "next"), port.OK, "next")
		})
	}
}

func TestAdapterThatStopsReading(t *testing.T) {
	p := open(t, Adapter(as("adapter"), limits))
	long := strings.Repeat("a", 1<<20)
	call(t, p, request("any-csv", long), port.OK, long)
	call(t, p, request("any-csv", "stop-reading"), port.OK, "")
	call(t, p, request("any-csv", long), port.Timeout, "no answer")
}

func TestHello(t *testing.T) {
	info := open(t, Adapter(as("adapter"), limits)).Info()
	if fmt.Sprint(info.Formats, info.Keys) != "[any-csv] map[max-count:7]" || info.Name != filepath.Base(os.Args[0]) {
		t.Errorf("info = %+v", info)
	}
	for want, args := range map[string][]string{
		"cannot start": {"./no-such-adapter"},
		"last words":   as("exit", "1"),
		"protocol=":    as("echo", "@tick 1 ok x protocol=2 .\n"),
	} {
		if _, err := Adapter(args, limits)(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", args, err)
		}
	}
}

func TestNoProcessIsLeftBehind(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("looks at /proc")
	}
	for name, end := range map[string]func(t *testing.T, p port.Port, orphan string){
		"closed": func(t *testing.T, p port.Port, orphan string) {
			call(t, p, request("any-csv", orphan+"|nothing"), port.OK, "")
			p.Close()
		},
		"crashed": func(t *testing.T, p port.Port, orphan string) {
			call(t, p, request("any-csv", orphan+"|exit|1"), port.Crash, "exit status 1")
		},
		"interrupted": func(t *testing.T, p port.Port, orphan string) {
			call(t, p, request("any-csv", orphan+"|nothing"), port.OK, "")
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			if _, err := p.Call(ctx, request("any-csv", "hang")); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("err = %v", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			pidFile := filepath.Join(t.TempDir(), "pid")
			end(t, open(t, Adapter(as("adapter"), limits)), "orphan|"+pidFile)
			pid, err := os.ReadFile(pidFile)
			if err != nil {
				t.Fatal(err)
			}
			if stat, err := os.ReadFile("/proc/" + string(pid) + "/stat"); err == nil && !bytes.Contains(stat, []byte(") Z ")) {
				t.Errorf("the orphan lives: %s", stat)
			}
		})
	}
}

func openCommand(t *testing.T, format string, words ...string) port.Port {
	t.Helper()
	commands := Commands{Encode: as(words...), Formats: []*codec.Format{request(format, "").Format}, PanicStatuses: DefaultPanicStatuses()}
	return open(t, Command(commands, limits))
}

func TestCommandOutcomes(t *testing.T) {
	long := strings.Repeat("data", 1<<18)
	for _, test := range []struct {
		line   string
		status port.Status
		text   string
	}{
		{"cat", port.OK, long},
		{"copy {in} {out}", port.OK, long},
		{"echo {out}", port.BrokenReply, "no {out} file"},
		{"exit 1", port.Reject, "last words"},
		{"exit 255", port.Reject, "255"},
		{"exit 2", port.Reject, "last words"},
		{"exit 101", port.Crash, "exit status 101"},
		{"exit 139", port.Crash, "exit status 139"},
		{"hang", port.Timeout, "no answer"},
		{"flood", port.BrokenReply, "longer than"},
		{"eat", port.OutOfMemory, "limit"},
	} {
		t.Run(test.line, func(t *testing.T) {
			t.Parallel()
			call(t, openCommand(t, "any-csv", strings.Fields(test.line)...), request("any-csv", long), test.status, test.text)
		})
	}
}

func TestCommandParameters(t *testing.T) {
	p := openCommand(t, "tickpack-price", "echo", "--block={block}", "{format}", "$(x) y")
	r := request("tickpack-price", "")
	call(t, p, r, port.OK, "--block=1024|tickpack-price|$(x) y")
	r.Params = codec.Params{"block": "7"}
	call(t, p, r, port.OK, "--block=7|")
	if info := openCommand(t, "tickpack-price", "cat").Info(); fmt.Sprint(info.Withheld, info.Keys) != "[block] map[ops:encode]" {
		t.Errorf("info = %+v", info)
	}
	_, err := Command(Commands{Encode: as("{strat}"), Formats: []*codec.Format{r.Format}}, limits)(t.Context())
	if err == nil || !strings.Contains(err.Error(), "{strat}") {
		t.Errorf("a misspelt placeholder gave %v", err)
	}
}

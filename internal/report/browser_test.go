package report

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/tickproof/tickproof/internal/testtools"
)

// view is one look at a page. The reader types Filter, and then opens the first Findings by their addresses.
type view struct {
	Path     string `json:"path"`
	Width    int    `json:"width"`
	Scheme   string `json:"scheme"`
	Filter   string `json:"filter"`
	Findings int    `json:"findings"`
}

// sight is what testdata/visit.html saw in a view.
type sight struct {
	Error, Headline                  string
	OpenAtFirst, Filtered, DeadLinks []string
	// Broken are words on two lines, and CutOff those that stick out of their box or the screen.
	Broken, CutOff        []string
	BuiltAtFirst, Planted int
	ScrollsSideways, Dark bool
	// Overlaps counts the names in plots that run into the next.
	Overlaps int
	Contrast float64
	Rows     []seenRow
	Findings []seenFinding
	Dots     []struct{ X, Y float64 }
}

type seenRow struct {
	Port, Verdict, LeadsTo string
	Bottom                 float64
	Red                    bool
}

type seenFinding struct {
	Address, Text string
	// Reached is set if its address opened it, brought it into view and gave it the keyboard.
	Reached                                   bool
	Copied, Requests, Bits, MarkedBits, Marks []string
	// FocusAfterMore is the case that had the keyboard after each "Show more".
	FocusAfterMore []int
	Listed         int
}

// inBrowser has a page beside ours click through them, as ours let no other script in.
func inBrowser(t *testing.T, pages map[string]string, views []view) (seen []sight) {
	chromium := testtools.Need(t, "chromium")
	answers := make(chan []byte, 1)
	routes := http.NewServeMux()
	for path, page := range pages {
		routes.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
	}
	routes.HandleFunc("GET /visit", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/visit.html") })
	routes.HandleFunc("GET /views", func(w http.ResponseWriter, _ *http.Request) {
		if err := json.NewEncoder(w).Encode(views); err != nil {
			t.Error(err)
		}
	})
	routes.HandleFunc("POST /seen", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part of it will not parse
		answers <- body
	})
	routes.HandleFunc("/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the page asked for %s", r.URL) })
	server := httptest.NewServer(routes)
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 3*time.Minute)
	defer stop()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), server.URL + "/visit",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	cmd := exec.CommandContext(ctx, chromium, args...)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 20*time.Second
	output := make(chan []byte, 1)
	go func() {
		out, _ := cmd.CombinedOutput() // it ends by our signal
		output <- out
	}()
	select {
	case out := <-output:
		t.Fatalf("the browser gave no answer:\n%s", out)
	case answer := <-answers:
		stop()
		<-output
		if err := json.Unmarshal(answer, &seen); err != nil {
			t.Fatal(err)
		}
	}
	return seen
}

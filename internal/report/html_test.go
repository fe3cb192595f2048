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
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/internal/testtools"
)

func TestPageStaysSmall(t *testing.T) {
	r := judged(testport.Of("gorilla-tsz", testport.Wrap("gorilla-tsz", testport.RejectsEverything)))
	r.Cases = append(r.Cases, faultyReport().Cases...)
	failures := r.Totals.Failed + faultyReport().Totals.Failed
	if size := len(written(t, onePage, r)); failures < 2000 || size > 200*failures {
		t.Errorf("%d bytes for %d failures", size, failures)
	}
}

func TestPageShowsALayoutOfItsOwn(t *testing.T) {
	r := judged(testport.Of("gorilla-tsz", testport.TSZ(testport.LengthLessOne)))
	if page := written(t, onePage, r); !strings.Contains(page, `<pre class="notice">`) || !strings.Contains(page, "any-points") {
		t.Error("the page does not name the format that fits")
	}
}

// visit is what testdata/visit.html saw.
type visit struct {
	Error, Heading                 string
	Planted, Built, Listed, Hidden int
	Failures                       []struct {
		ID, Text string
		// For each stream, the marked bit and the text of the marked field.
		Bits, Fields []string
		Colours      int
		InView       bool
	}
}

// inBrowser has a page beside ours click through it, as ours lets no other script in.
func inBrowser(t *testing.T, page string) (seen visit) {
	chromium := testtools.Need(t, "chromium")
	answers := make(chan []byte, 1)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /visit", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, "testdata/visit.html") })
	routes.HandleFunc("GET /page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) })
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
		if err := json.Unmarshal(answer, &seen); err != nil || seen.Error != "" {
			t.Fatal(err, seen.Error)
		}
	}
	return seen
}

func TestPageInABrowser(t *testing.T) {
	r := faultyReport()
	var page strings.Builder
	if err := HTML(&page, []Named{{markup, r}, {"sound.json", soundReport()}}); err != nil {
		t.Fatal(err)
	}
	seen := inBrowser(t, page.String())
	if want := strings.Repeat(safetext.Line(markup)+" ", 2); !strings.HasPrefix(seen.Heading, strings.TrimSpace(want)) || seen.Planted > 0 {
		t.Errorf("the port is shown as %q, and %d elements are its own", seen.Heading, seen.Planted)
	}
	if seen.Built > 0 || seen.Listed != r.Totals.Failed || seen.Hidden != len(seen.Failures) {
		t.Errorf("%d failures were built at once, %d of %d were listed, and %d of %d lists closed again", seen.Built, seen.Listed, r.Totals.Failed, seen.Hidden, len(seen.Failures))
	}

	pairs := 0
	for _, shown := range seen.Failures {
		if !strings.Contains(shown.Text, `<img id="planted" src=x>`) || strings.ContainsAny(shown.Text, "\x1b\u202e\u009b") {
			t.Errorf("%s: the message is not plain text: %q", shown.ID, shown.Text)
		}
		e := r.Cases[slices.IndexFunc(r.Cases, func(c judge.Result) bool { return c.ID == shown.ID })].Evidence
		if e == nil || e.Fields == nil || e.GotFields == nil {
			continue
		}
		pairs++
		want, got := e.Fields[slices.IndexFunc(e.Fields, isMarked)], e.GotFields[slices.IndexFunc(e.GotFields, isMarked)]
		if len(shown.Fields) != 2 || !strings.HasPrefix(shown.Fields[0], want.Bits+want.Name) || !strings.HasPrefix(shown.Fields[1], got.Bits+got.Name) {
			t.Errorf("%s: the marked fields are %q, want %v and %v", shown.ID, shown.Fields, want, got)
		}
		if len(shown.Bits) != 2 || shown.Bits[0] == shown.Bits[1] || shown.Colours < 3 || !shown.InView {
			t.Errorf("%s: the marked bits are %v, in view: %v, among %d colours", shown.ID, shown.Bits, shown.InView, shown.Colours)
		}
	}
	if pairs == 0 {
		t.Error("no failure showed two streams")
	}
}

func isMarked(f judge.Field) bool { return f.Marked }

// Package progress shows long work on standard error, if that is a terminal.
package progress

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Bar is a progress bar, safe for concurrent use. A nil Bar shows nothing.
type Bar struct{ bar *progressbar.ProgressBar }

// Steps starts a bar that counts to total; -1 stands for an unknown total.
func Steps(title string, total int64) *Bar { return start(title, total, false) }

// Bytes is [Steps] for a number of bytes.
func Bytes(title string, total int64) *Bar { return start(title, total, true) }

func start(title string, total int64, bytes bool) *Bar {
	if total == 0 || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return &Bar{progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(title),
		progressbar.OptionShowBytes(bytes),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

// Add counts n more steps or bytes.
func (b *Bar) Add(n int) {
	if b != nil {
		_ = b.bar.Add(n) // a bar that cannot be drawn must not stop the work
	}
}

// Title changes the text before the bar.
func (b *Bar) Title(title string) {
	if b != nil {
		b.bar.Describe(title)
	}
}

// Close removes the bar.
func (b *Bar) Close() {
	if b != nil {
		_ = b.bar.Finish()
	}
}

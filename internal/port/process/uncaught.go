package process

import "regexp"

// uncaughtReport matches what a runtime prints when a program dies of an
// exception. The exit status is then 1 or 2, the same as for a deliberate rejection.
var uncaughtReport = regexp.MustCompile(`Traceback \(most recent call last\)` + // Python
	`|Exception in thread "` + // Java
	`|\nNode\.js v\d+\.\d+\.\d+\r?\n` +
	`|\ngoroutine \d+ (\[|gp=)`) // Go: a panic, a deadlock or a fatal error

// longestReport is more bytes than any match of uncaughtReport has.
const longestReport = 64

// exceptionFinder searches all that is written to it for an uncaught exception.
type exceptionFinder struct {
	found bool
	tail  []byte // of the earlier writes, since a match can span several
}

func (f *exceptionFinder) Write(p []byte) (int, error) {
	if !f.found {
		text := append(f.tail, p...)
		f.found = uncaughtReport.Match(text)
		f.tail = append(text[:0], text[max(0, len(text)-longestReport):]...)
	}
	return len(p), nil
}

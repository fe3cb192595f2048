// Package safetext keeps text from ports and users from acting on a terminal
// or a shell.
package safetext

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Line spells out everything unprintable, line ends and invalid UTF-8 included.
func Line(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			quoted := strconv.Quote(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return out.String()
}

// Clip is [Line] of at most the first limit bytes.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return Line(text)
	}
	return Line(strings.ToValidUTF8(text[:limit], "")) + "..."
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_@%+=:,./-]+$`)

// Command joins args into a line that a POSIX shell splits into the same args.
func Command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		switch {
		case plainWord.MatchString(arg):
			quoted[i] = arg
		case Line(arg) == arg:
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		default:
			quoted[i] = "$'" + Line(strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(arg)) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

package vectors

import (
	"slices"
	"strings"
)

// Patterns select cases by id. No patterns select everything.
type Patterns []string

// Match reports whether any pattern matches id.
func (p Patterns) Match(id string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool { return Match(pattern, id) })
}

// Match reports whether pattern is id, or a folder of it such as
// "gorilla/decode". A * stands for any run of characters, slashes included.
func Match(pattern, id string) bool {
	pattern = strings.TrimSuffix(pattern, "/")
	return glob(pattern, id) || glob(pattern+"/*", id)
}

func glob(pattern, text string) bool {
	head, pattern, starred := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, head)
	if !ok || !starred {
		return ok && text == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
		pattern = rest
	}
}

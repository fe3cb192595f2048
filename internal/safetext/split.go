package safetext

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

// Split divides a command line into words as a POSIX shell would, with quotes
// and backslashes, but expands nothing. What only a shell could do is an error.
func Split(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	inWord, escaped := false, false
	for _, r := range line {
		switch {
		case escaped:
			if escaped = false; quote == '"' && !strings.ContainsRune("\"\\$`", r) {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
		case r == '\\' && quote != '\'' && runtime.GOOS != "windows": // there it separates folders
			escaped, inWord = true, true
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			quote, inWord = r, true
		case strings.ContainsRune("|<>;&", r):
			return nil, fmt.Errorf("%q needs a shell, and none is used; quote it, or put the line in a script", r)
		case strings.ContainsRune(" \t\r\n", r):
			if inWord {
				words, inWord = append(words, word.String()), false
				word.Reset()
			}
		default:
			word.WriteRune(r)
			inWord = true
		}
	}
	if quote != 0 || escaped {
		return nil, errors.New("the line ends inside a quote")
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, nil
}

// Package plural puts a count before a noun in a message.
package plural

import "fmt"

// Count gives "1 case" or "2 cases". The noun's plural must be made with an s.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

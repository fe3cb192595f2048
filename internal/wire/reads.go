package wire

import (
	"fmt"
	"strconv"
	"strings"
)

// The keys that belong to the further uses of a codec.
const (
	KeyStream       = "stream"        // in an append request, the stored stream as xHEX
	KeyReads        = "reads"         // in a decode request, a script of [Step]s
	KeyReuse        = "reuse"         // 1 asks for the encoder or decoder of the last such request
	KeyInputChanged = "input-changed" // in a reply, 1 says that the codec wrote into its input
)

// Step is one call on a reader: it reads or skips some rows.
type Step struct {
	Skip bool
	Rows int
}

// FormatReads writes a script as in r1,s3,r8.
func FormatReads(steps []Step) string {
	words := make([]string, len(steps))
	for i, step := range steps {
		if words[i] = "r" + strconv.Itoa(step.Rows); step.Skip {
			words[i] = "s" + words[i][1:]
		}
	}
	return strings.Join(words, ",")
}

// ParseReads is the inverse of [FormatReads].
func ParseReads(script string) (steps []Step, err error) {
	for word := range strings.SplitSeq(script, ",") {
		rows, err := strconv.ParseUint(word[min(1, len(word)):], 10, 31)
		if err != nil || word[0] != 'r' && word[0] != 's' {
			return nil, fmt.Errorf("in reads, %.20q is not r or s and a number of rows", word)
		}
		steps = append(steps, Step{Skip: word[0] == 's', Rows: int(rows)})
	}
	return steps, nil
}

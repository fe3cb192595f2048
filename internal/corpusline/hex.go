package corpusline

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strconv"
)

// Hex is bytes that JSON holds as hexadecimal text, in which "(100*ff)" stands for a run of 100 equal bytes.
type Hex []byte

const (
	shortestRun = 32
	longestRun  = 1 << 24
)

// MarshalText gives lower-case digits.
func (h Hex) MarshalText() (text []byte, err error) {
	for len(h) > 0 {
		run := 1
		for run < min(len(h), longestRun) && h[run] == h[0] {
			run++
		}
		if run >= shortestRun {
			text = fmt.Appendf(text, "(%d*%02x)", run, h[0])
		} else {
			text = hex.AppendEncode(text, h[:run])
		}
		h = h[run:]
	}
	return text, nil
}

// UnmarshalText takes digits of either case.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	for *h = nil; ; {
		digits, rest, hasRun := bytes.Cut(text, []byte("("))
		if *h, err = hex.AppendDecode(*h, digits); err != nil || !hasRun {
			return err
		}
		run, rest, closed := bytes.Cut(rest, []byte(")"))
		countText, valueText, _ := bytes.Cut(run, []byte("*"))
		count, countErr := strconv.Atoi(string(countText))
		value, valueErr := hex.AppendDecode(nil, valueText)
		if !closed || countErr != nil || valueErr != nil || len(value) != 1 || count < 0 || count > longestRun {
			return fmt.Errorf("%.40q is not a run such as (100*ff)", run)
		}
		*h, text = append(*h, bytes.Repeat(value, count)...), rest
	}
}

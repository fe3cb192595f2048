package promsegment

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Census counts chunks by their encoding.
type Census map[Encoding]int

// Total returns the number of chunks.
func (c Census) Total() (total int) {
	for _, count := range c {
		total += count
	}
	return total
}

// NotJudged describes the chunks that we cannot decode. It is empty if there are none.
func (c Census) NotJudged() string {
	var counts []string
	for _, encoding := range slices.Sorted(maps.Keys(c)) {
		if encoding != XOR {
			counts = append(counts, fmt.Sprintf("%d %s", c[encoding], encoding))
		}
	}
	if counts == nil {
		return ""
	}
	return fmt.Sprintf("%d of %d chunks not judged beyond the checksum: %s",
		c.Total()-c[XOR], c.Total(), strings.Join(counts, ", "))
}

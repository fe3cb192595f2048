package corpusline

import (
	"encoding/binary"
	"slices"
)

// Steps are rows as runs of equal differences. A run is a number of rows, and then what
// each of them adds to each word of the row before. The row before the first is all zero.
type Steps [][]int64

// StepsOf returns the steps of rows that have some words each, or nil if they take more than most runs.
func StepsOf(values []byte, wordsInRow, most int) (steps Steps) {
	previous := make([]int64, wordsInRow)
	for row := range slices.Chunk(values, 8*wordsInRow) {
		run := []int64{1}
		for i := range previous {
			word := int64(binary.LittleEndian.Uint64(row[8*i:]))
			run, previous[i] = append(run, word-previous[i]), word
		}
		if last := len(steps) - 1; last >= 0 && slices.Equal(steps[last][1:], run[1:]) {
			steps[last][0]++
		} else if steps = append(steps, run); len(steps) > most {
			return nil
		}
	}
	return steps
}

// Values returns the rows in wire form.
func (s Steps) Values() (values []byte) {
	row := make([]int64, len(s[0])-1)
	for _, run := range s {
		for range run[0] {
			for i := range row {
				row[i] += run[1+i]
				values = binary.LittleEndian.AppendUint64(values, uint64(row[i]))
			}
		}
	}
	return values
}

package edges

import "fmt"

// Wrap is times with a delta of delta that equals a marker, or the end of a
// bucket, only after it is cut to Width bits.
type Wrap struct {
	Name  string
	Width int
	Times []int64
}

// AnyRule returns the rule that the times test in the any- formats.
func (w Wrap) AnyRule() string {
	switch w.Width {
	case 32:
		return "ANY-WIDE-STEP"
	case 64:
		return "ANY-EXTREME-INT"
	}
	return "ANY-STEP"
}

// WrapNote is the note of a case made from a [Wrap].
const WrapNote = "A delta of delta is compared in one width and written in another, so it lands on a marker or in the wrong bucket."

// Wraps sweeps 0, 1, -1 (all ones, as markers are) and the ends of buckets of
// the given widths, 2^width above and below, for each width of a machine integer.
func Wraps(first int64, bucketWidths ...int) (all []Wrap) {
	for _, width := range []int{8, 16, 32, 64} {
		targets := []int64{0, 1, -1}
		for _, bucket := range bucketWidths {
			if half := int64(1) << (bucket - 1); bucket < width {
				targets = append(targets, half, half+1, -half, 1-half)
			}
		}
		half := int64(1) << (width - 1)
		for _, target := range targets {
			add := func(shape string, times ...int64) {
				name := fmt.Sprintf("%d-bits/%s/%s", width, Signed(target), shape)
				all = append(all, Wrap{name, width, append(times, times[len(times)-1]+1)})
			}
			// Half the range out and back: the times and deltas need no more than the width.
			add("up-and-down", first, first+half, first+target)
			add("down-and-up", first+half, first, first+half+target)
			if width < 64 {
				add("leap", Clock(first, target+2*half)...)
				add("fall", Clock(first, target-2*half)...)
			}
		}
	}
	return all
}

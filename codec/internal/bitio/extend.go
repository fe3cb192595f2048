package bitio

import "slices"

// Extend lengthens a decoder's output by n rows, and returns it and the new rows.
func Extend[T any](dst []T, n int) (all, added []T) {
	all = slices.Grow(dst, n)[:len(dst)+n]
	return all, all[len(dst):]
}

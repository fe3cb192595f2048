//go:build !purego

package tableblock

import (
	"golang.org/x/sys/cpu"

	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/tableblock/tans"
)

// Each ...Fast function does the first rows of a job and returns how many. Its
// portable equivalent is the loop at its call site, which does the rest.

// assembly says whether the assembly runs. It also uses MOVBE, which package cpu
// does not report and every processor with AVX2 has.
var assembly = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// whole returns how many of the rows the assembly takes, in groups of that size.
func whole(rows, group int) int {
	if !assembly {
		return 0
	}
	return max(rows, 0) / group * group
}

func roundFast(mantissas, cells []uint64, power float64) int {
	n := whole(len(cells), 4)
	if n > 0 {
		roundAVX2(mantissas[:n], &cells[0], power)
	}
	return n
}

func rebuildFast(cells, mantissas []uint64, f form, power float64) int {
	n := whole(len(mantissas), 4)
	if n > 0 {
		rebuildAVX2(cells[:n], &mantissas[0], f, power, 1/power)
	}
	return n
}

func splitFast(fields, labels []byte, width uint) int {
	n := whole(len(labels), 16)
	if n > 0 {
		splitAVX2(&fields[:2*n][0], labels[:n], width)
	}
	return n
}

func joinFast(pairs, digits []byte, radix byte) int {
	n := whole(len(pairs), 16)
	if n > 0 {
		joinAVX2(pairs[:n], &digits[:2*n][0], uint64(radix)<<8|1)
	}
	return n
}

// correctFast stops before a null or an exception.
func correctFast(cells, marks []uint64) int {
	if n := whole(len(marks), 4); n > 0 {
		return correctAVX2(cells[:n], &marks[0])
	}
	return 0
}

// ascendingFast takes no cells unless they are in ascending order, as signed numbers.
func ascendingFast(cells []uint64) int {
	if n := whole(len(cells)-1, 8); n > 0 && ascendingAVX2(&cells[0], n) {
		return n + 1
	}
	return 0
}

// deviationsFast begins at row 1.
func deviationsFast(out []uint64, p *prediction) int {
	n := whole(len(out), 4)
	if n == 0 {
		return 0
	}
	var stepMask, referenceMask uint64
	if p.stepped {
		stepMask = ^stepMask
	}
	reference := p.integers
	if p.reference != nil {
		reference, referenceMask = p.reference, ^referenceMask
	}
	deviationsAVX2(out[:n], &p.integers[:n+1][0], &reference[:n+1][0], stepMask, referenceMask, p.centre)
	return n
}

func grainsFast(grains []uint16, quotients []uint64) (n int, span uint64) {
	if n = whole(len(quotients), 4); n > 0 {
		// The assembly goes through floats, so it is right only for 52 bits.
		if span = grainsAVX2(grains[:n], &quotients[0]); span < 1<<52 {
			return n, span
		}
	}
	return 0, 0
}

// keysFast begins at symbol 1.
func keysFast(keys []uint16, symbols []byte, cuts *tans.Cuts) int {
	n := whole(len(keys), 16)
	if n > 0 {
		keysAVX2(keys[:n], &symbols[:n+1][0], cuts)
	}
	return n
}

// packFast needs room in out for all the offsets, and eight bytes more.
func packFast(out *bitio.Writer, quotients []uint64, symbols []byte, widths *[tans.MaxSymbols]uint8) int {
	n := whole(len(symbols), 4)
	if n > 0 {
		packBMI2(&out.Buf[0], &out.Tail, quotients[:n], &symbols[0], widths)
	}
	return n
}

// The assembly transposes four columns at a time. In a narrower row it runs on
// into the rows that follow, so the last ones are left to the portable loop.
func transposable(rows []byte, columns [][]uint64) int {
	count := len(rows) / (8 * len(columns))
	if len(columns) < 4 {
		count -= 3
	}
	return whole(count, 4)
}

// fourColumns returns the n words from row on of the columns that start at
// first, or of the last four. It repeats the last column where there are fewer.
func fourColumns(columns [][]uint64, first, row, n int) (four [4]*uint64, start int) {
	start = max(min(first, len(columns)-4), 0)
	for i := range four {
		four[i] = &columns[min(start+i, len(columns)-1)][row : row+n][0]
	}
	return four, start
}

func interleaveFast(rows []byte, columns [][]uint64) int {
	if n := whole(len(rows)/24, 4); len(columns) == 3 && n > 0 {
		three, _ := fourColumns(columns, 0, 0, n)
		interleaveThreeAVX2(&rows[0], &three, n)
		return n
	}
	return transposeFast(rows, columns, true)
}

func deinterleaveFast(columns [][]uint64, rows []byte) int {
	return transposeFast(rows, columns, false)
}

func transposeFast(rows []byte, columns [][]uint64, toRows bool) int {
	count, rowBytes := transposable(rows, columns), 8*len(columns)
	for row := 0; row < count; row += stripRows {
		n := min(stripRows, count-row)
		for first := 0; first < len(columns); first += 4 {
			four, start := fourColumns(columns, first, row, n)
			transposeAVX2(&rows[row*rowBytes+8*start], rowBytes, &four, n, toRows)
		}
	}
	return count
}

// These take whole groups, and at least one.

//go:noescape
func roundAVX2(mantissas []uint64, cells *uint64, power float64)

//go:noescape
func rebuildAVX2(cells []uint64, mantissas *uint64, f form, power, reciprocal float64)

//go:noescape
func splitAVX2(fields *byte, labels []byte, width uint)

//go:noescape
func joinAVX2(pairs []byte, digits *byte, factors uint64)

//go:noescape
func correctAVX2(cells []uint64, marks *uint64) (n int)

//go:noescape
func ascendingAVX2(cells *uint64, n int) bool

//go:noescape
func deviationsAVX2(out []uint64, integers, reference *uint64, stepMask, referenceMask, centre uint64)

//go:noescape
func grainsAVX2(grains []uint16, quotients *uint64) (span uint64)

//go:noescape
func keysAVX2(keys []uint16, symbols *byte, cuts *tans.Cuts)

//go:noescape
func packBMI2(buf *byte, tail *bitio.Tail, quotients []uint64, symbols *byte, widths *[tans.MaxSymbols]uint8)

//go:noescape
func interleaveThreeAVX2(rows *byte, columns *[4]*uint64, n int)

//go:noescape
func transposeAVX2(rows *byte, rowBytes int, columns *[4]*uint64, n int, toRows bool)

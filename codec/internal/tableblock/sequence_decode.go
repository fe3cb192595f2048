package tableblock

import (
	"github.com/tickproof/tickproof/codec/internal/bitio"
	"github.com/tickproof/tickproof/codec/internal/tableblock/tans"
)

// symbolDecoder is what the sequences of a Decoder share, since each needs it only during a call.
type symbolDecoder struct {
	model  tans.Model
	labels [tans.MaxSymbols]byte
	coder  tans.Decoder
	terms  *termStrip
}

// sequenceReader gives the numbers of a sequence in order. Opening it decodes
// the bin of every row; the offsets are read as the numbers are asked for.
type sequenceReader struct {
	stepped      bool
	centre, unit uint64
	bins         []bin
	bases        [tans.MaxSymbols]uint64 // the least residual of each bin
	widths       [tans.MaxSymbols]uint8
	rowBins      []byte // of the rows that are still to be read
	buffer       []byte // holds rowBins

	stream          []byte
	start, pos, end uint64 // of the offsets, and of the next one
	last            uint64 // the number before the next one, if stepped

	fast fastExpansion
}

// open reads a sequence of count numbers from r. Stream is r's bytes and
// whatever follows them in the block, which lets the fast loop run on.
func (s *sequenceReader) open(r *bitio.Reader, stream []byte, count int, shared *symbolDecoder) {
	s.stream, s.last = stream, 0
	if s.stepped = r.Read(1, "stepped") == 1; s.stepped {
		s.last = uint64(bitio.Unzigzag(readSized(r, "start")))
	}
	s.centre, s.unit = uint64(bitio.Unzigzag(readSized(r, "centre"))), readSized(r, "unit")
	if s.readBins(r); len(s.bins) > 1 {
		s.readSymbols(r, count, shared)
	} else {
		s.buffer = resized(s.buffer, count)
		clear(s.buffer)
	}
	s.start, s.end = skipBits(r, "offsets length")
	s.pos, s.rowBins = s.start, s.buffer
	s.fast.prepare(s, count, shared.terms)
}

func (s *sequenceReader) readBins(r *bitio.Reader) {
	s.bins = resized(s.bins, int(r.Read(binCountBits, "bins"))+1)
	var next, width int64
	for i := range s.bins {
		low := next + bitio.Unzigzag(readSmall(r, "gap"))
		at := r.Pos
		if width += bitio.Unzigzag(readSmall(r, "width change")); uint64(width) > maxBinWidth {
			r.Fail(bitio.Invalid, "TABLE-BIN-WIDTH", at, "bin %d has a width of %d", i, width)
			width = 0
		}
		s.bins[i] = bin{low, uint8(width)}
		s.bases[i], s.widths[i] = s.centre+uint64(low)*s.unit, uint8(width)
		next = low + 1<<width
	}
}

func (s *sequenceReader) readSymbols(r *bitio.Reader, count int, shared *symbolDecoder) {
	group := uint(r.Read(groupBits, "group"))
	if group > maxGroup || symbolCount(len(s.bins), group) > tans.MaxSymbols {
		r.Invalid("TABLE-GROUP-RANGE", groupBits, "%d bins cannot go in groups of %d", len(s.bins), 1<<group)
		return
	}
	m := &shared.model
	readModel(r, m, symbolCount(len(s.bins), group))
	start, end := skipBits(r, "code length")
	if !r.OK() {
		return
	}
	// The labels are decoded to the end of the buffer, and split towards its start.
	coded := codedCount(count, group)
	s.buffer = resized(s.buffer, coded<<group)
	makeLabels(shared.labels[:m.Symbols], len(s.bins), group)
	if !shared.coder.Decode(s.buffer[len(s.buffer)-coded:], m, &shared.labels, r.Buf, start, end-start) {
		r.Fail(bitio.Invalid, "TABLE-CODE-LENGTH", start, "the symbols do not take the code's %d bits", end-start)
	}
	for round := range group {
		splitLabels(s.buffer[len(s.buffer)-2*coded<<round:], 4>>round)
	}
}

// makeLabels gives each symbol a byte that has its rows' bins in fields of equal width, the first row's lowest.
func makeLabels(labels []byte, bins int, group uint) {
	for i := range bins {
		labels[i] = byte(i)
	}
	width := 8 >> group
	for known, shift := bins, width; shift < 8; known, shift = known*bins, shift+width {
		for i := known; i < known*bins; i++ {
			labels[i] = labels[i-known] + 1<<shift
		}
	}
}

// splitLabels fills buffer with the two fields of each byte in its second half.
func splitLabels(buffer []byte, width uint) {
	labels := buffer[len(buffer)/2:]
	for i := splitFast(buffer, labels, width); i < len(labels); i++ {
		buffer[2*i], buffer[2*i+1] = labels[i]&(1<<width-1), labels[i]>>width
	}
}

func readModel(r *bitio.Reader, m *tans.Model, symbols int) {
	m.Symbols, m.Tables = symbols, 1
	if m.Log = uint(r.Read(logBits, "table log")); m.Log < tans.MinLog || m.Log > tans.MaxLog {
		r.Invalid("TABLE-LOG-RANGE", logBits, "the table log is %d", m.Log)
		return
	}
	if r.Read(1, "context") == 1 {
		m.Tables = tans.Classes
		for i := range m.Cuts {
			m.Cuts[i] = uint16(min(readSmall(r, "cut"), tans.MaxSymbols))
		}
	}
	for table := range m.Tables {
		weights, left := m.Weights[table][:symbols], uint64(1)<<m.Log
		clear(weights)
		for symbol := 0; symbol < symbols-1 && left > 0; symbol++ {
			at := r.Pos
			weight := readSmall(r, "weight")
			if weight > left {
				r.Fail(bitio.Invalid, "TABLE-WEIGHT-SUM", at, "a weight is %d, and %d slots are left", weight, left)
				return
			}
			weights[symbol], left = uint16(weight), left-weight
		}
		weights[symbols-1] = uint16(left)
	}
}

// destination says where the numbers of at most one strip go. Adding the reference and
// converting to floats are done while reading, so that one loop does all three.
type destination struct {
	integers  []uint64 // gets the numbers
	reference []uint64 // is added to them, unless it is nil; it may be the same slice
	doubles   []uint64 // gets the integers' float64 values on grid, unless it is nil
	grid      grid
	// ahead, unless it is nil, is memory to prefetch: a word for each number, which will soon be written.
	ahead *byte
}

// read reads the next numbers.
func (s *sequenceReader) read(d *destination) {
	for row := 0; row < len(d.integers); {
		done, slow := s.fast.expand(s, d, row)
		s.rowBins = s.rowBins[done:]
		from := row + done
		if row = from + slow; slow > 0 {
			s.expand(d.integers[from:row], d.references()[from:row])
			d.complete(from, row)
		}
	}
}

var noReference [stripRows]uint64

// references returns d.reference, or zeros in its place.
func (d *destination) references() []uint64 {
	if d.reference == nil {
		return noReference[:]
	}
	return d.reference
}

// complete makes the doubles, once these rows' integers are known.
func (d *destination) complete(from, to int) {
	integers := d.integers[from:to]
	if d.doubles != nil {
		d.grid.rebuildDoubles(d.doubles[from:to], integers)
	}
}

// expand turns bins and offsets into numbers (TABLE-RESIDUAL). Offsets past the
// end of the stream read as zeros; finish then reports them.
func (s *sequenceReader) expand(numbers, reference []uint64) {
	var kept uint64
	if s.stepped {
		kept = ^kept
	}
	last, pos := s.last, s.pos
	for i, bin := range s.rowBins[:len(numbers)] {
		last = last&kept + s.bases[bin]
		if width := uint64(s.widths[bin]); width > 0 {
			last += bitio.Peek(s.stream, pos) >> (-width & 63) * s.unit
			pos += width
		}
		numbers[i] = last + reference[i]
	}
	s.last, s.pos, s.rowBins = last, pos, s.rowBins[len(numbers):]
}

// below reports whether the bins show that every number, as a signed one, is below limit.
func (s *sequenceReader) below(limit int64) bool {
	for i, b := range s.bins {
		if s.stepped || b.width > 0 || int64(s.bases[i]) >= limit {
			return false
		}
	}
	return true
}

// finish is called after the last number.
func (s *sequenceReader) finish(r *bitio.Reader) {
	if s.pos != s.end {
		r.Fail(bitio.Invalid, "TABLE-OFFSETS-LENGTH", s.start,
			"the offsets take %d bits, not %d", s.pos-s.start, s.end-s.start)
	}
}

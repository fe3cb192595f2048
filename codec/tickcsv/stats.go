package tickcsv

import "io"

// Dictionary describes one dictionary of a block.
type Dictionary struct {
	Entries int
	Width   int // bits in a record
}

// Stats describe a stream, or one block of it.
type Stats struct {
	Blocks      int64
	TextBytes   int64
	StreamBytes int64
	Records     int64
	RecordBytes int64
	KeptBytes   int64 // text that is stored as it is

	// Dictionaries are those of the block with the most records: symbol;
	// exchange, side and condition; send delta; receive delta; price; size.
	Dictionaries [6]Dictionary

	mostRecords int64
}

// RecordBits returns the sum of the widths in s.Dictionaries.
func (s Stats) RecordBits() int {
	sum := 0
	for _, dictionary := range s.Dictionaries {
		sum += dictionary.Width
	}
	return sum
}

// HeaderBytes returns the bytes that are neither records nor kept text.
func (s Stats) HeaderBytes() int64 { return s.StreamBytes - s.RecordBytes - s.KeptBytes }

// BytesPerRecord returns the mean size of a record, or 0 if there is none.
func (s Stats) BytesPerRecord() float64 { return quotient(s.RecordBytes, s.Records) }

// Ratio returns the size of the text over that of the stream.
func (s Stats) Ratio() float64 { return quotient(s.TextBytes, s.StreamBytes) }

// PayloadRatio is [Stats.Ratio] without the headers, or 0 if there is nothing else.
func (s Stats) PayloadRatio() float64 { return quotient(s.TextBytes, s.RecordBytes+s.KeptBytes) }

func quotient(a, b int64) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

func (s *Stats) add(block *Stats) {
	s.Blocks++
	s.TextBytes += block.TextBytes
	s.StreamBytes += block.StreamBytes
	s.Records += block.Records
	s.RecordBytes += block.RecordBytes
	s.KeptBytes += block.KeptBytes
	if block.Records > s.mostRecords {
		s.mostRecords, s.Dictionaries = block.Records, block.Dictionaries
	}
}

// Inspect checks a whole stream in bounded memory and describes it. If onBlock
// is not nil, it gets each valid block. With an error, the stats cover the
// blocks before the fault.
func Inspect(stream io.Reader, onBlock func(Stats)) (Stats, error) {
	r := NewReader(stream)
	for r.advance(); r.err == nil; r.advance() {
		if onBlock != nil {
			onBlock(r.decoder.block)
		}
	}
	return r.Stats(), r.fault()
}

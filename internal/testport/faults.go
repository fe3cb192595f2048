// Package testport holds ports for testing the judge and the fuzzer: a Gorilla
// port of its own with the faults of published ones, and ports that are sound
// but unlike ours.
package testport

import (
	"bytes"
	"hash/crc32"
	"iter"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/plain"
)

// Fault is one planted fault, or several that [Fault.And] has joined.
type Fault string

// And returns both faults.
func (f Fault) And(other Fault) Fault { return f + "+" + other }

func (f Fault) has(one Fault) bool {
	for part := range strings.SplitSeq(string(f), "+") {
		if Fault(part) == one {
			return true
		}
	}
	return false
}

// Faults of the Gorilla port.
const (
	None                Fault = ""
	LeadOverflows       Fault = "lead-overflows"
	Length64ReadAs0     Fault = "length-64-read-as-0"
	Length64Aligned     Fault = "length-64-at-one-alignment"
	BucketTooWide       Fault = "bucket-too-wide"
	BucketSign          Fault = "bucket-sign"
	FirstDeltaWraps     Fault = "first-delta-wraps"
	DodCutTo32          Fault = "dod-cut-to-32"
	TimeZeroIsUnset     Fault = "time-zero-is-unset"
	FirstDeltaIsEnd     Fault = "first-delta-16383-is-the-end"
	CountWraps          Fault = "count-wraps"
	TrustsWindow        Fault = "trusts-window"
	ReadsZerosPastEnd   Fault = "reads-zeros-past-the-end"
	NeverReusesWindow   Fault = "never-reuses-window"
	RepeatDropsWindow   Fault = "repeat-drops-window"
	FitIgnoresTrail     Fault = "fit-ignores-trailing-zeros"
	SecondBucketNarrow  Fault = "second-bucket-narrow"
	NegativeDodUnsigned Fault = "negative-dod-unsigned"
	FirstDeltaSigned    Fault = "first-delta-signed"
	LeadCappedAt15      Fault = "lead-capped-at-15"
	SkipsFirstBucket    Fault = "skips-first-bucket"
	StartOnTheHour      Fault = "start-on-the-hour"
	// CutGivesPrefix is sound under the claim cuts=prefix.
	CutGivesPrefix Fault = "cut-gives-prefix"
	// LengthLessOne is sound, but a layout of its own.
	LengthLessOne Fault = "length-less-one"
)

// Faults that [Wrap] plants in any format.
const (
	NaNEndsSeries     Fault = "nan-ends-series"
	NegativeZeroLost  Fault = "negative-zero-lost"
	EmptyInventsRow   Fault = "empty-invents-row"
	SingleRowLost     Fault = "single-row-lost"
	BufferOverflows   Fault = "buffer-overflows"
	RejectsEverything Fault = "rejects-everything"
)

// Of returns an adapter with one codec.
func Of(format string, c adapter.Codec) adapter.Adapter {
	return adapter.Adapter{Name: "test-port", Codecs: map[string]adapter.Codec{format: c}}
}

// Wrap plants a fault around our own codec of a format.
func Wrap(name string, fault Fault) adapter.Codec {
	sound := adapter.Builtin().Codecs[name]
	format, _ := codec.Lookup(name)
	return adapter.Codec{
		Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
			if fault.has(NegativeZeroLost) {
				format, _ := format.For(p)
				for row, column := range floatCells(format.Schema, values, func(v float64) bool { return v == 0 }) {
					format.Schema.SetWord(values, row, column, 0)
				}
			}
			stream, err := sound.Encode(buf, values, p)
			if fault.has(BufferOverflows) {
				stream = append(make([]byte, 0, 8000)[:len(stream)][:0], stream...)
			}
			return stream, err
		},
		Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
			values, err := sound.Decode(buf, stream, p)
			switch schema := format.ForStream(stream).Schema; {
			case fault.has(RejectsEverything):
				return nil, errInvalid
			case err != nil:
			case fault.has(EmptyInventsRow) && len(values) == 0:
				values = make([]byte, schema.RowBytes())
			case fault.has(SingleRowLost) && len(values) == schema.RowBytes():
				values = nil
			case fault.has(NaNEndsSeries):
				for row := range floatCells(schema, values, math.IsNaN) {
					return values[:row*schema.RowBytes()], nil
				}
			}
			return values, err
		},
	}
}

// floatCells gives the row and the column of each chosen float.
func floatCells(schema *codec.Schema, values []byte, chosen func(float64) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for row := range schema.Rows(values) {
			for i, column := range schema.Columns() {
				if column.IsFloat() && chosen(column.Type.Float(schema.Word(values, row, i))) && !yield(row, i) {
					return
				}
			}
		}
	}
}

// Contrarian is a sound port that takes whatever freedom the documents leave. Its
// decoder accepts the streams that ours rejects by choice. With ownChoices its
// encoder is lossless but not canonical.
func Contrarian(ownChoices bool) adapter.Adapter {
	a := adapter.Adapter{Name: "contrarian", Codecs: map[string]adapter.Codec{}}
	for _, format := range codec.Implemented() {
		a.Codecs[format.Name] = adapter.Codec{
			Encode: func(_, values []byte, p codec.Params) ([]byte, error) {
				var choose plain.Chooser
				if ownChoices {
					random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(values)), 0))
					choose = func(c plain.Choice) int { return random.IntN(c.Options) }
				}
				return format.Write(values, p, choose)
			},
			Decode: func(_, stream []byte, p codec.Params) ([]byte, error) {
				reading := format.Read(stream, p, plain.Options{Limit: 1 << 20})
				if reading.Err != nil || reading.Opaque != "" {
					return nil, errInvalid
				}
				return bytes.Clone(reading.Values), nil
			},
		}
	}
	return a
}

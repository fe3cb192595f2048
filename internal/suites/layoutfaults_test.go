package suites_test

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/profile"
	"github.com/tickproof/tickproof/internal/suites"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/vectors"
)

// sound is a codec to plant faults in.
type sound struct {
	*codec.Format
	layout.Layout
}

// like returns the codec of a layout that differs a little.
func (s sound) like(change func(*layout.Layout)) *codec.Format {
	other := s.Clone()
	change(&other)
	return must(codec.OfLayout(s.Name, other))
}

// cell returns an encoder that first changes each cell of a column.
func (s sound) cell(column int, change func(values []byte, row int, word uint64) uint64) adapter.Func {
	return func(_, values []byte, p codec.Params) ([]byte, error) {
		changed := slices.Clone(values)
		for row := range s.Schema.Rows(values) {
			s.Schema.SetWord(changed, row, column, change(changed, row, s.Schema.Word(values, row, column)))
		}
		return s.Encode(nil, changed, p)
	}
}

// rewriting returns an encoder that writes other bits in the fields for which wrong gives some.
func (s sound) rewriting(wrong func(field plain.Field, right layout.Bits) layout.Bits) adapter.Func {
	return func(_, values []byte, p codec.Params) ([]byte, error) {
		stream, err := s.Encode(nil, values, p)
		_, fields := s.Fields(stream, s.WithCount(p, values), 0)
		all := []byte(s.BitOrder.Unpack(stream))
		for _, field := range fields {
			copy(all[field.Bit:], wrong(field, layout.Bits(all[field.Bit:][:field.Width])))
		}
		return s.BitOrder.Pack(layout.Bits(all)), err
	}
}

// misreading returns a decoder that gets the last column wrong from the first field for which wrong is true.
func (s sound) misreading(wrong func(plain.Field) bool) adapter.Func {
	return func(_, stream []byte, p codec.Params) ([]byte, error) {
		values, err := s.Decode(nil, stream, p, 0)
		_, fields := s.Fields(stream, p, 0)
		if at := slices.IndexFunc(fields, wrong); at >= 0 && err == nil && fields[at].Row != plain.NoRow {
			for row, last := fields[at].Row, s.Columns()-1; row < s.Schema.Rows(values); row++ {
				s.Schema.SetWord(values, row, last, s.Schema.Word(values, row, last)^1)
			}
		}
		return values, err
	}
}

// trusting returns a decoder that gives the rows so far where a stream breaks a rule.
func (s sound) trusting(rule string) adapter.Func {
	return func(_, stream []byte, p codec.Params) ([]byte, error) {
		if reading := s.Read(stream, p, plain.Options{}); reading.Err != nil && reading.Err.Rule == rule {
			return append(reading.Values, make([]byte, s.Schema.RowBytes())...), nil
		}
		return s.Decode(nil, stream, p, 0)
	}
}

func decoderOf(f *codec.Format) adapter.Func { return adapter.Of(f).Codecs[f.Name].Decode }
func encoderOf(f *codec.Format) adapter.Func { return adapter.Of(f).Codecs[f.Name].Encode }

func always(sound) bool           { return true }
func withMarker(s sound) bool     { return s.End.Marker != "" }
func withFirstDelta(s sound) bool { return s.Has(layout.FirstDelta) }
func withTimes(s sound) bool      { return s.Times != nil }

// layoutFaults are the kinds of fault that published Gorilla ports have had.
var layoutFaults = []struct {
	name    string
	applies func(sound) bool
	half    judge.Half
	plant   func(sound) adapter.Func
	// cases begins the names of those that are run. The report has to point to one of fields,
	// unless the fault lies in no field.
	cases, fields string
}{
	{"32 leading zeros lose their top bit", always, judge.Encoder, func(s sound) adapter.Func {
		return s.rewriting(func(f plain.Field, right layout.Bits) layout.Bits {
			if f.Name == "leading zeros" && strings.HasPrefix(f.Rule, "XOR-LEAD-") {
				return layout.Bits(strings.Repeat("0", len(right)-1) + string(right[len(right)-1]^1))
			}
			return ""
		})
	}, "window-fit", "leading zeros"},
	{"a length of 64 is misread", always, judge.Decoder, func(s sound) adapter.Func {
		return s.misreading(func(f plain.Field) bool { return f.Name == "length" && f.Value == "64" })
	}, "window-fit/whole-word", "length"},
	{"a wide field is lost at one alignment", always, judge.Encoder, func(s sound) adapter.Func {
		return s.rewriting(func(f plain.Field, right layout.Bits) layout.Bits {
			if f.Name == "XOR bits" && f.Width == 64 && f.Bit%64 == 37 {
				return "0"
			}
			return ""
		})
	}, "float-alignments/length-64-last", "XOR bits"},
	// Where the lowest bit comes first, the streams part only after the narrower field.
	{"a bucket is a bit too wide", withTimes, judge.Encoder, func(s sound) adapter.Func {
		return encoderOf(s.like(func(l *layout.Layout) { l.Times.Buckets[1].Bits++ }))
	}, "bucket-limits", "time prefix,delta of delta,XOR control"},
	{"a bucket's sign is misread", withTimes, judge.Decoder, func(s sound) adapter.Func {
		return decoderOf(s.like(func(l *layout.Layout) {
			l.Times.Buckets[2] = layout.Bucket{Bits: l.Times.Buckets[2].Bits, Sign: layout.Zigzag}
		}))
	}, "bucket-limits", "delta of delta"},
	{"the first delta is cut to 14 bits", withFirstDelta, judge.Encoder, func(s sound) adapter.Func {
		return s.rewriting(func(f plain.Field, right layout.Bits) layout.Bits {
			if f.Name == "first delta" {
				return layout.Bits(strings.Repeat("0", len(right)-14))
			}
			return ""
		})
	}, "head", "first delta"},
	{"a delta of delta is cut to 32 bits", func(s sound) bool { return withTimes(s) && s.Times.BucketFor(1<<40) >= 0 },
		judge.Encoder, func(s sound) adapter.Func {
			return s.cell(0, func(values []byte, row int, time uint64) uint64 {
				if row < 2 {
					return time
				}
				steady := 2*s.Schema.Word(values, row-1, 0) - s.Schema.Word(values, row-2, 0)
				return steady + uint64(int32(time-steady))
			})
		}, "bucket-limits", "time prefix,delta of delta"},
	{"a NaN is taken for the end", always, judge.Decoder, func(s sound) adapter.Func {
		return func(_, stream []byte, p codec.Params) ([]byte, error) {
			values, err := s.Decode(nil, stream, p, 0)
			for row := range s.Schema.Rows(values) {
				if s.Schema.Word(values, row, s.Columns()-1) == 0x7ff0000000000002 {
					return values[:row*s.Schema.RowBytes()], err
				}
			}
			return values, err
		}
	}, "special-floats/nan-stale", "first value,XOR bits"},
	{"the empty series gets a row", always, judge.Decoder, func(s sound) adapter.Func {
		return func(_, stream []byte, p codec.Params) ([]byte, error) {
			values, err := s.Decode(nil, stream, p, 0)
			return append(values, make([]byte, max(0, s.Schema.RowBytes()-len(values)))...), err
		}
	}, "last-byte", ""},
	{"-0.0 becomes 0.0", always, judge.Encoder, func(s sound) adapter.Func {
		return s.cell(s.Columns()-1, func(_ []byte, _ int, value uint64) uint64 {
			if value == 1<<63 {
				return 0
			}
			return value
		})
	}, "special-floats/negative-zero", "first value"},
	{"a count wraps at 16 bits", func(s sound) bool { return s.MaxRows == 0 }, judge.Encoder, func(s sound) adapter.Func {
		return func(_, values []byte, p codec.Params) ([]byte, error) {
			return s.Encode(nil, values[:len(values)%(s.Schema.RowBytes()<<16)], p)
		}
	}, "lengths/flat/65536", "first time,first delta,first value"},
	{"a window past the word is trusted", always, judge.Decoder, func(s sound) adapter.Func {
		return s.trusting("XOR-WINDOW-RANGE")
	}, "bad-windows", "length"},
	{"a cut stream gives rows", always, judge.Decoder, func(s sound) adapter.Func {
		return s.trusting("STREAM-CUT")
	}, "cuts/ends-in-a-new", "XOR bits,delta of delta"},
	{"every window has 64 bits", always, judge.Encoder, func(s sound) adapter.Func {
		return func(_, values []byte, p codec.Params) ([]byte, error) {
			return s.Write(values, p, func(c plain.Choice) int {
				if strings.HasPrefix(c.Name, "window-") {
					return c.Options - 1
				}
				return 0
			})
		}
	}, "window-fit", "leading zeros,length"},
	{"a wide number becomes the end marker", withMarker, judge.Encoder, func(s sound) adapter.Func {
		return func(_, values []byte, p codec.Params) ([]byte, error) {
			stream, err := s.Encode(nil, values, p)
			if refusal, ok := errors.AsType[*codecerr.Error](err); ok && refusal.Rule == "END-MARKER-REFUSE" {
				return s.Encode(nil, values[:refusal.Row*s.Schema.RowBytes()], p)
			}
			return stream, err
		}
	}, "end-marker", ""},
}

func TestFaultsInLayoutsAreReportedWithFieldAndHalf(t *testing.T) {
	for _, name := range []string{"gorilla-redis", "gorilla-tsc-2", "gorilla-tsfile-v1"} {
		l, _ := layout.Lookup(name)
		p := &profile.Profile{Layout: &l}
		catalog := suites.WithProfile(suites.Builtin(), p)
		s := sound{must(catalog.Format(p.LayoutName())), l}
		for _, fault := range layoutFaults {
			if !fault.applies(s) {
				continue
			}
			t.Run(name+"/"+fault.name, func(t *testing.T) {
				faulty := adapter.Codec{Encode: fault.plant(s), Decode: decoderOf(s.Format)}
				if fault.half == judge.Decoder {
					faulty = adapter.Codec{Encode: encoderOf(s.Format), Decode: fault.plant(s)}
				}
				patterns := vectors.Patterns{"*/*/" + fault.cases + "*"}
				target := testport.ConnectBy(t, adapter.InProcess(testport.Of(s.Name, faulty), 0), catalog)
				report := must(judge.Run(t.Context(), target, judge.Options{Patterns: patterns}))
				if len(report.Findings) == 0 {
					t.Fatal("nothing was found")
				}
				for _, f := range report.Findings {
					if f.Half != fault.half {
						t.Errorf("%s is given as the fault of %q", f.ID, f.Half)
					}
				}
				if fault.fields != "" {
					s.checkPlace(t, report.Findings[0].Smallest.Evidence, strings.Split(fault.fields, ","))
				}
			})
		}
	}
}

// checkPlace checks that the evidence marks one of some fields, at the bit where the plain reader has it.
func (s sound) checkPlace(t *testing.T, e *judge.Evidence, names []string) {
	t.Helper()
	stream := must(hex.DecodeString(e.Stream.Hex))
	_, fields := s.Fields(stream, e.Params.With(codec.ParamCount, 1000), 0)
	for _, shown := range e.Fields {
		isThere := func(f plain.Field) bool { return f.Name == shown.Name && f.Bit == shown.Bit }
		if shown.Marked && slices.Contains(names, shown.Name) && slices.ContainsFunc(fields, isThere) {
			if bits := string(s.BitOrder.Unpack(stream)[shown.Bit:]); !strings.HasPrefix(bits, shown.Bits) {
				t.Errorf("%s is shown as %s, and the stream has %.64s", shown.Name, shown.Bits, bits)
			}
			return
		}
	}
	t.Errorf("%v, and not in one of %q", e.Difference, names)
}

func TestStreamThatUsesAnUnknownOptionIsJudgedByRoundTrip(t *testing.T) {
	l, _ := layout.Lookup("gorilla-tstorage")
	s := sound{must(codec.OfLayout("private", l)), l}
	loose := func(_, values []byte, p codec.Params) ([]byte, error) {
		return s.Write(values, p, func(c plain.Choice) int { return c.Options - 1 })
	}
	l.Unknown = []string{layout.OptionLength}
	port := adapter.InProcess(testport.Of(s.Name, adapter.Codec{Encode: loose, Decode: decoderOf(s.Format)}), 0)
	target := testport.ConnectBy(t, port, judge.Catalog{must(suites.OfLayout(s.Name, l))})
	options := judge.Options{Patterns: vectors.Patterns{"*/encode/window-fit/*"}}
	if report := must(judge.Run(t.Context(), target, options)); !report.Passed {
		t.Errorf("%+v", report.Totals)
	}
}

package judge_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
	"github.com/tickproof/tickproof/internal/testport"
	"github.com/tickproof/tickproof/vectors"
)

var tickTable, _ = codec.Lookup("ticktable")

var tickTableCases = sync.OnceValues(func() ([]*vectors.Case, error) { return vectors.Load(vectors.Corpus(), tickTable) })

// judgeTableEncoder judges an encoder of ticktable on some folders of cases.
func judgeTableEncoder(t *testing.T, encode adapter.Func, folders ...string) *judge.Report {
	t.Helper()
	cases, err := tickTableCases()
	if err != nil {
		t.Fatal(err)
	}
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *vectors.Case) bool {
		inFolder := slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(c.Name, folder) })
		return !inFolder || len(c.Values) > 16000
	})
	port := testport.Of(tickTable.Name, adapter.Codec{Encode: encode})
	return testport.Judge(t, port, judge.Options{Vectors: cases}, "ops=encode")
}

// choosing is an encoder that takes option 1 of a choice.
func choosing(choice string) adapter.Func {
	return func(_, values []byte, p codec.Params) ([]byte, error) {
		return tickTable.Write(values, p, plain.Always(map[string]int{choice: 1}))
	}
}

// flipping is an encoder that flips the last bit of the first field of a name, in streams of at least that many bytes.
// The checksums are right unless the field is one.
func flipping(name string, leastBytes int) adapter.Func {
	return func(_, values []byte, p codec.Params) ([]byte, error) {
		stream, err := tickTable.Encode(nil, values, p)
		_, fields := tickTable.Fields(stream, p, 0)
		if at := slices.IndexFunc(fields, func(f plain.Field) bool { return f.Name == name }); at >= 0 && len(stream) >= leastBytes {
			bit := fields[at].Bit + fields[at].Width - 1
			if stream[bit/8] ^= 0x80 >> (bit % 8); fields[at].Derived != plain.Checksum {
				plaintable.Seal(stream)
			}
		}
		return stream, err
	}
}

func TestFirstDifferenceIsTheCauseAndNotALengthOrChecksum(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		encode      adapter.Func
		field, rule string
	}{
		{choosing(plaintable.ChoiceStepped), "stepped", "TABLE-PREDICTION-CHEAPEST"},
		{choosing(plaintable.ChoiceMarked), "marked", "TABLE-MARKED-NEEDED"},
		{choosing(plaintable.ChoicePadding), "padding", "PADDING-ZERO"},
		{choosing(plaintable.ChoiceSizedWidth), "centre", "TABLE-SIZED-SHORTEST"},
		// Here the length or the checksum is itself at fault.
		{choosing(plaintable.ChoiceVarintLength), "column length", "VARINT-SHORTEST"},
		{flipping("column length", 0), "column length", ""},
		{flipping("code length", 0), "code length", ""},
		{flipping("offsets length", 0), "offsets length", ""},
		{flipping("block length", 0), "block length", ""},
		{flipping("block checksum", 0), "block checksum", ""},
		{flipping("header checksum", 0), "header checksum", ""},
	} {
		report := judgeTableEncoder(t, c.encode, "lengths/rows-255")
		if len(report.Findings) == 0 {
			t.Fatalf("a wrong %s passes", c.field)
		}
		r := report.Findings[0].Smallest
		if d := r.Evidence.Difference; d == nil || d.Field != c.field || c.rule != "" && !slices.Contains(r.Rules, c.rule) {
			t.Errorf("want %q and %q, got %v: %s", c.field, c.rule, r.Rules, r.Message)
		}
	}
}

func TestFindingNamesTheFieldThatMakesStreamsInvalid(t *testing.T) {
	t.Parallel()
	wrongWithNulls := func(buf, values []byte, p codec.Params) ([]byte, error) {
		if strings.Contains(p[codec.ParamColumns], "time?") {
			return flipping("least time", 0)(buf, values, p)
		}
		return tickTable.Encode(buf, values, p)
	}
	for rule, encode := range map[string]adapter.Func{"TABLE-TIME-RANGE": wrongWithNulls, "TABLE-SPREAD": flipping("first state", 900)} {
		report := judgeTableEncoder(t, encode, "time-range/", "header/", "codes/", "predictions/", "grids/", "lengths/")
		if f := onlyLossless(t, report); f.Rule != rule {
			t.Errorf("want %s, got %s", rule, f.Rule)
		}
	}
}

func TestEncoderThatCutsACellToItsTypeFails(t *testing.T) {
	t.Parallel()
	for name, cut := range map[string]func(uint64) uint64{
		"n:u8":  func(w uint64) uint64 { return uint64(uint8(w)) },
		"n:u16": func(w uint64) uint64 { return uint64(uint16(w)) },
		"n:u32": func(w uint64) uint64 { return uint64(uint32(w)) },
		"n:f32": func(w uint64) uint64 { return uint64(uint32(w)) },
		"n:i8":  func(w uint64) uint64 { return uint64(int8(w)) },
		"n:i16": func(w uint64) uint64 { return uint64(int16(w)) },
		"n:i32": func(w uint64) uint64 { return uint64(int32(w)) },
		"n:u8?": func(w uint64) uint64 { return w & 1 }, // the word of nulls too
	} {
		report := judgeTableEncoder(t, func(buf, values []byte, p codec.Params) ([]byte, error) {
			if p[codec.ParamColumns] == name {
				values = slices.Clone(values)
				for word := range slices.Chunk(values, 8) {
					binary.LittleEndian.PutUint64(word, cut(binary.LittleEndian.Uint64(word)))
				}
			}
			return tickTable.Encode(buf, values, p)
		}, "bad-cells/")
		if f := onlyLossless(t, report); f.Rule != "TABLE-REFUSE" || f.Cases < 3 {
			t.Errorf("%s: %s in %d cases", name, f.Rule, f.Cases)
		}
	}
}

package layout_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func named(name string) *layout.Codec {
	l, _ := layout.Lookup(name)
	return must(l.Compile())
}

func checkReadsBack(t *testing.T, name string, c *layout.Codec, stream, values []byte) {
	t.Helper()
	got := c.Read(stream, uint64(len(values)/8/c.Layout().Columns()), plain.Options{})
	if got.Err != nil || got.Lenient != "" || !bytes.Equal(got.Values, values) {
		t.Fatalf("%s: %x reads as %+v, want %x", name, stream, got, values)
	}
	listed := c.Rules()
	for _, rule := range got.Rules {
		if !slices.Contains(listed, rule) {
			t.Fatalf("%s: Rules lacks %s", name, rule)
		}
	}
}

func TestRecordedStreams(t *testing.T) {
	random, records := rand.New(rand.NewPCG(1, 1)), 0
	for line := range bytes.Lines(must(os.ReadFile("testdata/recorded.jsonl"))) {
		var record struct {
			Layout, Values, Stream string
			Start                  int64 `json:",string"`
		}
		must(0, json.Unmarshal(line, &record))
		c := named("gorilla-" + strings.TrimPrefix(record.Layout, "gorilla-"))
		values, stream := must(hex.DecodeString(record.Values)), must(hex.DecodeString(record.Stream))
		if got, err := c.Write(values, record.Start, nil); err != nil || !bytes.Equal(got, stream) {
			t.Fatalf("%s: wrote %x, %v; want %x", record.Layout, got, err, stream)
		}
		checkReadsBack(t, record.Layout, c, stream, values)
		unusual := must(c.Write(values, record.Start, func(c plain.Choice) int { return random.IntN(c.Options) }))
		checkReadsBack(t, record.Layout, c, unusual, values)
		records++
	}
	if records != 60*len(layout.Recorded()) {
		t.Errorf("%d records", records)
	}
}

// These are known from their source alone, so the test shows only that they can be described.
var unrun = map[string]string{
	"M3TSZ": `{"bit_order":"high-bit-first","head":[{"field":"start","bits":64},{"field":"first-value","bits":64}],
		"times":{"buckets":[{"bits":7,"sign":"twos-complement"},{"bits":9,"sign":"twos-complement"},
		{"bits":12,"sign":"twos-complement"},{"bits":64,"sign":"twos-complement"}]},
		"values":{"control":"10-reuses-11-opens","leading_zeros":"6-bits","length":"6-bits-less-1",
		"first_window":"of-first-value","window":"of-previous-xor"},
		"end":{"marker":"10000000000"},"padding":"0-to-7-zeros","empty":"no-bytes"}`,
	"ClickHouse Gorilla": `{"bit_order":"high-bit-first","head":[{"field":"constant","hex":"0800"},
		{"field":"count","bits":32,"coding":"little-endian"},{"field":"first-value","bits":64,"coding":"little-endian"}],
		"values":{"control":"10-reuses-11-opens","leading_zeros":"6-bits","length":"7-bits",
		"first_window":"none","window":"kept-until-replaced"},"padding":"0-to-7-zeros"}`,
	"ClickHouse DoubleDelta": `{"bit_order":"high-bit-first","head":[{"field":"constant","hex":"0800"},
		{"field":"count","bits":32,"coding":"little-endian"},{"field":"first-time","bits":64,"coding":"little-endian"},
		{"field":"second-time-less-first","bits":64,"coding":"little-endian"}],
		"times":{"buckets":[{"bits":7,"sign":"sign-then-size","encoder_range":{"min":-62,"max":63}},
		{"bits":9,"sign":"sign-then-size","encoder_range":{"min":-254,"max":255}},
		{"bits":12,"sign":"sign-then-size","encoder_range":{"min":-2046,"max":2047}},
		{"bits":32,"sign":"sign-then-size","encoder_range":{"min":-2147483647,"max":2147483646}},
		{"bits":64,"sign":"sign-then-size"}]},"padding":"0-to-7-zeros"}`,
	"QuestDB": `{"bit_order":"low-bit-first","head":[{"field":"first-time","bits":64},{"field":"second-time","bits":64}],
		"times":{"buckets":[{"bits":7,"sign":"twos-complement"},{"bits":9,"sign":"twos-complement"},
		{"bits":12,"sign":"twos-complement"},{"bits":32,"sign":"twos-complement"}]},"padding":"0-to-7-zeros"}`,
}

func TestUnrunLayoutsCanBeDescribed(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for name, text := range unrun {
		var l layout.Layout
		must(0, json.Unmarshal([]byte(text), &l))
		c := must(l.Compile())
		for rows := range 40 {
			values := make([]byte, 8*l.Columns()*rows)
			for word := range slices.Chunk(values, 8) {
				word[random.IntN(3)] = byte(random.Uint32())
			}
			checkReadsBack(t, name, c, must(c.Write(values, 7, nil)), values)
		}
	}
}

func TestErrorsNameTheOption(t *testing.T) {
	for _, c := range [][3]string{
		{`"padding"`, `"pad"`, `"pad"`},
		{`"bits":9`, `"bits":7`, "times.buckets[1].bits"},
		{`"of-previous-xor"`, `"xor"`, "values.window"},
		{`"10000000000"`, `"10 0000001"`, "end.marker"},
		{`"marker":"10000000000"`, `"value":"7ff8000000000000"`, "end.value"},
		{`"start"`, `"first-time-less-start"`, "head[0]"},
	} {
		err := json.Unmarshal([]byte(strings.Replace(unrun["M3TSZ"], c[0], c[1], 1)), new(layout.Layout))
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
}

func TestNamedLayoutsSurviveJSONAndAreTheirOwnNearest(t *testing.T) {
	for _, n := range layout.All() {
		var back layout.Layout
		must(0, json.Unmarshal(must(json.Marshal(n.Layout)), &back))
		if name, differences := back.Nearest(); !reflect.DeepEqual(back, n.Layout) || name != n.Name || differences != nil {
			t.Errorf("%s came back as %s, %v:\n%v", n.Name, name, differences, back)
		}
	}
}

func TestWasteAndUnknownOptions(t *testing.T) {
	l, _ := layout.Lookup("gorilla-tstorage")
	if notes := l.Waste(); len(notes) != 1 || !strings.Contains(notes[0], "66 bits") {
		t.Errorf("waste: %q", notes)
	}
	values := make([]byte, 48)
	values[32] = 1
	l.Unknown = []string{layout.OptionBucket(0)}
	unsure := must(l.Compile())
	if _, err := unsure.Write(values, 0, nil); !errors.Is(err, layout.ErrUnknown) {
		t.Errorf("writing gave %v", err)
	}
	if got := unsure.Read(must(named("gorilla-tstorage").Write(values, 0, nil)), 3, plain.Options{}); got.Opaque == "" {
		t.Errorf("reading gave %+v", got)
	}
}

func TestEndValueIsRefused(t *testing.T) {
	_, err := named("gorilla-influxdb").Write([]byte{1, 0, 0, 0, 0, 0, 0xf8, 0x7f}, 0, nil)
	if !strings.Contains(fmt.Sprint(err), "END-VALUE-REFUSE") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkMillionRows(b *testing.B) {
	c, values, random := named("gorilla-redis"), make([]byte, 16<<20), rand.New(rand.NewPCG(5, 5))
	for word := range slices.Chunk(values, 8) {
		word[1] = byte(random.Uint32())
	}
	stream := must(c.Write(values, 0, nil))
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			must(c.Write(values, 0, nil))
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			c.Read(stream, 1<<20, plain.Options{NoRules: true})
		}
	})
}

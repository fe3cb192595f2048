package tableblock

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// recordedFile is a file of market data, with the bytes a row that pco 1.0.3 takes for its columns.
type recordedFile struct {
	name  string
	pco   float64
	tuned bool // the encoder's constants were chosen on it; the others only check them
}

var recorded = []recordedFile{
	{"mt5_eurusd.quotes", 2.102, true},
	{"oanda_xauusd.quotes", 3.003, true},
	{"darwinex_ws30.quotes", 1.529, true},
	{"lean_ibm.trades", 1.594, true},
	{"mt5_eurusd_doubles.quotes", 2.102, false},
	{"fxcm_eurusd.quotes", 1.893, false},
	{"dukascopy_eurusd.quotes", 1.826, false},
	{"dukascopy_usa500.quotes", 3.925, false},
	{"lean_gc.trades", 1.498, false},
}

// What the container is allowed for, in bytes.
const (
	fileOverhead  = 100
	blockOverhead = 40
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// load returns the file's columns and wire rows.
func (f recordedFile) load(tb testing.TB) (columns []Column, wire []byte) {
	dir := os.Getenv("TICKPROOF_TICKS")
	if dir == "" {
		tb.Skip("TICKPROOF_TICKS is not set")
	}
	packed, err := os.ReadFile(filepath.Join(dir, f.name+".csv.gz"))
	must(tb, err)
	text, err := gzip.NewReader(bytes.NewReader(packed))
	must(tb, err)
	records, err := csv.NewReader(text).ReadAll()
	must(tb, err)
	columns = []Column{{Type: Time}, {Type: F64}, {Type: F64}}
	if strings.HasSuffix(f.name, ".trades") {
		columns[2].Type = I64
	}
	for _, record := range records[1:] {
		for i, column := range columns {
			var cell uint64
			if column.Type == F64 {
				var value float64
				value, err = strconv.ParseFloat(record[i], 64)
				cell = math.Float64bits(value)
			} else {
				cell, err = strconv.ParseUint(record[i], 10, 64)
			}
			if err != nil {
				tb.Fatal(err)
			}
			wire = binary.LittleEndian.AppendUint64(wire, cell)
		}
	}
	return columns, wire
}

// blockStream stands in for the container: it cuts wire rows into blocks and remembers where they end.
type blockStream struct {
	encoder  *Encoder
	decoder  *Decoder
	rowBytes int
	bytes    []byte
	ends     []int
	rows     int
}

func newBlockStream(columns []Column) *blockStream {
	return &blockStream{encoder: NewEncoder(columns), decoder: NewDecoder(columns), rowBytes: RowBytes(columns)}
}

func (s *blockStream) encode(wire []byte) (err error) {
	s.bytes, s.ends, s.rows = s.bytes[:0], s.ends[:0], len(wire)/s.rowBytes
	for rows := range slices.Chunk(wire, MaxRows*s.rowBytes) {
		if s.bytes, err = s.encoder.AppendRows(s.bytes, rows); err != nil {
			return err
		}
		s.ends = append(s.ends, len(s.bytes))
	}
	return nil
}

func (s *blockStream) decode(wire []byte) (_ []byte, err error) {
	start := 0
	for i, end := range s.ends {
		if wire, err = s.decoder.AppendRows(wire, s.bytes[start:end], min(MaxRows, s.rows-i*MaxRows)); err != nil {
			return nil, err
		}
		start = end
	}
	return wire, nil
}

// bytesPerRow codes the file, checks that it comes back, and returns its size with the container's allowance.
func (f recordedFile) bytesPerRow(tb testing.TB) float64 {
	columns, wire := f.load(tb)
	s := newBlockStream(columns)
	must(tb, s.encode(wire))
	back, err := s.decode(nil)
	must(tb, err)
	if !bytes.Equal(back, wire) {
		tb.Fatalf("%s does not come back", f.name)
	}
	return float64(fileOverhead+blockOverhead*len(s.ends)+len(s.bytes)) / float64(s.rows)
}

func TestRecordedFilesAreSmallerThanPco(t *testing.T) {
	if testing.Short() {
		t.Skip("codes a million rows")
	}
	product := 1.0
	for _, file := range recorded {
		ratio := file.bytesPerRow(t) / file.pco
		if product *= ratio; ratio > 1 {
			t.Errorf("%s takes %.3f of pco's bytes", file.name, ratio)
		}
	}
	if mean := math.Pow(product, 1/float64(len(recorded))); mean > 0.88 {
		t.Errorf("the geometric mean is %.3f of pco's bytes", mean)
	}
}

// BenchmarkSizes prints each file's size, and geometric means of its ratio to pco's. Run it with -benchtime 1x.
func BenchmarkSizes(b *testing.B) {
	logs := map[string][]float64{}
	for _, file := range recorded {
		b.Run(file.name, func(b *testing.B) {
			size := file.bytesPerRow(b)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(size, "B/row")
			b.ReportMetric(size/file.pco, "of-pco")
			group := map[bool]string{true: "tuned", false: "held-out"}[file.tuned]
			for _, name := range []string{group, "all"} {
				logs[name] = append(logs[name], math.Log(size/file.pco))
			}
		})
	}
	b.Run("geomean", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		for name, values := range logs {
			var sum float64
			for _, value := range values {
				sum += value
			}
			b.ReportMetric(math.Exp(sum/float64(len(values))), name+"-of-pco")
		}
	})
}

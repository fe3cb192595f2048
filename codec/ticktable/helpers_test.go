package ticktable_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec/ticktable"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func generate[T any](rows int, next func() T) []T {
	values := make([]T, rows)
	for i := range values {
		values[i] = next()
	}
	return values
}

// market returns trades whose times rise.
func market(rows int) *ticktable.Table {
	r, now, cents := rand.New(rand.NewPCG(1, 2)), int64(1767002400000), 10130
	return &ticktable.Table{Unit: time.Millisecond, Columns: []ticktable.Column{
		ticktable.Times("time", generate(rows, func() int64 { now += 1 + int64(r.ExpFloat64()*200); return now })),
		ticktable.Numbers("price", generate(rows, func() float64 { cents += r.IntN(5) - 2; return float64(cents) / 100 })),
		ticktable.Numbers("size", generate(rows, func() int64 { return 100 << r.IntN(4) })),
	}}
}

// everyType returns random bits in a column of each type, some with nulls.
func everyType(rows int) *ticktable.Table {
	r := rand.New(rand.NewPCG(3, 4))
	t := &ticktable.Table{Columns: []ticktable.Column{
		ticktable.Numbers("f32", generate(rows, func() float32 { return math.Float32frombits(r.Uint32() | 0x7f<<24) })),
		ticktable.Times("time", generate(rows, func() int64 { return r.Int64N(2000) - 1000 })),
		ticktable.Numbers("f64", generate(rows, func() float64 { return math.Float64frombits(r.Uint64()) })),
		integers[int8]("i8", r, rows), integers[int16]("i16", r, rows), integers[int32]("i32", r, rows),
		integers[int64]("i64", r, rows), integers[uint8]("u8", r, rows), integers[uint16]("u16", r, rows),
		integers[uint32]("u32", r, rows), integers[uint64]("u64", r, rows),
	}}
	for _, i := range []int{1, 3, 10} {
		t.Columns[i] = t.Columns[i].OrNull(generate(rows, func() bool { return r.IntN(4) == 0 }))
	}
	return t
}

func integers[T ticktable.Number](name string, r *rand.Rand, rows int) ticktable.Column {
	return ticktable.Numbers(name, generate(rows, func() T { return T(r.Uint64()) }))
}

// part returns the rows from..to-1.
func part(t *ticktable.Table, from, to int) *ticktable.Table {
	out := &ticktable.Table{Unit: t.Unit}
	for _, c := range t.Columns {
		if c.Values = reflect.ValueOf(c.Values).Slice(from, to).Interface(); c.Nulls != nil {
			c.Nulls = c.Nulls[from:to]
		}
		out.Columns = append(out.Columns, c)
	}
	return out
}

// rowsOf spells each row bit for bit, so that rows can be compared.
func rowsOf(t *ticktable.Table) []string {
	rows := make([]string, t.Rows())
	for _, c := range t.Columns {
		data, _ := binary.Append(nil, binary.LittleEndian, c.Values)
		for row := range rows {
			cell := string(data[row*len(data)/len(rows):][:len(data)/len(rows)])
			if c.Nulls != nil && c.Nulls[row] {
				cell = "null"
			}
			rows[row] += c.Name + "=" + cell
		}
	}
	return rows
}

// drain returns the rows up to the reader's error, which is nil for io.EOF.
func drain(r *ticktable.Reader) (rows []string, err error) {
	for {
		t, err := r.Next()
		if err == io.EOF {
			return rows, nil
		} else if err != nil {
			return rows, err
		}
		rows = append(rows, rowsOf(t)...)
	}
}

func stream(data []byte) ([]string, error) {
	r, err := ticktable.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return drain(r)
}

func encode(t testing.TB, table *ticktable.Table, blockRows int) []byte {
	t.Helper()
	data, err := ticktable.Encode(nil, table, ticktable.Options{BlockRows: blockRows})
	must(t, err)
	return data
}

func index(t testing.TB, data []byte) *ticktable.Index {
	t.Helper()
	x, err := ticktable.ReadIndex(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	return x
}

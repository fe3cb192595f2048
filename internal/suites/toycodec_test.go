package suites_test

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/vectors"
)

// toy is a columnar codec in the manner of Parquet and InfluxDB, with at most one planted fault. A column is
// a bitmap of nulls and then its values. Integers are steps, in runs and in blocks of one width. Floats are
// whole numbers of cents where that is exact, and otherwise XORs.
type toy struct {
	schema *codec.Schema
	fault  string
	stream []byte
	cut    bool // the decoder has run out of bytes
}

const toyBlock, toyRun = 128, 120

var errToy = errors.New("invalid")

func toyCodec(schema *codec.Schema, fault string) adapter.Codec {
	return adapter.Codec{
		Encode: func(_, values []byte, _ codec.Params) ([]byte, error) {
			return (&toy{schema: schema, fault: fault}).encode(values)
		},
		Decode: func(_, stream []byte, p codec.Params) ([]byte, error) {
			count, _ := p.Int(codec.ParamCount, 0)
			return (&toy{schema: schema, fault: fault, stream: stream}).decode(uint64(count))
		},
	}
}

func (t *toy) put(number uint64) { t.stream = binary.AppendUvarint(t.stream, number) }

func (t *toy) get() uint64 {
	number, length := binary.Uvarint(t.stream)
	if length <= 0 {
		t.cut = true
		return 0
	}
	t.stream = t.stream[length:]
	return number
}

func (t *toy) encode(values []byte) ([]byte, error) {
	rows := t.schema.Rows(values)
	t.put(uint64(rows))
	t.put(toyBlock)
	for i, column := range t.schema.Columns() {
		cells, nulls := make([]uint64, 0, rows), make([]uint64, (rows+63)/64)
		for row := range rows {
			word := t.schema.Word(values, row, i)
			if t.schema.IsNull(values, row, i) || t.fault == "zero stands for null" && column.Nullable && word == 0 {
				nulls[row/64] |= 1 << (row % 64)
			} else {
				cells = append(cells, word)
			}
		}
		for _, word := range nulls {
			if column.Nullable {
				t.put(word)
			}
		}
		if !column.IsFloat() {
			t.putInts(column.Type, cells)
		} else if err := t.putFloats(column.Type, cells); err != nil {
			return nil, err
		}
	}
	return t.stream, nil
}

func zigzag(step uint64) uint64   { return step<<1 ^ uint64(int64(step)>>63) }
func unzigzag(code uint64) uint64 { return code>>1 ^ -(code & 1) }

func allEqual(codes []uint64) bool {
	return !slices.ContainsFunc(codes, func(code uint64) bool { return code != codes[0] })
}

func (t *toy) putInts(columnType *codec.ColumnType, cells []uint64) {
	if len(cells) == 0 {
		return
	}
	t.put(cells[0])
	codes := make([]uint64, len(cells)-1)
	for i := range codes {
		step := cells[i+1] - cells[i]
		switch {
		case t.fault == "a step is clamped to its narrow type" && columnType.Bits == 8:
			step = uint64(min(max(int64(step), math.MinInt8), math.MaxInt8))
		case t.fault == "unsigned numbers are compared as signed" && columnType == codec.Uint32 && int32(cells[i+1]) < 0:
			step = 0
		case t.fault == "a wide step becomes the end marker" && step != math.MaxUint64 && uint32(step) == math.MaxUint32:
			step = math.MaxUint64
		}
		codes[i] = zigzag(step)
	}
	if t.fault == "a falling run loses its sign" && len(codes) > 1 && allEqual(codes) && codes[0] > 1 {
		codes = slices.Repeat([]uint64{codes[0] + codes[0]&1}, len(codes))
	}
	for len(codes) > 0 {
		checked := toyRun
		if t.fault == "a run of 1000 is recognised early" && codes[0] == zigzag(1000) ||
			t.fault == "a run of -1 is recognised early" && codes[0] == 1 {
			checked--
		}
		if len(codes) >= toyRun && allEqual(codes[:checked]) {
			t.put(0)
			t.put(codes[0])
			codes = codes[toyRun:]
			continue
		}
		block := codes[:min(len(codes), toyBlock)]
		t.putBlock(block)
		codes = codes[len(block):]
	}
}

func (t *toy) putBlock(block []uint64) {
	width := bits.Len64(slices.Max(block))
	mask, wide := uint64(1)<<width-1, 0
	for _, code := range block {
		if code > 255 {
			wide++
		}
	}
	switch full := len(block) == toyBlock; {
	case t.fault == "a shift by 64 does nothing":
		mask = 1<<(width%64) - 1
	case t.fault == "one width is wrong in full blocks" && full && width == 37,
		t.fault == "one width is wrong in a partial block" && !full && len(block) > 32 && width == 27,
		t.fault == "a few outliers lose their top bit" && full && width == 45 && wide < toyBlock/4:
		mask >>= 1
	}
	t.put(1)
	for _, code := range block {
		t.put(code & mask)
	}
}

func fromCents(columnType *codec.ColumnType, cents uint64) uint64 {
	if columnType == codec.Float32 {
		return uint64(math.Float32bits(float32(int64(cents)) / 100))
	}
	return math.Float64bits(float64(int64(cents)) / 100)
}

func (t *toy) putFloats(columnType *codec.ColumnType, cells []uint64) error {
	cents, exact, sum, largest := make([]uint64, len(cells)), true, 0.0, 0.0
	for i, word := range cells {
		value := columnType.Float(word)
		if sum += value; math.Abs(value) < 1e15 {
			cents[i] = uint64(int64(math.Round(value * 100)))
		} else if !math.IsNaN(value) && !math.IsInf(value, 0) {
			largest = max(largest, math.Abs(value))
		}
		back := fromCents(columnType, cents[i])
		exact = exact && (back == word || t.fault == "decimals are compared as numbers" && columnType.Float(back) == value)
	}
	if t.fault == "a sum stands in for a test of each value" && math.IsNaN(sum) {
		return errToy
	}
	if exact {
		t.put(0)
		t.putInts(codec.Int64, cents)
		return nil
	}
	t.put(1)
	var previous, window uint64
	windows := make([]uint64, 0, 950)
	for i, word := range cells {
		switch value := columnType.Float(word); {
		case t.fault == "a large value takes its neighbours' precision" &&
			largest >= 1e18 && largest < 1e23 && math.Abs(value) < 1e3:
			word = fromCents(columnType, 0)
		case t.fault == "a 32-bit float passes through 64 bits" && columnType == codec.Float32 && math.IsNaN(value):
			word |= 1 << 22
		}
		xor := word ^ previous
		if t.fault == "a 32-bit XOR of full length is lost" &&
			i > 0 && xor>>31 == 1 && xor&1 == 1 && columnType == codec.Float32 {
			xor = 0
		}
		if i > 0 && xor&^window != 0 && t.fault == "the table of windows is too small" {
			window = (1<<bits.Len64(xor) - 1) &^ (xor&-xor - 1)
			windows = windows[:len(windows)+1]
		}
		t.put(xor)
		previous = word
	}
	return nil
}

// roomForRows stands for the memory that a decoder can get.
var roomForRows [vectors.MaxRows]struct{}

func (t *toy) decode(count uint64) ([]byte, error) {
	rows, block := t.get(), t.get()
	switch {
	case t.fault == "a few bytes claim endless values":
		_ = roomForRows[:rows]
	case t.fault == "a zeroed stream divides by zero" && len(t.stream) > 4 && allZero(t.stream) && rows == 0:
		_ = rows / block
	}
	if rows != count || block != toyBlock {
		return nil, errToy
	}
	values := make([]byte, int(rows)*t.schema.RowBytes())
	for i, column := range t.schema.Columns() {
		present := make([]int, 0, rows)
		var nulls uint64
		for row := range int(rows) {
			if row%64 == 0 && column.Nullable {
				if nulls = t.get(); t.fault == "a whole word of nulls is skipped" && nulls == math.MaxUint64 && row > 0 {
					nulls >>= 1
				}
			}
			if nulls>>(row%64)&1 == 1 {
				t.schema.SetNull(values, row, i)
			} else {
				present = append(present, row)
			}
		}
		cells := len(present)
		if t.fault == "the count of values includes nulls" {
			cells = int(rows)
		}
		for at, word := range t.getCells(column.Type, cells)[:len(present)] {
			t.schema.SetWord(values, present[at], i, column.Type.Wrap(word))
		}
	}
	if t.cut && t.fault != "a cut stream reads as zeros" {
		return nil, errToy
	}
	return values, nil
}

func allZero(stream []byte) bool { return slices.Max(stream) == 0 }

func (t *toy) getCells(columnType *codec.ColumnType, count int) []uint64 {
	cells := make([]uint64, 0, count+toyRun)
	if columnType.Float != nil && t.get() == 1 {
		for word := uint64(0); len(cells) < count; {
			word ^= t.get()
			cells = append(cells, word)
		}
		return cells
	}
	if count > 0 {
		cells = append(cells, t.get())
	}
	for len(cells) < count {
		length, next := min(toyBlock, count-len(cells)), t.get
		if t.get() == 0 {
			code := t.get()
			length, next = toyRun, func() uint64 { return code }
		}
		for range length {
			cells = append(cells, cells[len(cells)-1]+unzigzag(next()))
		}
	}
	for i := 0; columnType.Float != nil && i < count; i++ {
		cells[i] = fromCents(columnType, cells[i])
	}
	return cells
}

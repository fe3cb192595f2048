package codec

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/tableblock"
	"github.com/tickproof/tickproof/codec/internal/tablefile"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
)

var ticktableFormat = &Format{
	Name:        "ticktable",
	Schema:      exampleSchema,
	Magic:       tablefile.Magic,
	SlowToWrite: true,
	Params: []Param{
		columnsParam(Encode, ExampleColumns, "time:time,bid:f64,ask:f64", "time:time,price:f64,size:i64", "x:f64", "x:f32?",
			"n:u64,at:time?,until:time", "a:i8,b:i16?,c:i32,d:u16", "bid:f32,ask:f32?,last:f64?,n:i64?"),
		{Name: ParamUnit, Op: Encode, Samples: []string{"s", "ms", "us", "ns"}, Help: "the `unit` of the times"},
		{Name: ParamBlock, Op: Encode, Samples: []string{"7", "100", "513", "65536"}, Help: blockParam.Help},
	},
	Encode: func(dst, values []byte, p Params) ([]byte, error) {
		h, blockRows, err := tableHeader(p)
		if err != nil {
			return dst, err
		}
		return h.EncodeWire(dst, values, blockRows)
	},
	Decode: func(buf, stream []byte, _ Params, limit int) ([]byte, error) {
		maxCells := math.MaxInt / 16 // so that the bytes of the rows can be counted
		if limit <= 0 {
			limit, maxCells = codecerr.DefaultLimit, tablefile.DefaultLimit
		}
		file, err := tablefile.Open(stream, limit, maxCells)
		if err != nil {
			return nil, err
		}
		return file.DecodeWire(buf)
	},
	Read:         readWithoutParams(plaintable.Read),
	Write:        writePlainTable,
	StreamParams: tableStreamParams,
	Inspect:      inspectTable,
	Streaming:    tableStreaming,
	Archive:      tableArchive,
	Repair:       plaintable.Seal,
}

// timeUnits are the values of [ParamUnit].
var timeUnits = map[string]time.Duration{
	"": 0, "s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond,
}

func refuseTableParam(format string, args ...any) error {
	return codecerr.Refused("TABLE-PARAMETER-RANGE", -1, format, args...)
}

func tableColumns(p Params) ([]Column, error) {
	schema, err := ParseColumns(cmp.Or(p[ParamColumns], ExampleColumns))
	if err != nil {
		return nil, refuseTableParam("%v", err)
	}
	return schema.Columns(), nil
}

// parsedHeader is the header that two parameters describe.
type parsedHeader struct {
	columns, unit string
	*tablefile.Header
}

// lastHeader saves parsing the columns again for each of many short tables.
var lastHeader atomic.Pointer[parsedHeader]

// tableHeader returns the header of a new stream, and the rows in each of its blocks.
func tableHeader(p Params) (h *tablefile.Header, blockRows int, err error) {
	last := lastHeader.Load()
	if last == nil || last.columns != p[ParamColumns] || last.unit != p[ParamUnit] {
		if h, err = newTableHeader(p); err != nil {
			return nil, 0, err
		}
		last = &parsedHeader{p[ParamColumns], p[ParamUnit], h}
		lastHeader.Store(last)
	}
	rows, err := p.Int(ParamBlock, int64(last.MaxBlockRows()))
	return last.Header, int(rows), cmp.Or(err, last.CheckBlockRows(rows))
}

func newTableHeader(p Params) (*tablefile.Header, error) {
	columns, err := tableColumns(p)
	if err != nil {
		return nil, err
	}
	unit, known := timeUnits[p[ParamUnit]]
	if !known {
		return nil, refuseTableParam("the unit is s, ms, us or ns, not %q", p[ParamUnit])
	}
	var names []string
	var inBlock []tableblock.Column
	for _, c := range columns {
		t := tableblock.Type(slices.Index(tableblock.TypeNames, c.Type.Name))
		names, inBlock = append(names, c.Name), append(inBlock, tableblock.Column{Type: t, Nullable: c.Nullable})
	}
	return tablefile.NewHeader(names, inBlock, unit)
}

func writePlainTable(values []byte, p Params, choose plain.Chooser) ([]byte, error) {
	columns, err := tableColumns(p)
	if err != nil {
		return nil, err
	}
	keys := plaintable.Params{Unit: p[ParamUnit]}
	for _, c := range columns {
		keys.Columns = append(keys.Columns, plaintable.Column{Name: c.Name, Type: c.Type.Name, Nullable: c.Nullable})
	}
	if _, given := p[ParamBlock]; given {
		rows, err := p.Int(ParamBlock, 0)
		if keys.Block = &rows; err != nil {
			return nil, err
		}
	}
	return plaintable.Write(values, keys, choose)
}

// headerParams returns the parameters that describe a header.
func headerParams(h *tablefile.Header) Params {
	var schema Schema
	for i, c := range h.Columns {
		t := columnTypes[slices.IndexFunc(columnTypes, func(t *ColumnType) bool { return t.Name == c.Type.String() })]
		schema.columns = append(schema.columns, Column{Name: h.Names[i], Type: t, Nullable: c.Nullable})
	}
	p := Params{ParamColumns: schema.ColumnList()}
	for name, unit := range timeUnits {
		if name != "" && unit == h.Unit {
			p[ParamUnit] = name
		}
	}
	return p
}

func tableStreamParams(stream []byte) Params {
	index, _ := tablefile.ReadIndex(bytes.NewReader(stream), int64(len(stream)))
	if index == nil {
		return nil
	}
	p := headerParams(index.Header)
	if len(index.Blocks) > 1 && index.Blocks[0].Rows != index.MaxBlockRows() {
		p = p.With(ParamBlock, int64(index.Blocks[0].Rows))
	}
	return p
}

// ForStream returns the format with the columns and the unit of time of a stream that begins with
// head, of which [HeadBytes] are enough. That is f itself, unless f is a table and the header is valid.
func (f *Format) ForStream(head []byte) *Format {
	if !f.IsTable() || f.StreamParams == nil {
		return f
	}
	p := f.StreamParams(head)
	fixed, _ := f.For(p) // a valid header has valid columns
	if fixed != f {
		fixed.TimeUnit = timeUnits[p[ParamUnit]]
	}
	return fixed
}

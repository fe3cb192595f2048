package plaintable

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

const (
	magic, blockMark, endMark = "TKTB", "TBLK", "TEND"

	maxColumns, maxCells, maxLength = 64, 1 << 19, 1 << 25

	blockHeaderBytes = 36
)

// The names of the types and of the units of time, by their numbers.
var (
	typeNames = []string{"time", "f64", "f32", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"}
	unitNames = []string{"", "s", "ms", "us", "ns"}
)

var le = binary.LittleEndian

// Params are the encoder's keys.
type Params struct {
	Columns []Column
	Unit    string // "" if it is not stated
	Block   *int64 // nil for the default
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)

// validName follows TABLE-NAME-INVALID.
func validName(name string, earlier []Column) bool {
	return namePattern.MatchString(name) &&
		!slices.ContainsFunc(earlier, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// timeRange follows TABLE-TIME-RANGE.
func timeRange(columns []Column, cells func(column int) []uint64, null func(column, row int) bool) (least, greatest int64) {
	least, greatest = math.MaxInt64, math.MinInt64
	if column := slices.IndexFunc(columns, func(c Column) bool { return c.Type == "time" }); column >= 0 {
		for row, cell := range cells(column) {
			if !null(column, row) {
				least, greatest = min(least, int64(cell)), max(greatest, int64(cell))
			}
		}
	}
	return least, greatest
}

// Write is the plain writer.
func Write(wire []byte, p Params, choose plain.Chooser) ([]byte, error) {
	stream, err := fileHeader(p)
	if err != nil {
		return nil, err
	}
	blockRows := min(MaxRows, maxCells/len(p.Columns))
	if p.Block != nil {
		if *p.Block < 1 || *p.Block > int64(blockRows) {
			return nil, codecerr.Refused("TABLE-PARAMETER-RANGE", -1, "a block has 1 to %d rows, not %d", blockRows, *p.Block)
		}
		blockRows = int(*p.Block)
	}
	size := rowBytes(p.Columns)
	if len(wire)%size != 0 {
		return nil, codecerr.Refused("TABLE-REFUSE", -1, "%d bytes are not whole rows of %d bytes", len(wire), size)
	}
	for row := 0; row < len(wire)/size; {
		rows := min(blockRows, len(wire)/size-row)
		rows = []int{rows, (rows + 1) / 2, 1}[choose.Pick(ChoiceBlock, row, 3)]
		inputs, err := split(p.Columns, row, wire[row*size:(row+rows)*size])
		if err != nil {
			return nil, err
		}
		least, greatest := timeRange(p.Columns,
			func(column int) []uint64 { return inputs[column].cells },
			func(column, row int) bool { return inputs[column].null[row] })
		stream, row = AppendBlock(stream, uint32(rows), least, greatest, writeBlock(inputs, row, choose)), row+rows
	}
	stream = append(stream, endMark...)
	Seal(stream)
	return stream, nil
}

// fileHeader leaves the checksum to [Seal].
func fileHeader(p Params) ([]byte, error) {
	unit := slices.Index(unitNames, p.Unit)
	if unit < 0 || len(p.Columns) < 1 || len(p.Columns) > maxColumns {
		return nil, codecerr.Refused("TABLE-PARAMETER-RANGE", -1,
			"a header cannot hold %d columns and the unit %q", len(p.Columns), p.Unit)
	}
	header := append([]byte(magic), 1, byte(unit), byte(len(p.Columns)))
	for i, column := range p.Columns {
		code := slices.Index(typeNames, column.Type)
		if code < 0 || !validName(column.Name, p.Columns[:i]) {
			return nil, codecerr.Refused("TABLE-PARAMETER-RANGE", -1, "a header cannot hold column %d", i)
		}
		if column.Nullable {
			code += 128
		}
		header = append(append(header, byte(code), byte(len(column.Name))), column.Name...)
	}
	return append(header, 0, 0, 0, 0), nil
}

// AppendBlock appends a block after its header, and leaves the checksums to [Seal].
func AppendBlock(stream []byte, rows uint32, least, greatest int64, block []byte) []byte {
	stream = le.AppendUint32(le.AppendUint32(append(stream, blockMark...), rows), uint32(len(block)))
	stream = le.AppendUint64(le.AppendUint64(stream, uint64(least)), uint64(greatest))
	return append(append(stream, make([]byte, 8)...), block...)
}

// Seal sets the checksums of a stream, as far as its lengths lead. Nothing else in it need be valid.
func Seal(stream []byte) {
	if len(stream) < 7 {
		return
	}
	at := 7
	for range stream[6] {
		if at += 2; at <= len(stream) {
			at += int(stream[at-1])
		}
	}
	if at+4 > len(stream) {
		return
	}
	fileChecksum := crc32.ChecksumIEEE(stream[:at])
	le.PutUint32(stream[at:], fileChecksum)
	for rest := stream[at+4:]; len(rest) >= blockHeaderBytes; {
		end := min(blockHeaderBytes+int64(le.Uint32(rest[8:])), int64(len(rest)))
		le.PutUint32(rest[28:], crc32.ChecksumIEEE(rest[blockHeaderBytes:end]))
		le.PutUint32(rest[32:], crc32.Update(fileChecksum, crc32.IEEETable, rest[:32]))
		rest = rest[end:]
	}
}

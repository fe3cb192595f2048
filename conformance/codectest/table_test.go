package codectest

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
)

type trade struct {
	At    int64 `tickproof:"time"`
	Price float32
	Size  *uint32
	side  int8
}

// keeper stores rows as they are, after a change to each.
func keeper(change func(*trade)) Codec[trade] {
	return Codec[trade]{
		Cases: []string{"*/special-floats/*", "*/ends/*", "*/nulls/column-*"},
		Encode: func(rows []trade, _ Params) ([]byte, error) {
			rows = append([]trade{}, rows...)
			for i := range rows {
				change(&rows[i])
			}
			return tableWire(rows), nil
		},
		Decode: func(stream []byte, p Params) ([]trade, error) {
			if len(stream) != 40*p.Count {
				return nil, errors.New("wrong length")
			}
			return tableRows[trade](stream), nil
		},
	}
}

func TestStructIsJudgedAsATable(t *testing.T) {
	for name, change := range map[string]func(*trade){
		"sound":        func(*trade) {},
		"quiets a NaN": func(r *trade) { r.Price = float32(math.Copysign(float64(r.Price), float64(r.Price))) },
		"null is zero": func(r *trade) {
			if r.Size == nil {
				r.Size = new(uint32)
			}
		},
		"loses a sign": func(r *trade) { r.side &= 0x7f },
	} {
		report, err := keeper(change).judge(t.Context(), "any-table")
		if err != nil {
			t.Fatal(err)
		}
		if failed := report.Totals.Failed > 0; failed == (name == "sound") || report.Totals.Passed == 0 {
			t.Errorf("%s: %+v", name, report.Totals)
		}
	}
}

func TestFieldsBecomeColumns(t *testing.T) {
	schema, err := tableSchema(reflect.TypeFor[trade]())
	if err != nil || schema.ColumnList() != "At:time,Price:f32,Size:u32?,side:i8" {
		t.Fatal(schema, err)
	}
	values := tableWire([]trade{{7, 1.5, nil, -2}, {8, 2, new(uint32(9)), 1}})
	got := schema.FormatRow(values, 0) + "; " + schema.FormatRow(values, 1)
	if got != "7, 1.5 (0x3fc00000), null, -2; 8, 2 (0x40000000), 9, 1" {
		t.Error(got)
	}
	_, err = tableSchema(reflect.TypeFor[struct{ Size int }]())
	if err == nil || !strings.Contains(err.Error(), "Size is int") {
		t.Error(err)
	}
	if _, err := (Codec[trade]{}).judge(t.Context(), "any-points"); err == nil {
		t.Error("a struct was taken for a point")
	}
}

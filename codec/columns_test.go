package codec

import (
	"math"
	"strings"
	"testing"
)

func TestColumnsAreParsedAndPrinted(t *testing.T) {
	const all = "a:time,b:f64?,c:f32,d:i8,e:i16,f:i32,g:i64,h:u8,i:u16,j:u32?,k:u64"
	for list, want := range map[string]string{all: all, "At: TIME , Bid:F32?": "At:time,Bid:f32?"} {
		if schema, err := ParseColumns(list); err != nil || schema.ColumnList() != want {
			t.Errorf("%q gives %v, %v", list, schema, err)
		}
	}
	for list, want := range map[string]string{
		"": "NAME:TYPE", "a:time,": "column 2", "a": "NAME:TYPE", "a:float": "the types are time, f64", "a:u8??": "the types",
		"a b:u8": "a name is", ":u8": "a name is", "a:u8,A:i8": "two columns", "a?:u8": "a name is",
	} {
		if _, err := ParseColumns(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", list, err, want)
		}
	}
}

func TestCellsOfNarrowTypes(t *testing.T) {
	schema, _ := ParseColumns("a:i8,b:u8,c:f32,d:u64")
	values := schema.Join([]uint64{Int8.Wrap(0x80)}, []uint64{255}, []uint64{uint64(math.Float32bits(101.3))}, []uint64{1 << 63})
	if got := schema.FormatRow(values, 0); got != "-128, 255, 101.3 (0x42ca999a), 9223372036854775808" || schema.Validate(values) != nil {
		t.Error(got, schema.Validate(values))
	}
	if Int8.Valid(128) || Uint8.Valid(math.MaxUint64) || Float32.Valid(1<<32) {
		t.Error("a word that is too wide is valid")
	}
}

func TestATableTakesItsRowsFromItsParameters(t *testing.T) {
	table := &Format{Schema: exampleSchema, Params: []Param{columnsParam(Encode, "a:u8")}}
	fixed, err := table.For(Params{ParamColumns: "x:F32?"})
	if err != nil || fixed.Schema.RowBytes() != 16 || fixed.PinChoices(nil)[ParamColumns] != "x:f32?" {
		t.Errorf("%+v, %v", fixed, err)
	}
	if table.PinChoices(nil)[ParamColumns] != ExampleColumns {
		t.Error("For changed the table")
	}
}

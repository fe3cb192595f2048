package codec_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/randomcase"
	"github.com/tickproof/tickproof/internal/shrink"
	"github.com/tickproof/tickproof/internal/words"
	"github.com/tickproof/tickproof/vectors"
)

// die is a column type that the table does not know: the numbers 1 to 6.
var die = &codec.ColumnType{
	Name:  "die",
	Show:  func(word uint64) string { return fmt.Sprint(word, " pips") },
	Valid: func(word uint64) bool { return word >= 1 && word <= 6 },
	Draw: func(r codec.Random) []uint64 {
		column := make([]uint64, r.Rows())
		for i := range column {
			column[i] = 1 + r.Word()%6
		}
		return column
	},
	Simpler:    func(word, _ uint64) []uint64 { return []uint64{1, word - 1} },
	Complexity: func(word uint64) int { return int(word) },
}

func throws(t *testing.T) *codec.Schema {
	t.Helper()
	schema, err := codec.NewSchema("throws", codec.Column{Name: "first", Type: die},
		codec.Column{Name: "at", Type: codec.Time, Role: codec.RoleTime}, codec.Column{Name: "second", Type: die, Nullable: true})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestAnUnknownColumnTypeIsAnError(t *testing.T) {
	for _, columns := range [][]codec.Column{nil, {{Name: "a"}}, {{Name: "a", Type: &codec.ColumnType{Name: "u7"}}}} {
		if _, err := codec.NewSchema("x", columns...); err == nil {
			t.Errorf("%+v make a schema", columns)
		}
	}
}

func TestRowsWithNullsBeginWithTheNullWord(t *testing.T) {
	schema := throws(t)
	values := schema.Join([]uint64{1, 2}, []uint64{100, 101}, []uint64{5, 6})
	schema.SetNull(values, 1, 2)
	schema.SetWord(values, 1, 2, 3) // a null cell stays 0
	if got, want := words.Rows[uint64](values), []uint64{0, 1, 100, 5, 1 << 2, 2, 101, 0}; !slices.Equal(got, want) {
		t.Errorf("the words are %v, want %v", got, want)
	}
	if got, err := schema.FormatRow(values, 1), schema.Validate(values); got != "2 pips, 101, null" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
	for fault, row := range map[string][]uint64{
		"part of a row": {0, 1, 100}, "invalid word": {0, 7, 100, 1}, "null with a value": {4, 1, 100, 1},
		"null that is not allowed": {2, 1, 0, 1}, "null past the columns": {8, 1, 100, 1},
	} {
		if schema.Validate(words.Wire(row)) == nil {
			t.Errorf("%s is valid", fault)
		}
	}
}

func TestANewColumnTypeIsDrawnAndShrunk(t *testing.T) {
	schema := throws(t)
	f := &codec.Format{Name: "any-throws", Schema: schema}
	// The fault needs a high first throw beside a null.
	fails := func(c *vectors.Case) bool {
		if err := schema.Validate(c.Values); err != nil {
			t.Fatal(err)
		}
		for row := range schema.Rows(c.Values) {
			if schema.Word(c.Values, row, 0) >= 4 && schema.IsNull(c.Values, row, 2) {
				return true
			}
		}
		return false
	}
	found, smallest := 0, words.Wire([]uint64{1 << 2, 4, 0, 0})
	for index := range uint64(40) {
		if c := randomcase.Case(f, 1, index); fails(c) {
			found++
			if got := shrink.Case(f, c, fails).Values; !bytes.Equal(got, smallest) {
				t.Errorf("case %d shrinks to %v", index, words.Rows[uint64](got))
			}
		}
	}
	if found == 0 {
		t.Error("no case has the fault")
	}
}

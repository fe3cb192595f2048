package tablecases

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
)

func anyTable(t *testing.T, columns string) *codec.Format {
	t.Helper()
	format, _ := codec.Lookup("any-table")
	format, err := format.For(codec.Params{codec.ParamColumns: columns})
	if err != nil {
		t.Fatal(err)
	}
	return format
}

func TestCasesAreWellFormedForEveryType(t *testing.T) {
	for _, columns := range []string{"a:time?,b:f64?,c:f32?,d:i8?,e:u64?", "con:i16,x.:i32,c:i64,d:u8,e:u16,f:u32"} {
		format, names := anyTable(t, columns), map[string]bool{}
		for _, c := range Cases(format) {
			if err := c.Validate(format); err != nil || names[c.Name] || c.Note == "" {
				t.Fatalf("%s: error %v, name taken: %v, note %q", c.ID(), err, names[c.Name], c.Note)
			}
			if _, known := spec.FindRule(c.Rules[0]); !known {
				t.Fatalf("%s names the unknown rule %q", c.ID(), c.Rules[0])
			}
			names[c.Name] = true
		}
	}
}

func TestEveryColumnOfAWideTableHasOneTurn(t *testing.T) {
	for width, wantTurns := range map[int]int{8: 8, 16: 8, 64: 2} {
		var columns []string
		for i := range width {
			columns = append(columns, fmt.Sprintf("c%d:%s", i, []string{"f64", "u8"}[i%2]))
		}
		wide := table{Schema: anyTable(t, strings.Join(columns, ",")).Schema}
		turns, seen := wide.turns(func(codec.Column) bool { return true }), map[int]bool{}
		for _, turn := range turns {
			for _, column := range turn {
				if seen[column] || column%2 != turn[0]%2 {
					t.Errorf("column %d is in two turns, or shares one with another type: %v", column, turns)
				}
				seen[column] = true
			}
		}
		if len(turns) != wantTurns || len(seen) != width {
			t.Errorf("%d columns: turns %v", width, turns)
		}
	}
}

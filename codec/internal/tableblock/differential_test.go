package tableblock

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
	"github.com/tickproof/tickproof/spec"
)

var effort = flag.Uint64("effort", 1, "multiplies the number of seeded tables")

func plainColumns(columns []Column) (list []plaintable.Column) {
	for _, column := range columns {
		list = append(list, plaintable.Column{Type: column.Type.String(), Nullable: column.Nullable})
	}
	return list
}

func plainRead(columns []Column, block []byte, rows int) *plain.Reading {
	c := plain.NewCursor(block, "STREAM-CUT", plain.Options{})
	plaintable.ReadBlock(c, plainColumns(columns), 0, rows, int64(len(block)))
	return c.Finish()
}

// checkReaders checks that both readers give the table, and returns the rules that the block exercises.
func checkReaders(t *testing.T, seed uint64, in table, block []byte) []string {
	t.Helper()
	wire := in.wire()
	if got, err := NewDecoder(in.columns).AppendRows(nil, block, in.rows()); err != nil || !bytes.Equal(got, wire) {
		t.Fatalf("seed %d: the tuned decoder gives other rows, or the error %v", seed, err)
	}
	reading := plainRead(in.columns, block, in.rows())
	if reading.Err != nil || !bytes.Equal(reading.Values, wire) {
		t.Fatalf("seed %d: the plain reader gives other rows, or the error %v", seed, reading.Err)
	}
	return reading.Rules
}

func checkCanonical(t *testing.T, seed uint64, in table) {
	t.Helper()
	block, err := NewEncoder(in.columns).AppendRows(nil, in.wire())
	must(t, err)
	want, err := plaintable.WriteBlock(plainColumns(in.columns), 0, in.wire(), nil)
	must(t, err)
	if !bytes.Equal(block, want) {
		t.Fatalf("seed %d: the writers differ, with %d bytes (tuned) and %d (plain)", seed, len(block), len(want))
	}
	checkReaders(t, seed, in, block)
}

// checkRulesSeen checks that no block rule of a level is missing from seen, but for the excused ones.
func checkRulesSeen(t *testing.T, seen map[string]bool, level spec.Level, excused ...string) {
	t.Helper()
	document, _ := spec.Find("ticktable")
	_, blockPart, found := strings.Cut(document.Text, "\n## The block\n")
	if !found {
		t.Fatal("the document has no section on the block")
	}
	blockPart, _, _ = strings.Cut(blockPart, "\n## Worked example")
	for _, rule := range document.Rules {
		ours := strings.HasPrefix(rule.ID, "TABLE-") && strings.Contains(blockPart, "**"+rule.ID+"**")
		if ours && rule.Level == level && !seen[rule.ID] && !slices.Contains(excused, rule.ID) {
			t.Errorf("no block exercises %s", rule.ID)
		}
	}
}

func TestBothWritersGiveTheSameBlocks(t *testing.T) {
	for seed := range 150 * *effort {
		in, _ := seededTable(seed)
		checkCanonical(t, seed, in)
	}
}

// Some choices need many rows: groups of 16 bins, a raised price, the largest tables.
func TestBothWritersGiveTheSameLargeBlocks(t *testing.T) {
	for seed := range 3 * *effort {
		r := rand.New(rand.NewPCG(seed, 17))
		checkCanonical(t, seed, randomTable(r, []int{MaxRows, 13001, 33333}[seed%3], 1))
	}
}

func TestBothWritersAgreeOnRecordedFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("the plain writer is slow")
	}
	for _, file := range recorded[:min(len(recorded), int(*effort))] {
		columns, wire := file.load(t)
		in := table{columns: columns}
		for range columns {
			in.cells = append(in.cells, make([]uint64, min(len(wire)/RowBytes(columns), MaxRows)))
		}
		Deinterleave(in.cells, wire[:in.rows()*RowBytes(columns)])
		checkCanonical(t, 0, in)
	}
}

// unusualBlock writes the table with some choices taken at random.
func unusualBlock(t *testing.T, r *rand.Rand, in table) []byte {
	share := oneOf(r, 0.05, 0.3, 1)
	block, err := plaintable.WriteBlock(plainColumns(in.columns), 0, in.wire(), func(c plain.Choice) int {
		if r.Float64() < share {
			return r.IntN(c.Options)
		}
		return 0
	})
	must(t, err)
	return block
}

func TestBothReadersTakeEveryValidBlock(t *testing.T) {
	seen := map[string]bool{}
	for seed := range 120 * *effort {
		in, r := seededTable(seed + 1e6)
		for _, rule := range checkReaders(t, seed, in, unusualBlock(t, r, in)) {
			seen[rule] = true
		}
	}
	checkRulesSeen(t, seen, spec.Lossless, "TABLE-REFUSE")
}

func damaged(r *rand.Rand, block []byte) []byte {
	block = slices.Clone(block)
	at := r.IntN(oneOf(r, len(block), min(len(block), 24))) // headers have most of the rules
	switch r.IntN(10) {
	case 0:
		return block[:at]
	case 1:
		return append(block, byte(r.Uint32()))
	case 2:
		copy(block[at:], bytes.Repeat([]byte{oneOf[byte](r, 0, 0xff)}, 1+r.IntN(12)))
	case 3:
		block[at] = byte(r.Uint32())
	default:
		block[at] ^= 1 << r.IntN(8)
	}
	return block
}

// compareReaders checks that both readers reject the block, or give the same rows. It returns the broken rules.
func compareReaders(t *testing.T, d *Decoder, columns []Column, block []byte, rows int) (plainRule, tunedRule string) {
	t.Helper()
	want := plainRead(columns, block, rows)
	got, err := d.AppendRows(nil, block, rows)
	var fault *codecerr.Error
	if errors.As(err, &fault) && want.Err != nil {
		return want.Err.Rule, fault.Rule
	}
	if err != nil || want.Err != nil || !bytes.Equal(got, want.Values) {
		t.Fatalf("%d rows of %v, %x: the readers differ, with the errors %v (tuned) and %v (plain)",
			rows, columns, block, err, want.Err)
	}
	return "", ""
}

func TestBothReadersAgreeOnDamagedBlocks(t *testing.T) {
	plainSeen, tunedSeen := map[string]bool{}, map[string]bool{}
	for seed := range 120 * *effort {
		r := rand.New(rand.NewPCG(seed, 18))
		in := randomTable(r, oneOf(r, 1, 5, 40, 40, 130, 600), oneOf(r, 1, 1, 2, 3))
		block, d := unusualBlock(t, r, in), NewDecoder(in.columns)
		for range 50 {
			bad, rows := damaged(r, block), in.rows()
			if r.IntN(20) == 0 {
				bad, rows = block, oneOf(r, 0, rows-1, rows+1, 2*rows, MaxRows+1)
			}
			plainRule, tunedRule := compareReaders(t, d, in.columns, bad, rows)
			plainSeen[plainRule], tunedSeen[tunedRule] = true, true
		}
		if got, err := d.AppendRows(nil, block, in.rows()); err != nil || !bytes.Equal(got, in.wire()) {
			t.Fatalf("seed %d: after damaged blocks, the decoder fails on a whole one: %v", seed, err)
		}
	}
	checkRulesSeen(t, plainSeen, spec.Hardened)
	checkRulesSeen(t, tunedSeen, spec.Hardened)
}

func FuzzDecoder(f *testing.F) {
	for seed := range uint64(20) {
		in, _ := seededTable(seed)
		block, err := NewEncoder(in.columns).Append(nil, in.cells, in.nulls)
		must(f, err)
		var types []byte
		for _, column := range in.columns {
			types = append(types, 2*byte(column.Type)+1)
		}
		f.Add(types, uint16(in.rows()), block)
	}
	f.Fuzz(func(t *testing.T, types []byte, rows uint16, block []byte) {
		var columns []Column
		for _, code := range types[:min(len(types), 8)] {
			columns = append(columns, Column{Type(int(code/2) % len(TypeNames)), code%2 == 1})
		}
		if len(columns) > 0 {
			compareReaders(t, NewDecoder(columns), columns, block, int(rows))
		}
	})
}

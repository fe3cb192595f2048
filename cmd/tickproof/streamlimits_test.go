package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

// allocated returns the bytes that do allocates, an upper bound on the memory that it holds.
func allocated(do func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// putSparse writes a file of 8 GiB that takes no room after its first bytes.
func (d tickDir) putSparse(name, head string) {
	if runtime.GOOS == "windows" {
		d.Skip("files are not sparse by default")
	}
	d.put(name, head)
	if err := os.Truncate(name, 8<<30); err != nil {
		d.Fatal(err)
	}
}

func TestHugeStreamIsRefusedUnread(t *testing.T) {
	d := newTickDir(t)
	d.putSparse("huge.bin", "")
	d.run("encode in.csv -o a.tkz", 0)
	archive := d.get("a.tkz")
	d.putSparse("huge.tkz", archive[:64+16]+"\xff\xff\xff\xff"+archive[64+20:]) // one payload of 4 GiB
	used := allocated(func() {
		for _, command := range []string{"decode", "inspect", "check", "explain"} {
			d.run(command+" huge.bin --format gorilla-xor", 2, "huge.bin: larger than 1 GiB", "--limit")
			d.run(command+" huge.bin --format gorilla-xor --limit 134217728", 2, "larger than 2 GiB")
		}
		d.run("check huge.tkz", 2, "the chunk at byte 64 is larger than 1 GiB")
		d.run("encode in.csv -o huge.tkz --append", 1, "nothing was appended", "TKZ-LIMIT")
	})
	if used > 64<<20 {
		t.Errorf("%d bytes were allocated", used)
	}
}

func TestEncodeGathersNoMoreRowsThanTheLimit(t *testing.T) {
	d := newTickDir(t)
	const encode = "encode in.csv --format gorilla-xor --columns bid -o bid.bin --limit "
	d.run(encode+"2", 2, "limit of 2 rows", "raise --limit")
	d.run(encode+"3", 0, "3 rows")
}

func TestExplainHoldsNoValues(t *testing.T) {
	d := newTickDir(t)
	const rows = 1 << 19
	d.put("flat.csv", "price\n"+strings.Repeat("1\n", rows))
	d.run("encode flat.csv --format tickpack-price --block 524288 -o flat.bin", 0)
	if used := allocated(func() { d.run("explain flat.bin --format tickpack-price", 0, "valid yes") }); used > 8*rows {
		t.Errorf("%d bytes were allocated for %d rows", used, rows)
	}
}

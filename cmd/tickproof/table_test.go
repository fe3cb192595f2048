package main

import (
	"strings"
	"testing"
)

const (
	tradesHeader = "time_ms,price,size,fee\n"
	monday       = "1704067200000,101.3,100,0.5\n1704067200250,101.35,200,\n1704067201000,101.3,100,0.25\n"
	tuesday      = "1704153600000,101.4,300,\n1704153600100,101.45,100,1\n"
)

func newTableDir(t *testing.T) tickDir {
	d := newTickDir(t)
	d.put("monday.csv", tradesHeader+monday)
	d.put("tuesday.csv", tradesHeader+tuesday)
	d.run("encode monday.csv -o t.ticktable --block 2", 0, "3 rows of time_ms:time,price:f64,size:i64,fee:f64?")
	return d
}

func TestATableKeepsEveryNumberAndGivesAnyPart(t *testing.T) {
	d := newTableDir(t)
	d.put("reordered.csv", "fee,size,price,time_ms\n,300,101.4,1704153600000\n1,100,101.45,1704153600100\n")
	d.run("encode reordered.csv -o t.ticktable --append", 0, "appended")
	d.prints("decode t.ticktable", tradesHeader+monday+tuesday)
	d.prints("decode t.ticktable --from 2024-01-02", tradesHeader+tuesday)
	d.prints("decode t.ticktable --to 1704067200250 --columns FEE,size", "fee,size\n0.5,100\n,200\n")
	d.run("decode t.ticktable --columns volume", 2, `no column "volume"`)
	d.put("both.csv", tradesHeader+monday+tuesday)
	d.run("check t.ticktable --input both.csv", 0, "5 rows", "unit=ms", "bit for bit")
	d.run("check t.ticktable --input monday.csv", 1, "the stream goes on")
	d.run("inspect t.ticktable", 0, "blocks: 3; rows: 5", "fee:f64?", "2024-01-02 00:00:00.100")
	if fields := d.run("explain t.ticktable", 0).stdout; strings.Count(fields, "end mark") != 1 || strings.Count(fields, "block mark") != 3 {
		t.Error(fields)
	}
	d.run("bench both.csv --format ticktable --repeat 0", 0, "ticktable", "zstd")
}

func TestVectorsOfATableHaveTheFilesColumns(t *testing.T) {
	d := newTickDir(t)
	d.put("quotes.csv", "time_ms,bid,ask\n1704067200000,1.1,1.2\n1704067200250,1.15,1.2\n")
	d.run("gen quotes.csv --format ticktable -o mine", 0)
	d.run("vectors list --vectors mine", 0, "ticktable/encode/file/quotes.csv/time-bid-ask/rows-0-1")
	d.run("run --vectors mine", 0, "PASS")
}

func TestATableTakesTypesFromTheUser(t *testing.T) {
	d := newTableDir(t)
	d.run("encode monday.csv -o u.ticktable --columns time_us:time,size:u8", 2, "--drop-columns")
	d.run("encode monday.csv -o u.ticktable --columns time_us:time,size:u8 --drop-columns", 0)
	d.run("check u.ticktable --input monday.csv --columns time_us:time,size:u8 --drop-columns", 0, "bit for bit")
	d.run("check u.ticktable --input monday.csv --columns time_us:time,size:u16", 2, "has the columns time_us:time,size:u8")
	d.prints("decode u.ticktable --from 2024-01-01T00:00:01", "time_us,size\n1704067201000000,100\n")
	d.run("decode u.ticktable -o u.csv", 0, "--columns time_us:time,size:u8")
	d.run("encode tuesday.csv -o u.ticktable --append --drop-columns", 2, `"300"`)
	d.run("encode monday.csv -o t.ticktable --append --columns time_us:time", 2, "has the columns time_ms:time,")
	d.run("encode monday.csv -o v.ticktable --columns size:int", 2, "the types are")
}

func TestAnAppendThatWouldLoseDataIsRefused(t *testing.T) {
	d := newTableDir(t)
	before := d.get("t.ticktable")
	for text, want := range map[string]string{
		"time_ms,price,size,fee,id\n1704153600000,1,1,1,7\n":       "no place for id",
		"time_ms,price,size\n1704153600000,1,1\n":                  "fee",
		tradesHeader + "1704153600000,1,1.5,1\n":                   "1.5",
		tradesHeader + "1704153600000,,1,1\n":                      "empty",
		"time,price,size,fee\n2024-01-02T00:00:00.000001Z,1,1,1\n": "--truncate-time",
	} {
		d.put("more.csv", text)
		d.run("encode more.csv -o t.ticktable --append", 2, want)
	}
	if d.get("t.ticktable") != before {
		t.Error("the table has changed")
	}
}

func TestTimesWithoutAUnitAreJudgedByTheirSize(t *testing.T) {
	d := newTickDir(t)
	d.put("us.csv", "timestamp,n\n1704067200000000,1\n1704153600000000,2\n")
	d.put("ms.csv", "timestamp,n\n1704240000000,3\n")
	d.put("small.csv", "timestamp,n\n5,1\n6,2\n")
	d.run("encode us.csv -o us.ticktable", 0)
	d.prints("decode us.ticktable --from 2024-01-02", "timestamp,n\n1704153600000000,2\n")
	d.run("encode ms.csv -o us.ticktable --append", 2, "look like microseconds")
	d.run("encode small.csv -o small.ticktable", 0)
	d.prints("decode small.ticktable --from 6", "timestamp,n\n6,2\n")
	d.run("decode small.ticktable --from 2024-01-02", 2, "--time-unit")
}

func TestAnInterruptedAppendToATableIsRepeatedOnce(t *testing.T) {
	d := newTableDir(t)
	end := len(d.get("t.ticktable")) - len("TEND")
	d.run("encode tuesday.csv -o t.ticktable --append --block 1", 0)
	whole := d.get("t.ticktable")
	for _, left := range []string{
		whole[:end], whole[:end+50], whole[:strings.LastIndex(whole, "TBLK")], whole[:len(whole)-4], whole[:len(whole)-1],
		whole[:end] + "\xffnew", whole[:end] + "\xffnew" + whole[end+4:], whole,
	} {
		if d.put("t.ticktable", left); left != whole {
			d.run("decode t.ticktable -o out.csv", 1, "--salvage")
			d.run("check t.ticktable", 1)
			d.run("encode tuesday.csv -o t.ticktable --append", 1, "--drop-torn")
			if saved := d.run("decode t.ticktable --salvage", 0, "lost").stdout; !strings.HasPrefix(saved, tradesHeader+monday) {
				t.Errorf("of %d bytes, salvage gives %q", len(left), saved)
			}
		}
		d.run("encode tuesday.csv -o t.ticktable --append --block 1 --drop-torn", 0)
		if d.get("t.ticktable") != whole {
			t.Errorf("after %d bytes, the repeated append gives another file", len(left))
		}
	}
	d.put("t.ticktable", whole[:9]+"X"+whole[10:])
	d.run("decode t.ticktable --columns price", 1, "the file header is damaged")
	d.run("encode tuesday.csv -o t.ticktable --append --drop-torn", 1, "the file header is damaged")
}

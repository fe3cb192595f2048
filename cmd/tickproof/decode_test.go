package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tickproof/tickproof/internal/appending"
)

const quotesHeader = "time_msc,bid,ask\n"

var quoteRows = strings.SplitAfter(strings.TrimPrefix(threeQuotes, quotesHeader), "\n")

func TestDecodeARange(t *testing.T) {
	d := newTickDir(t)
	d.run("encode in.csv -o a.tkz", 0)
	for flags, rows := range map[string]string{
		"--from 1700000060000":                                    quoteRows[1] + quoteRows[2],
		"--to 1700000060 --time-unit s":                           quoteRows[0] + quoteRows[1],
		"--from 2023-11-14 --to 2023-11-14":                       quoteRows[0] + quoteRows[1],
		"--from 2023-11-14T23:14:20+01:00 --to 2023-11-15T00:00Z": quoteRows[1],
		"--from 2030-01-01":                                       "",
	} {
		d.prints("decode a.tkz "+flags, quotesHeader+rows)
	}
	if got := tickproofWithInput(t, d.get("a.tkz"), "decode", "-", "--from", "2023-11-15").expect(t, 0).stdout; got != quotesHeader+quoteRows[2] {
		t.Error("from a pipe:", got)
	}
	d.run("decode a.tkz --from 1700000060", 2, "--time-unit")
	d.run("decode a.tkz --from 2 --to 1", 2, "later")
	d.run("decode a.tkz --from 2 --format gorilla-xor", 2, "no archive")
}

func TestDecodePointsOutSlips(t *testing.T) {
	d := newTickDir(t)
	d.run("encode in.csv -o a.tkz", 0)
	d.run("decode a.tkz --format tickpack-csv", 1, "begins like tkz")
	d.run("decode a.tkz -o a.csv.gz", 0, "plain CSV")
	d.run("decode a.tkz out.csv", 2, "one input", "-o OUT")
}

func TestAppend(t *testing.T) {
	d := newTickDir(t)
	d.run("encode in.csv -o a.tkz --append --symbol EURUSD", 0)
	d.run("encode in.csv -o a.tkz --append", 0, "appended", "3 rows")
	before := d.get("a.tkz")
	d.prints("decode a.tkz", threeQuotes+strings.Join(quoteRows, ""))

	d.put("bad.csv", threeQuotes+strings.Repeat(quoteRows[0], 70000)+"x,y,z\n")
	d.run("encode bad.csv -o a.tkz --append", 2, "line 70005")
	d.run("encode in.csv -o a.tkz --append --symbol GBPUSD", 2, "EURUSD")
	d.run("encode in.csv -o a.tkz --append --force", 2, "one of them")
	d.run("encode in.csv -o bad.csv --format tkz --append --drop-torn", 1, "nothing was appended")
	d.run("encode in.csv -o - --format tkz --append", 2, "regular file")
	d.interrupt("encode - -o a.tkz --append")
	if d.holdsOnly("a.tkz bad.csv in.csv"); d.get("a.tkz") != before {
		t.Error("a failed append changed the archive")
	}
}

func TestSymbolIsKeptWhole(t *testing.T) {
	d := newTickDir(t)
	const symbol = "Öl 100%+ Dez"
	tickproof(t, "encode", "in.csv", "-o", "a.tkz", "--symbol", symbol).expect(t, 0)
	tickproof(t, "encode", "in.csv", "-o", "a.tkz", "--symbol", symbol, "--append").expect(t, 0)
	if !strings.HasPrefix(d.get("a.tkz")[8:], symbol+"\x00") {
		t.Errorf("%q", d.get("a.tkz")[:40])
	}
	d.run("encode in.csv -o b.tkz --symbol "+strings.Repeat("x", 33), 2, "32 bytes")
}

func TestAppendsAtOnceTakeTurns(t *testing.T) {
	d := newTickDir(t)
	var all sync.WaitGroup
	outcomes := make([]outcome, 6)
	for i := range outcomes {
		all.Go(func() {
			outcomes[i] = tickproofWithInput(t, fmt.Sprintf("%s%d,1,2\n", quotesHeader, 100+i), "encode", "-", "-o", "a.tkz", "--append")
		})
	}
	all.Wait()
	for i, o := range outcomes {
		o.expect(t, 0)
		d.run("decode a.tkz", 0, fmt.Sprintf("\n%d,1,2\n", 100+i))
	}
	d.holdsOnly("a.tkz in.csv")
}

func TestTornAndDamagedArchives(t *testing.T) {
	d := newTickDir(t)
	d.put("one.csv", quotesHeader+"5,1,2\n")
	d.run("encode in.csv -o a.tkz", 0)
	first := len(d.get("a.tkz"))
	d.run("encode one.csv -o a.tkz --append", 0)
	whole := d.get("a.tkz")

	for _, size := range []int{first + 1, first + 88, len(whole) - 1} {
		d.put("a.tkz", whole[:size])
		d.run("decode a.tkz -o out.csv", 1, fmt.Sprint("byte ", first), "--salvage")
		d.run("decode a.tkz -o out.csv --from 1700000000000", 1)
		if got := d.run("decode a.tkz --salvage", 0, "lost").stdout; got != threeQuotes {
			t.Error("salvaged", got)
		}
		d.run("encode one.csv -o a.tkz --append", 1, fmt.Sprint("byte ", first), "--drop-torn")
		if d.get("a.tkz") != whole[:size] {
			t.Error("a refused append changed the archive")
		}
		d.run("encode one.csv -o a.tkz --append --drop-torn", 0, "removed a torn chunk")
		if d.get("a.tkz") != whole {
			t.Error("the torn chunk was buried")
		}
	}

	damaged := []byte(whole)
	damaged[64+88] ^= 0x10
	d.put("a.tkz", string(damaged))
	d.run("decode a.tkz -o out.csv", 1, "--salvage")
	if got := d.run("decode a.tkz --salvage", 0, "byte 64").stdout; got != quotesHeader+"5,1,2\n" {
		t.Error("salvaged", got)
	}
	d.run("decode in.csv --format tkz --salvage -o out.csv", 1)
	d.holdsOnly("a.tkz in.csv one.csv")
}

// Every state that a killed append can leave, also in 0.1.0, which wrote no mark.
func TestRepeatingAKilledAppendGivesEachTickOnce(t *testing.T) {
	d := newTickDir(t)
	const appendMore = "encode more.csv -o a.tkz --append --chunk 1"
	d.put("more.csv", quotesHeader+"5,1,2\n6,1,2\n7,1,2\n")
	d.run("encode in.csv -o a.tkz", 0)
	before := len(d.get("a.tkz"))
	d.run(appendMore, 0)
	whole := d.get("a.tkz")
	marked := whole[:before] + appending.Mark + whole[before+len(appending.Mark):]
	chunk := (len(whole) - before) / 3
	for _, added := range []int{0, 2, chunk, chunk + 50, 2 * chunk, 3*chunk - 1, 3 * chunk} {
		for _, left := range []string{whole[:before+added], marked[:before+added]} {
			d.put("a.tkz", left)
			d.put(".tickproof-AAAAAAAAAAAA.tmp", whole)
			if !strings.HasPrefix(whole, left) {
				d.run("decode a.tkz", 1, "has not finished")
				d.run(appendMore, 1, "again with --drop-torn")
			}
			d.run(appendMore+" --drop-torn", 0)
			if d.holdsOnly("a.tkz in.csv more.csv"); d.get("a.tkz") != whole {
				t.Fatalf("after %d bytes, the archive is %x", added, d.get("a.tkz"))
			}
		}
	}
}

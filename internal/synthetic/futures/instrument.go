package futures

import (
	"bytes"
	"strconv"
)

// product is a family of contracts. Its prices are made up, in units of the
// last decimal place.
type product struct {
	root     string
	price    int // of the front month
	tick     int
	carry    int // ticks from one month to the next
	decimals int
}

var products = []product{
	{"ES", 268150, 25, 9, 2}, {"GE", 98215, 5, -14, 3}, {"CL", 5847, 1, -11, 2}, {"6A", 9051, 1, -6, 2},
	{"NQ", 648275, 25, 60, 2}, {"GC", 12654, 1, 45, 1}, {"NG", 2714, 1, 18, 3}, {"ZC", 34850, 25, 33, 2},
	{"6E", 119245, 5, 140, 5}, {"SI", 16235, 5, 19, 3}, {"YM", 24760, 1, 12, 0}, {"HG", 31480, 5, 31, 4},
}

// instrument is a symbol with its own random walk.
type instrument struct {
	product
	symbol string
	offset int // ticks from the starting price
	band   int
}

// month names the nth quarterly expiry: H8, M8, U8, Z8, H9 and so on.
func month(n int) string { return "HMUZ"[n%4:n%4+1] + strconv.Itoa((8+n/4)%10) }

// listInstruments goes out month by month. Each brings its outrights, the
// calendar spreads that end in it, and perhaps butterflies.
func listInstruments(p Preset) []instrument {
	var list []instrument
	add := func(from product, symbol string, price, band int) {
		from.price = price
		list = append(list, instrument{product: from, symbol: symbol, band: band})
	}
	traded := products[:p.products]
	for far := 0; len(list) < p.symbols; far++ {
		for _, t := range traded {
			add(t, t.root+month(far), t.price+far*t.carry*t.tick, p.band)
		}
		for near := far - 1; near >= max(far-2, 0); near-- {
			for _, t := range traded {
				add(t, t.root+month(near)+"-"+t.root+month(far), (near-far)*t.carry*t.tick, p.band/4)
			}
		}
		if p.butterflies && far >= 2 {
			for _, t := range traded {
				add(t, t.root+":BF "+month(far-2)+"-"+month(far-1)+"-"+month(far), 0, p.band/8)
			}
		}
	}
	return list[:p.symbols]
}

func (in *instrument) appendPrice(text []byte, trim bool) []byte {
	units := in.price + in.offset*in.tick
	if units < 0 {
		text, units = append(text, '-'), -units
	}
	one := 1
	for range in.decimals {
		one *= 10
	}
	text = strconv.AppendInt(text, int64(units/one), 10)
	point := len(text)
	text = strconv.AppendInt(text, int64(one+units%one), 10)
	text[point] = '.' // in place of the 1 that kept the leading zeros
	if trim {
		text = bytes.TrimRight(text, "0")
	}
	return bytes.TrimSuffix(text, []byte("."))
}

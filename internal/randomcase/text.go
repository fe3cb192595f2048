package randomcase

import (
	"math"
	"slices"
	"strconv"
)

var (
	symbols    = []string{"ESZ8", "GEZ8", "GE:BF Z8-H9-M9", "ZNH9", "", "\u00e9", `"CL"`, "a\rb"}
	conditions = []string{"F,B,0", "F,A,0", "F,T,@", "F,b,0", "F,a,", ",,"}
	oddNumbers = []string{"007", "-1", "1.50", "+5", "", " 1", "1e3", "-0", "9223372036854775807", "9223372036854775808", "18446744073709551616"}
	oddLines   = []string{"", "symbol,exchange,side,condition,sendtime,recvtime,price,size", ",,,,,,,", "a,b,c,d,1,2,3", "a,b,c,d,1,2,3,4,5", "\ufeff", "\x00\xff", "\r"}
)

// text gives lines of futures ticks. Each field draws from a pool whose size is
// at or next to a power of two, where a dictionary's width changes.
func (g *Generator) text(lines int) []byte {
	if g.oneIn(32) {
		text := make([]byte, lines)
		for i := range text {
			text[i] = pick(g.random, byte(g.Word()), '\n', '\r', ',', '0')
		}
		return text
	}
	lines = min(lines, 300)
	pool := func() int { return max(1, 1<<g.Below(pick(g.random, 3, 9))+g.between(-1, 1)) }
	symbolPool, conditionPool := g.between(1, len(symbols)), g.between(1, len(conditions))
	sendPool, receivePool, pricePool, sizePool := pool(), pool(), pool(), pool()
	send := pick(g.random, 0, 1000, 79200000, 1<<32, math.MaxInt64-100, int64(g.bits(63)))
	lineEnd, oddOneIn := pick(g.random, "\r\n", "\r\n", "\n"), pick(g.random, 4, 30, math.MaxInt32)

	var text []byte
	number := func(n int64, suffix string) {
		if g.oneIn(oddOneIn) && g.oneIn(4) {
			text = append(text, pick(g.random, oddNumbers...)...)
		} else {
			text = strconv.AppendInt(text, n, 10)
		}
		text = append(text, suffix...)
	}
	for range lines {
		end := lineEnd
		if g.oneIn(oddOneIn) {
			if end = pick(g.random, "\r\n", "\n", "\r\r\n"); g.oneIn(2) {
				text = append(append(text, pick(g.random, oddLines...)...), end...)
				continue
			}
		}
		if send += int64(g.Below(sendPool)); g.oneIn(16) {
			send += g.nearPower(pick(g.random, 1, 8, 31, 32, 62))
		}
		send &= math.MaxInt64
		text = append(text, symbols[g.Below(symbolPool)]+","+conditions[g.Below(conditionPool)]+","...)
		number(send, ",")
		number((send+int64(g.Below(receivePool))-1)&math.MaxInt64, ",")
		price := g.Below(pricePool)
		number(int64(price/2-13), []string{",", ".5,"}[price%2])
		number(int64(g.Below(sizePool)), end)
	}
	if len(text) > 0 && g.oneIn(3) {
		text = text[:max(0, len(text)-pick(g.random, len(lineEnd), 1, g.between(1, 20)))]
	}
	return slices.Clip(text)
}

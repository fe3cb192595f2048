package tkzmodel_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/tickproof/tickproof/internal/tkzmodel"
	"github.com/tickproof/tickproof/internal/tkzsample"
	"github.com/tickproof/tickproof/internal/words"
)

// way is one combination of table and arithmetic. A payload that expects few
// ticks takes the sparse table.
type way struct {
	expected int
	portable bool
}

var ways = []way{{1 << 20, true}, {1 << 20, false}, {1, true}, {1, false}}

func (w way) encode(g tkzmodel.Grid, ticks []tkzmodel.Tick) []byte {
	p := tkzmodel.Get()
	defer p.Release()
	if p.StartEncoding(nil, g, w.expected); w.portable {
		p.Portable()
	}
	for _, t := range ticks {
		p.Encode(t, tkzmodel.Detours{})
	}
	return p.Flush()
}

func (w way) decode(g tkzmodel.Grid, payload []byte, count int) (ticks []tkzmodel.Tick, fault tkzmodel.Fault, unread int) {
	p := tkzmodel.Get()
	defer p.Release()
	if p.StartDecoding(payload, g, w.expected); w.portable {
		p.Portable()
	}
	for range count {
		t, fault := p.Decode()
		if fault != tkzmodel.NoFault {
			return ticks, fault, p.Unread()
		}
		ticks = append(ticks, t)
	}
	return ticks, tkzmodel.NoFault, p.Unread()
}

// gridOf gives a grid that any ticks lie on.
func gridOf(shape uint16) tkzmodel.Grid {
	return tkzmodel.Grid{
		TableBits: 16 + int(shape&1), Modulus: 1 + int(shape>>1&15), Digits: int(shape>>5) % 13, Escapes: true, TimeStep: 1, PriceStep: 1,
	}
}

func checkTicks(t *testing.T, g tkzmodel.Grid, ticks []tkzmodel.Tick) {
	want := ways[0].encode(g, ticks)
	for _, w := range ways {
		if !bytes.Equal(w.encode(g, ticks), want) {
			t.Fatalf("%+v writes other bytes", w)
		}
		if got, fault, unread := w.decode(g, want, len(ticks)); fault != tkzmodel.NoFault || unread != 0 || !bytes.Equal(words.Wire(got), words.Wire(ticks)) {
			t.Fatalf("%+v reads %d of %d ticks, with fault %d and %d bytes unread", w, len(got), len(ticks), fault, unread)
		}
	}
}

func TestAVX2AndPortableGiveTheSameBytes(t *testing.T) {
	for _, part := range tkzsample.Parts() {
		g := gridOf(9 << 1) // the weights reach their limits on a sub-grid of 10
		for _, regular := tkzmodel.Units(part.Ticks[0].Bid, 0); !regular; _, regular = tkzmodel.Units(part.Ticks[0].Bid, g.Digits) {
			g.Digits++
		}
		checkTicks(t, g, part.Ticks)
	}
	checkTicks(t, gridOf(5<<5), tkzsample.Market(1, 3000))
}

// Only the largest tables take a block's number from the lower half of a hash.
func TestTwinsAgreeOnTheLargestDenseTable(t *testing.T) {
	if testing.Short() {
		t.Skip("fills a large table")
	}
	noise := make([]byte, 24*1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	g := gridOf(0)
	g.TableBits = tkzmodel.MaxDenseBits
	checkTicks(t, g, words.Rows[tkzmodel.Tick](bytes.Repeat(noise, 2)))
}

// FuzzTwins takes data both as ticks and as a payload.
func FuzzTwins(f *testing.F) {
	f.Add(words.Wire(tkzsample.Market(1, 40)), uint16(5<<5))
	f.Add(words.Wire(tkzsample.SubGrid(1, 40)), uint16(3<<5|9<<1))
	f.Add(ways[0].encode(gridOf(5<<5), tkzsample.Market(2, 300)), uint16(5<<5))
	random := rand.NewChaCha8([32]byte{})
	for shape := range uint16(32) {
		noise := make([]byte, 8*shape)
		_, _ = random.Read(noise) // it never fails
		f.Add(noise, shape)
	}
	f.Fuzz(func(t *testing.T, data []byte, shape uint16) {
		const most = 2000
		g := gridOf(shape)
		checkTicks(t, g, words.Rows[tkzmodel.Tick](data[:min(len(data), 24*most/10)]))
		want, wantFault, wantUnread := ways[0].decode(g, data, most)
		for _, w := range ways[1:] {
			if got, fault, unread := w.decode(g, data, most); fault != wantFault || unread != wantUnread || !bytes.Equal(words.Wire(got), words.Wire(want)) {
				t.Fatalf("%+v reads the payload differently", w)
			}
		}
	})
}

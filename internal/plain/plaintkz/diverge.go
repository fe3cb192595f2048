package plaintkz

import (
	"bytes"
	"fmt"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// Diverge finds the first chunk in which got differs from the valid archive
// want. If the payloads differ there although they were coded from the same
// header fields, it returns the first decision that they take differently.
func Diverge(want, got []byte) *plain.Divergence {
	ours, _ := headers(want)
	theirs, _ := headers(got)
	row := 0
	for i := range min(len(ours), len(theirs)) {
		a, b := &ours[i], &theirs[i]
		if a.Grid != b.Grid || a.count != b.count || a.model != ourModel || b.model != ourModel {
			return nil
		}
		if !bytes.Equal(a.payloadIn(want), b.payloadIn(got)) {
			d := firstDifferentDecision(a, a.payloadIn(want), b.payloadIn(got))
			d.Row += row
			d.Offset = a.bit/8 + chunkHeaderSize
			for end := d.Offset + int64(min(a.size, b.size)) - 1; d.Offset < end && want[d.Offset] == got[d.Offset]; {
				d.Offset++
			}
			return d
		}
		if *a != *b {
			return nil
		}
		row += int(a.count)
	}
	return nil
}

func firstDifferentDecision(h *header, want, got []byte) *plain.Divergence {
	var decoders [2]*tkzmodel.Payload
	var decisions [2][]tkzmodel.Decision
	for i, payload := range [][]byte{want, got} {
		decoders[i] = tkzmodel.Get()
		defer decoders[i].Release()
		decoders[i].StartDecoding(payload, h.Grid, int(h.count))
		decoders[i].Observe(func(d *tkzmodel.Decision) { decisions[i] = append(decisions[i], *d) })
	}
	for row := range int(h.count) {
		faulty := false
		for i, decoder := range decoders {
			decisions[i] = decisions[i][:0]
			_, fault := decoder.Decode()
			faulty = faulty || fault != tkzmodel.NoFault
		}
		// Equal bits lead to equal decisions, so neither list ends before they differ.
		for i, d := range decisions[0] {
			if d.Bit != decisions[1][i].Bit {
				return &plain.Divergence{Row: row, Field: d.Field.String(), Rule: d.Field.Rule(), Detail: fmt.Sprintf(
					"decision %d of the tick (class %d, node %d, p %d/4096) reads as %d, not %d; "+
						"the port's first wrong probability or bit is this one or an earlier one",
					i, d.Class, d.Node, d.P, 1-d.Bit, d.Bit)}
			}
		}
		if faulty {
			return &plain.Divergence{Row: row, Field: "payload", Rule: "TKZ-CODER",
				Detail: "the payload ends before this tick does"}
		}
	}
	return &plain.Divergence{Row: int(max(h.count-1, 0)), Field: "flush", Rule: "TKZ-PAYLOAD-CHOICE",
		Detail: "every decision reads as it should and only the end differs: " +
			"the flush is not the four bytes of low, or one of the last probabilities is wrong"}
}

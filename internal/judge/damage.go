package judge

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"iter"
	"math/rand/v2"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

const (
	// Every byte this near an end of the stream is cut at and damaged: headers
	// and trailers live there.
	nearEnd = 48
	// So many places are tried between them.
	inBetween = 32
	// Every fill is written at each of so many first bytes; further on, only the first fill.
	headerBytes = 16
)

// fills make a count, a length or a width as large as it can be, in 32 bits, in
// 64 and as a varint, or else zero.
var fills = [][]byte{
	bytes.Repeat([]byte{0xff}, 4),
	bytes.Repeat([]byte{0xff}, 8),
	append(bytes.Repeat([]byte{0xff}, 9), 1),
	{0},
	{0, 0, 0, 0},
}

// damageWorthy picks, for a port of a variant, a lasting few of the short cases
// whose streams are cut and damaged in place of the corpus's invalid ones.
func damageWorthy(c *vectors.Case) bool {
	return len(c.Values) > 0 && len(c.Values) <= 2048 && crc32.ChecksumIEEE([]byte(c.Name))%12 == 0
}

func (t *trial) checkDamaged(check vectors.Check, r Result) Result {
	if whole := t.checkEncode(); whole.Status == Skip {
		return r.skip(whole.Cause, whole.Message)
	} else if whole.Status == Fail || t.stream().Status != port.OK {
		return r.skip(Unasked, "not judged: the whole stream does not round-trip")
	}
	stream := t.stream().Payload
	copies, cutting := damagedCopies(stream), check == vectors.CheckCut
	if cutting {
		copies = cutCopies(stream)
	}
	judged := false
	for damaged, how := range copies {
		outcome := t.values(damaged, "")
		if unanswered(outcome) {
			return r.notJudged(outcome)
		}
		if judged = true; t.tolerable(outcome, damaged, cutting) {
			continue
		}
		evidence := t.streamEvidence(damaged)
		subject := "its own stream " + how
		if outcome.Status != port.OK {
			evidence.Rows = excerptRows(t.Format.Kind, t.c.Values, noRow)
			cause, message := noResult(codec.Decode, outcome, subject)
			return r.suspect(cause, message, nil, evidence)
		}
		kind := t.Format.Kind
		row := firstWrongRow(kind, t.c.Values, outcome.Payload)
		evidence.Rows, evidence.GotRows = excerptRows(kind, t.c.Values, row), excerptRows(kind, outcome.Payload, row)
		if !cutting {
			r.Rules = []string{ruleDamageDetected}
		}
		return r.suspect(Accepted, "the decoder accepted "+subject+"; it "+describeRows(kind, t.c.Values, outcome.Payload), nil, evidence)
	}
	if !judged {
		return r.skip(Unasked, "not judged: the port's stream is empty")
	}
	return r
}

func (t *trial) tolerable(outcome port.Outcome, damaged []byte, cut bool) bool {
	switch {
	case outcome.Status != port.OK:
		return outcome.Status == port.Reject
	case bytes.Equal(outcome.Payload, t.c.Values):
		return true
	case !cut:
		return t.Variant == "" // only of a variant do we know that it has a checksum
	}
	stillValid := t.Format.KnownBytes() && t.read(damaged, t.c.Params).Err == nil
	return (stillValid || t.Limits.PrefixCuts) && t.isPrefix(outcome.Payload, t.c.Values)
}

// places yields offsets into a stream of the given length.
func places(length int) iter.Seq[int] {
	return func(yield func(int) bool) {
		stride := max(1, (length-2*nearEnd)/inBetween)
		for at := range length {
			if (at < nearEnd || at >= length-nearEnd || at%stride == 0) && !yield(at) {
				return
			}
		}
	}
}

func cutCopies(stream []byte) iter.Seq2[[]byte, string] {
	return func(yield func([]byte, string) bool) {
		for lost := range places(len(stream)) {
			kept := len(stream) - 1 - lost
			if !yield(stream[:kept], fmt.Sprintf("cut to %d of %d bytes", kept, len(stream))) {
				return
			}
		}
	}
}

// damagedCopies depend on the stream alone, so that a rerun makes the same ones.
func damagedCopies(stream []byte) iter.Seq2[[]byte, string] {
	return func(yield func([]byte, string) bool) {
		random := rand.NewPCG(uint64(len(stream)), 0)
		for at := range places(len(stream)) {
			flipped, bit := bytes.Clone(stream), int(random.Uint64()%8)
			flipped[at] ^= 0x80 >> bit
			if !yield(flipped, fmt.Sprintf("with bit %d flipped", at*8+bit)) {
				return
			}
			for i, fill := range fills {
				if at >= headerBytes && (i > 0 || at%4 != 0) {
					break
				}
				filled := bytes.Clone(stream)
				length := copy(filled[at:], fill)
				if !yield(filled, fmt.Sprintf("with %x written at byte %d", fill[:length], at)) {
					return
				}
			}
		}
	}
}

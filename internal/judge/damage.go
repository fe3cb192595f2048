package judge

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

const (
	// nearEnd is how many bytes at each end of a stream are all tried, since headers and trailers are there.
	nearEnd = 48
	// inBetween is how many places are tried between the two ends.
	inBetween = 32
	// headerBytes is how many of the first bytes get every fill. Later ones get only the first fill.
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

func init() {
	both := Ops(codec.Encode, codec.Decode)
	register(&Check{
		Name: vectors.CheckCut, Level: spec.Hardened, Needs: both, Tests: codec.Decode, Rule: ruleCut,
		Applies: (*Subject).damagesOwnStream,
		Judge:   func(t *Trial, r Result) Result { return t.checkCopies(r, cutCopies, true) },
	}, &Check{
		Name: vectors.CheckDamage, Level: spec.Hardened, Needs: both, Tests: codec.Decode, Rule: ruleDamage,
		Applies: (*Subject).damagesOwnStream,
		Judge:   func(t *Trial, r Result) Result { return t.checkCopies(r, damagedCopies, false) },
	})
}

// damagesOwnStream reports whether the port's stream for a case is cut and damaged.
// A port of a variant cannot be given our invalid streams, so for it one short case
// in twelve stands in for them. A hash of the name chooses the same ones in every run.
func (s *Subject) damagesOwnStream(c *vectors.Case) bool {
	standsIn := s.variant != nil && c.Kind == vectors.Canonical && !c.Recorded
	short := len(c.Values) > 0 && len(c.Values) <= 2048
	return c.Damage || standsIn && short && crc32.ChecksumIEEE([]byte(c.Name))%12 == 0
}

// checkCopies gives the decoder cut or damaged copies of the port's own stream.
func (t *Trial) checkCopies(r Result, copies func([]byte) iter.Seq2[[]byte, string], cutting bool) Result {
	if whole := t.Lossless(); whole.Status == Skip {
		return r.skip(whole.Cause, whole.Message)
	} else if whole.Status == Fail || t.Encode().Status != port.OK {
		return r.skip(Unasked, "not judged: the whole stream does not round-trip")
	}
	judged := false
	for damaged, how := range copies(t.Encode().Payload) {
		outcome := t.Decode(damaged, "")
		if unanswered(outcome) {
			return r.notJudged(outcome)
		}
		if judged = true; t.tolerable(outcome, damaged, cutting) {
			continue
		}
		evidence := t.streamEvidence(damaged)
		subject := "its own stream " + how
		if outcome.Status != port.OK {
			evidence.Rows = excerptRows(t.Format.Schema, t.c.Values, noRow)
			cause, message := noResult(codec.Decode, outcome, subject)
			return r.answered(outcome).fail(cause, message, r.ownRule(), evidence)
		}
		schema := t.Format.Schema
		row := firstWrongRow(schema, t.c.Values, outcome.Payload)
		evidence.Rows, evidence.GotRows = excerptRows(schema, t.c.Values, row), excerptRows(schema, outcome.Payload, row)
		if !cutting {
			r.Rules = []string{ruleDamageDetected}
		}
		return r.fail(Accepted, "the decoder accepted "+subject+"; it "+describeRows(schema, t.c.Values, outcome.Payload), r.ownRule(), evidence)
	}
	if !judged {
		return r.skip(Unasked, "not judged: the port's stream is empty")
	}
	return r
}

// tolerable reports whether an answer to a cut or damaged stream is allowed.
func (t *Trial) tolerable(outcome port.Outcome, damaged []byte, cut bool) bool {
	switch {
	case outcome.Status != port.OK:
		return outcome.Status == port.Reject
	case bytes.Equal(outcome.Payload, t.c.Values):
		return true
	case !cut:
		return t.variant == nil || !t.variant.Checksummed // without a checksum, damage can give another valid stream
	}
	stillValid := t.Format.KnownBytes() && t.read(damaged, t.c.Params).Err == nil
	return (stillValid || t.Limits.PrefixCuts) && t.isPrefix(outcome.Payload, t.c.Values)
}

// places yields the offsets at which to cut or damage a stream of the given length.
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
		for damaged, how := range wholesaleCopies(stream) {
			if !bytes.Equal(damaged, stream) && !yield(damaged, how) {
				return
			}
		}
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

// wholesaleCopies are damaged as disks and buffers damage them, and in the ways that take a
// count in a header just past the truth.
func wholesaleCopies(stream []byte) iter.Seq2[[]byte, string] {
	return func(yield func([]byte, string) bool) {
		going := len(stream) > 0
		add := func(damaged []byte, how string, args ...any) {
			going = going && yield(damaged, fmt.Sprintf(how, args...))
		}
		for _, fill := range []byte{0, 0xff, 0x80} {
			for _, kept := range slices.Compact([]int{0, 1, 2, 4, 8, max(8, len(stream)/2)}) {
				if kept < len(stream) {
					rest := bytes.Repeat([]byte{fill}, len(stream)-kept)
					add(slices.Concat(stream[:kept], rest), "with every byte from byte %d on set to %02x", kept, fill)
				}
			}
			add(slices.Concat(stream, bytes.Repeat([]byte{fill}, 9)), "with nine bytes of %02x after it", fill)
		}
		half := len(stream) / 2
		add(slices.Concat(make([]byte, half), stream[half:]), "with its first %d bytes set to 00", half)
		for _, at := range slices.Compact([]int{0, half}) {
			if at < len(stream) {
				add(slices.Concat(stream[:at], stream[at+1:]), "without byte %d", at)
				add(slices.Concat(stream[:at+1], stream[at:]), "with byte %d twice", at)
			}
		}
		for at := range min(len(stream), headerBytes/2) {
			for _, change := range []int{1, -1} {
				changed := bytes.Clone(stream)
				changed[at] += byte(change)
				add(changed, "with byte %d changed by %+d", at, change)
			}
		}
	}
}

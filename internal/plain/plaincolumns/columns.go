// Package plaincolumns holds the plain readers and writers of the three tickpack columns.
// They follow the documents in spec/ and share no code with the tuned codecs.
// Values are in wire form.
package plaincolumns

// The names of the writers' choices. Option 0 is always the canonical one, given
// the choices before it.
const (
	// ChoiceVarintLength spells a varint with that many needless bytes.
	ChoiceVarintLength = "varint-length"
	// ChoicePadding is the value of the padding bits.
	ChoicePadding = "padding"
	// ChoiceBucket counts through the buckets that hold a delta of delta,
	// narrowest first.
	ChoiceBucket = "bucket"

	// ChoiceXORForm counts through those of these forms that hold the XOR: `0`,
	// `10`, `11`, and Prometheus's `10` before any window.
	ChoiceXORForm = "xor-form"
	// ChoiceWindowLead widens a new window at the top by that many bits.
	ChoiceWindowLead = "window-lead"
	// ChoiceWindowTrail widens a new window at the bottom by that many bits.
	ChoiceWindowTrail = "window-trail"

	// ChoiceBlockPath, at 1, swaps the grid block and the XOR block. It is
	// asked only where some scale is exact.
	ChoiceBlockPath = "block-path"
	// ChoiceScale counts through the exact scales, smallest first.
	ChoiceScale = "scale"
	// ChoiceTick counts through the canonical tick; 1 and other divisors of it;
	// and last its negative modulo 2^64. Where no price moves, the options are
	// 1, 0, 25, 2^63 and 2^64-1.
	ChoiceTick = "tick"
	// ChoiceMode counts through the cheapest mode and then the others in order.
	ChoiceMode = "mode"
	// ChoiceMinimum lowers the minimum step by 0, 1, 1000, 2^32, 2^63 or 2^64-1,
	// modulo 2^64. Option 6, where the mode allows it, leaves zero steps out of
	// the minimum and the width.
	ChoiceMinimum = "minimum"
	// ChoiceSizedWidth gives a sized field that many needless bits.
	ChoiceSizedWidth = "sized-width"
	// ChoiceStepWidth gives the steps that many needless bits.
	ChoiceStepWidth = "step-width"
	// ChoiceRunWidth gives the runs that many needless bits.
	ChoiceRunWidth = "run-width"
	// ChoiceZeroStep, at 1, writes a zero step as a move.
	ChoiceZeroStep = "zero-step"

	// ChoiceSizeMinimum lowers the minimum of a block of sizes by 0, 1, 1000,
	// 2^32, 2^63 or 2^64-1, modulo 2^64.
	ChoiceSizeMinimum = "size-minimum"
)

// lowerings are the amounts of ChoiceMinimum and ChoiceSizeMinimum.
var lowerings = [...]uint64{0, 1, 1000, 1 << 32, 1 << 63, 1<<64 - 1}

// DefaultBlock is the block size of an encoder that is given none.
const DefaultBlock = 1024

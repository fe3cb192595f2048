package limits

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
)

// dimension is one way in which an input can be extreme. A size says how far it goes.
type dimension struct {
	// name is a part of the ids of cases, and topic says to people what is measured.
	name, topic string
	// Sizes run from least, which every port is taken to keep, to most.
	least, most uint64
	// inputs returns unlike inputs of one size. The port takes the size if it keeps any
	// of them, since the others may be past another of its limits.
	inputs func(size uint64) []Input
	// everyInput turns that round: the port takes a size only if it keeps all of its inputs.
	everyInput bool
	// claim returns the KEY=VALUE that admits a size and none larger.
	claim func(size uint64) string
	// beyond names the inputs of a size and all larger, as in "times from 2^31".
	beyond func(size uint64) string
	// rule returns the rule that a port breaks if it stops short of a size.
	rule func(size uint64) string
	// costly inputs grow with their size.
	costly bool
}

func always(text string) func(uint64) string { return func(uint64) string { return text } }

func claimOf(key string) func(uint64) string {
	return func(size uint64) string { return fmt.Sprint(key, "=", size) }
}

func phrase(format string) func(uint64) string {
	return func(size uint64) string { return fmt.Sprintf(format, spell(size)) }
}

// spell writes a number as a power of two if it is one, or next to one.
func spell(n uint64) string {
	for offset, suffix := range []string{" + 1", "", " - 1"} {
		if near := n + uint64(offset) - 1; n > 1<<12 && near&(near-1) == 0 {
			return fmt.Sprint("2^", bits.TrailingZeros64(near), suffix)
		}
	}
	return strconv.FormatUint(n, 10)
}

func spellSigned(n int64) string {
	if n >= 0 {
		return spell(uint64(n))
	}
	return "-" + strings.NewReplacer("+", "-", "-", "+").Replace(spell(uint64(-n)))
}

func stepRule(size uint64) string {
	if size >= math.MaxInt32 {
		return "ANY-WIDE-STEP"
	}
	return "ANY-STEP"
}

// either is a dimension of two sizes: ordinary inputs, and the odd ones.
func (m *maker) either(name, topic, claim, rule string, odd func() []Input) dimension {
	return dimension{
		name: name, topic: topic, most: 1, claim: always(claim), beyond: always(topic), rule: always(rule),
		inputs: func(size uint64) []Input {
			if size == 0 {
				return m.counted(m.rows)
			}
			return odd()
		},
	}
}

// dimensions returns those of the format, in an order in which each can be searched inside the limits found before it.
func (m *maker) dimensions(mostRows int) (all []dimension) {
	schema := m.format.Schema
	if schema.IsText() {
		all = append(all, m.looseText())
	}
	all = append(all, m.fewRows())
	if schema.Has(codec.RoleTime) {
		all = append(all, m.goingBack(), m.repeating(), m.lateTimes(), m.earlyTimes())
	}
	for i, column := range schema.Columns() {
		if !column.IsFloat() && i != schema.Find(codec.RoleTime) && column.Type.Bits > 0 {
			all = append(all, m.integers(column, "max"), m.integers(column, "min"))
		}
	}
	all = append(all, m.manyRows("many-rows", m.rows, min(mostRows, maxRampRows+1)))
	if schema.Has(codec.RoleTime) {
		if m.hasStart() {
			all = append(all, m.firstGap(), m.firstGapBack())
		}
		all = append(all, m.growingGap(), m.shrinkingGap(), m.gap(), m.gapBack(), m.span())
	}
	if schema.HasFloats() {
		all = append(all, m.nans(), m.infinities(), m.digits())
	}
	// The longest inputs come last, so that a search which runs out of time has all the rest.
	return append(all, m.manyRows("very-many-rows", max(m.rows, maxRampRows+1), mostRows))
}

func (m *maker) rowsOrBytes() string {
	if m.format.Schema.IsText() {
		return "bytes"
	}
	return "rows"
}

func (m *maker) looseText() dimension {
	const topic = "lines that are not eight fields and CRLF"
	return m.either("loose-text", topic, "csv=strict", "ANY-TEXT-LINES", func() (inputs []Input) {
		line := strings.TrimSpace(record)
		for _, odd := range []string{line + "\n", line, "a,b,c\r\n", line + ",9\r\n", "\r\n"} {
			inputs = append(inputs, m.input(append(records(m.rows), odd...), 0)...)
		}
		return inputs
	})
}

func (m *maker) fewRows() dimension {
	rows := func(size uint64) int { return m.rows - int(size) }
	return dimension{
		name: "few-rows", topic: "few " + m.rowsOrBytes(), most: uint64(m.rows),
		inputs: func(size uint64) []Input { return m.counted(rows(size)) },
		claim:  func(size uint64) string { return fmt.Sprint("min-count=", rows(size)) },
		beyond: func(size uint64) string {
			if rows(size) == 0 {
				return "empty inputs"
			}
			return fmt.Sprintf("inputs of fewer than %d %s", rows(size)+1, m.rowsOrBytes())
		},
		rule: func(size uint64) string {
			return []string{"ANY-EMPTY", "ANY-SINGLE", "ANY-ROUND-TRIP"}[min(rows(size), 2)]
		},
	}
}

func (m *maker) manyRows(name string, least, most int) dimension {
	return dimension{
		name: name, topic: "many " + m.rowsOrBytes(), least: uint64(least), most: uint64(most), costly: true,
		inputs: func(size uint64) []Input {
			return slices.Concat(m.counted(int(size)), m.varied(m.counted(int(size))))
		},
		claim: claimOf("max-count"), beyond: phrase("inputs of %s " + m.rowsOrBytes() + " or more"), rule: always("ANY-LONG"),
	}
}

// times returns the word for what the column of times holds.
func (m *maker) times() string {
	if m.format.Schema.Columns()[m.format.Schema.Find(codec.RoleTime)].Role == codec.RoleTimeOrSize {
		return "integers"
	}
	return "times"
}

func (m *maker) goingBack() dimension {
	return m.either("going-back", m.times()+" that go back", "order=nondecreasing", "ANY-ORDER", func() (inputs []Input) {
		for _, size := range []uint64{1, 3, 77, 5803, 0x5a5a5b, 0x5a5a5a5a5b} {
			inputs = slices.Concat(inputs, m.gaps(forward(size), backward(size)), m.gaps(backward(size)))
		}
		return inputs
	})
}

func (m *maker) repeating() dimension {
	return m.either("repeating", m.times()+" that repeat", "order=increasing", "ANY-ORDER", func() []Input {
		inputs := slices.Concat(m.gaps(forward(0)), m.gaps(forward(1, 0, 1)))
		if m.known.Order == "" { // the claim would also rule out going back, which the port can do
			inputs = append(inputs, m.gaps(forward(1), backward(1))...)
		}
		return inputs
	})
}

func (m *maker) lateTimes() dimension {
	time := func(size uint64) int64 { return m.origin + int64(size) }
	return dimension{
		name: "late-times", topic: "high " + m.times(), most: distance(m.origin, math.MaxInt64),
		inputs: func(size uint64) []Input { return m.atTime(time(size), true) },
		claim:  func(size uint64) string { return fmt.Sprint("time-max=", time(size)) },
		beyond: func(size uint64) string { return m.times() + " from " + spellSigned(time(size)) },
		rule:   always("ANY-EXTREME-INT"),
	}
}

func (m *maker) earlyTimes() dimension {
	time := func(size uint64) int64 { return m.origin - int64(size) }
	return dimension{
		name: "early-times", topic: "low " + m.times(), most: distance(math.MinInt64, m.origin),
		inputs: func(size uint64) []Input { return m.atTime(time(size), false) },
		claim:  func(size uint64) string { return fmt.Sprint("time-min=", time(size)) },
		beyond: func(size uint64) string { return m.times() + " below " + spellSigned(time(size-1)) },
		rule:   always("ANY-EXTREME-INT"),
	}
}

// integers is the dimension of one end, "min" or "max", of a table's column.
func (m *maker) integers(column codec.Column, end string) dimension {
	least, greatest := column.Type.Ends()
	word, most, topic, beyond := func(size uint64) uint64 { return 1 + size }, greatest-1, "high", "from"
	if end == "min" {
		word, most, topic, beyond = func(size uint64) uint64 { return 1 - size }, 1-least, "low", "up to"
	}
	return dimension{
		name: topic + "-" + strings.ToLower(column.Name), topic: topic + " values of " + column.Name, most: most,
		inputs: func(size uint64) []Input {
			return m.holding(1, func(c codec.Column, _ int) (uint64, bool) { return word(size), c.Name == column.Name })
		},
		claim: func(size uint64) string {
			return fmt.Sprintf("int-%s:%s=%s", end, strings.ToLower(column.Name), column.Type.Show(word(size)))
		},
		beyond: func(size uint64) string {
			return fmt.Sprintf("values of %s %s %s", column.Name, beyond, column.Type.Show(word(size)))
		},
		rule: always("ANY-EXTREME-INT"),
	}
}

func (m *maker) firstGap() dimension {
	return dimension{
		name: "first-gap", topic: "first times long after the start", most: math.MaxUint64,
		inputs: func(size uint64) []Input { return m.walk(step{size: size}) },
		claim:  claimOf("max-first-gap"), beyond: phrase("first times %s or more after the start"),
		rule: always("ANY-FIRST-TIME"),
	}
}

func (m *maker) firstGapBack() dimension {
	return dimension{
		name: "first-gap-back", topic: "first times before the start", most: math.MaxUint64,
		inputs: func(size uint64) []Input { return m.walk(step{size, true}) },
		claim:  always(fmt.Sprint("max-first-gap=", uint64(math.MaxUint64))), // every value rules out going back
		beyond: phrase("first times %s or more before the start"), rule: always("ANY-FIRST-TIME"),
	}
}

func (m *maker) growingGap() dimension {
	return dimension{
		name: "growing-gap", topic: "gaps that grow fast", least: 1, most: math.MaxUint64 - 1,
		inputs: func(size uint64) []Input {
			inputs := m.gaps(forward(m.leastGap, m.leastGap+size))
			if m.known.Order == "" {
				inputs = append(inputs, m.gaps(backward(size/2), forward(size-size/2))...)
			}
			return inputs
		},
		claim: claimOf("max-step-change"), beyond: phrase("gaps that exceed the one before by %s or more"), rule: stepRule,
	}
}

func (m *maker) shrinkingGap() dimension {
	return dimension{
		name: "shrinking-gap", topic: "gaps that shrink fast", least: 1, most: math.MaxUint64 - 1,
		inputs: func(size uint64) []Input {
			inputs := slices.Concat(m.gaps(forward(m.leastGap+size/2, m.leastGap+size, m.leastGap)),
				m.gaps(forward(m.leastGap+size, m.leastGap)))
			if m.known.Order == "" {
				inputs = append(m.gaps(forward(size-size/2), backward(size/2)), inputs...)
			}
			return inputs
		},
		claim: claimOf("max-step-change"), beyond: phrase("gaps that fall short of the one before by %s or more"),
		rule: stepRule,
	}
}

// oneGap returns the inputs that reach a gap at once, and by degrees.
func (m *maker) oneGap(size uint64, direction func(...uint64) []step) []Input {
	inputs := m.gaps(direction(size))
	if ramp := m.ramp(size); len(ramp) > 1 {
		inputs = append(inputs, m.gaps(direction(ramp...))...)
	}
	return inputs
}

func (m *maker) gap() dimension {
	return dimension{
		name: "gap", topic: "wide gaps", least: 1, most: math.MaxUint64,
		inputs: func(size uint64) []Input { return m.oneGap(size, forward) },
		claim:  claimOf("max-gap"), beyond: phrase("gaps of %s or more"), rule: stepRule,
	}
}

func (m *maker) gapBack() dimension {
	return dimension{
		name: "gap-back", topic: "wide steps back", least: 1, most: math.MaxUint64,
		inputs: func(size uint64) []Input {
			if m.known.Order != "" {
				return nil
			}
			return append(m.oneGap(size, backward), m.gaps(forward(size), backward(size))...)
		},
		claim: claimOf("max-gap"), beyond: phrase("steps back by %s or more"), rule: stepRule,
	}
}

func (m *maker) span() dimension {
	return dimension{
		name: "span", topic: "long spans", least: 1, most: math.MaxUint64,
		inputs: func(size uint64) (inputs []Input) {
			sizes := m.spanning(size)
			if sizes == nil || len(sizes) >= m.known.MaxCount {
				return nil
			}
			// The same number of gaps, all alike, keeps clear of a hole that the last, odd gap may fall into.
			n := uint64(len(sizes))
			even := slices.Repeat([]uint64{size / n}, int(n-size%n))
			even = append(even, slices.Repeat([]uint64{size/n + 1}, int(size%n))...)
			if inputs = m.gaps(forward(sizes...)); size/n < m.known.MaxStepChange {
				inputs = append(inputs, m.gaps(forward(even...))...)
			}
			return inputs
		},
		claim: claimOf("max-span"), beyond: phrase(m.times() + " %s or more after the start"), rule: stepRule,
	}
}

// floats returns an input for each number, with that number in every column of floats.
func (m *maker) floats(numbers ...float64) (inputs []Input) {
	for _, number := range numbers {
		inputs = append(inputs, m.holding(1, func(c codec.Column, _ int) (uint64, bool) {
			return claims.FloatWord(c, number), c.IsFloat()
		})...)
	}
	return inputs
}

func (m *maker) nans() dimension {
	return m.either("nan", "NaNs", "floats=no-nan", "ANY-NAN", func() []Input {
		bitsOf := math.Float64frombits
		return m.floats(bitsOf(0x7ff8<<48), bitsOf(0xfff8<<48), math.NaN(), bitsOf(0x7ffda5a5<<32))
	})
}

func (m *maker) infinities() dimension {
	return m.either("infinity", "infinities", "floats=finite", "ANY-EXTREME-FLOAT", func() []Input {
		return m.floats(math.Inf(1), math.Inf(-1))
	})
}

// digits has inputs of several magnitudes, since a fixed number of decimal places is no limit on digits.
func (m *maker) digits() dimension {
	const rows, mostDigits = 48, 17
	return dimension{
		name: "digits", topic: "floats of many digits", least: 1, most: mostDigits, everyInput: true,
		inputs: func(size uint64) (inputs []Input) {
			for _, exponent := range []int{0, 3, -3} {
				inputs = append(inputs, m.holding(rows, func(c codec.Column, row int) (uint64, bool) {
					return claims.FloatWord(c, decimal(int(size), exponent, row)), c.IsFloat()
				})...)
			}
			return inputs
		},
		claim: claimOf("digits"), beyond: phrase("floats of %s or more significant digits"), rule: always("ANY-DECIMAL"),
	}
}

// decimal returns one of many numbers that have some significant digits, the first of them at 10^exponent.
func decimal(digits, exponent, which int) float64 {
	noise := fmt.Sprintf("%020d", uint64(which+1)*0x9e3779b97f4a7c15)
	text := strings.ReplaceAll(noise[len(noise)-digits:], "0", "7")
	number, _ := strconv.ParseFloat(fmt.Sprintf("0.%se%d", text, exponent+1), 64)
	return number
}

package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Line is one part of a layout in words.
type Line struct{ Topic, Text string }

// Words describes a valid layout for people, in the order of the stream.
func (l Layout) Words() []Line {
	lines := []Line{{"rows", l.rowsName()}, {"bit order", phrases[string(l.BitOrder)]}, {"head", l.headWords()}}
	if l.Times != nil {
		lines = append(lines, l.timeWords()...)
	}
	if l.Values != nil {
		lines = append(lines, l.valueWords()...)
	}
	padding := phrases[string(l.Padding)] + textIf(l.AcceptsSpareByte, "; decoders also take a spare zero byte")
	empty := cmp.Or(phrases[l.Empty], "the head, then "+runWords(l.Empty))
	if l.Empty == "" {
		empty = "like any other"
	}
	return append(lines, Line{"end", l.endWords()}, Line{"padding", padding},
		Line{"empty series", l.unlessUnknown(OptionEmpty, empty)})
}

// String returns [Layout.Words] as a table.
func (l Layout) String() string {
	var table strings.Builder
	for _, line := range l.Words() {
		fmt.Fprintf(&table, "%-15s%s\n", line.Topic, line.Text)
	}
	return table.String()
}

// phrases says in words what the values of options stand for.
var phrases = map[string]string{
	string(HighBitFirst):       "highest bit first",
	string(LowBitFirst):        "lowest bit first",
	string(LowBits):            "two's complement with the edge positive",
	string(TwosComplement):     "two's complement",
	string(Zigzag):             "zigzag",
	string(ZigzagLessOne):      "zigzag less 1",
	string(Biased):             "a bias that skips 0",
	string(SignThenSize):       "a sign and the size less 1",
	string(SizeThenSign):       "the size less 1 and a sign",
	string(Reuse10):            "0 repeats a value, 10 reuses the window, 11 opens one",
	string(Reuse11):            "0 repeats a value, 11 reuses the window, 10 opens one",
	string(Lead5Capped):        "5 bits, at most 31",
	string(Lead5Modulo):        "5 bits, modulo 32",
	string(Lead6):              "6 bits",
	string(Lead7):              "7 bits", // and Length7
	string(Length6Modulo):      "6 bits, with 0 for 64",
	string(Length6LessOne):     "6 bits, less 1",
	string(NoWindow):           "none",
	string(FullWindow):         "all 64 bits",
	string(WindowOfFirstValue): "that of the first value",
	string(WindowKept):         "kept until replaced",
	string(WindowOfXOR):        "that of the previous XOR, and none after a repeat",
	string(WindowOfNonzeroXOR): "that of the last XOR that was not zero",
	string(WindowOfValue):      "that of the previous value",
	string(PadZeros):           "0 to 7 zeros",
	string(PadOnes):            "0 to 7 ones",
	string(PadAtLeastOne):      "1 to 8 zeros",
	string(PadSpareByte):       "0 to 7 zeros, or a zero byte after a last field of whole bytes",
	EmptyNoBytes:               "no bytes at all",
	EmptyHeadOnly:              "the head alone",
}

const unknownWord = "unknown"

func textIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func spaced[T ~string](name T) string { return strings.ReplaceAll(string(name), "-", " ") }

func (l Layout) unlessUnknown(option, text string) string {
	if slices.Contains(l.Unknown, option) {
		return unknownWord
	}
	return text
}

func (l Layout) rowsName() string {
	switch {
	case l.Times == nil:
		return "floats"
	case l.Values == nil:
		return "times"
	}
	return "points"
}

func (l Layout) headWords() string {
	var fields []string
	for _, f := range l.FullHead() {
		text := spaced(f.Field)
		switch {
		case f.Field == Constant:
			text = f.ConstantWords()
		case f.Coding == LikeLaterRows:
			text += " like later rows"
		case f.isVarint():
			text += " as a " + spaced(f.Coding)
		default:
			text += fmt.Sprintf(" in %d%s bits", f.Bits, textIf(f.Signed, " signed"))
			text += textIf(f.Coding == LittleEndian, ", little-endian")
		}
		text += textIf(f.Max > 0, fmt.Sprintf(", at most %d", f.Max))
		text += textIf(f.KeepsInitialDelta, ", which leaves the initial delta in force")
		fields = append(fields, text+textIf(f.Source != StartGiven, ", always set to "+spaced(f.Source)))
	}
	return strings.Join(fields, "; ")
}

func (l Layout) timeWords() []Line {
	t := l.Times
	var widths, signs, ranges []string
	for i, b := range t.Buckets {
		widths = append(widths, l.unlessUnknown(OptionBucket(i), fmt.Sprintf("%s and %d bits", t.Prefix(i), b.Bits)))
		sign := phrases[string(b.Sign)]
		if slices.Contains(l.Unknown, OptionBucketSign(i)) {
			sign = "two's complement with the edge's sign unknown"
		}
		signs = append(signs, l.unlessUnknown(OptionBucket(i), sign))
		if r := b.Range; r != nil {
			except := textIf(len(r.Except) > 0, " but for "+strings.Trim(fmt.Sprint(r.Except), "[]"))
			ranges = append(ranges, fmt.Sprintf("%d to %d%s in %d bits", r.Min, r.Max, except, b.Bits))
		}
	}
	width := "64 bits"
	if t.WrapAt32Bits {
		width = "32 bits, unsigned"
	}
	return []Line{
		{"times", width},
		{"initial delta", fmt.Sprint(t.InitialDelta)},
		{"buckets", "0 for no change of delta; " + strings.Join(widths, "; ")},
		{"signs", strings.Join(slices.Compact(signs), ", then ")},
		{"ranges", cmp.Or(strings.Join(ranges, "; "), "all that each bucket holds")},
	}
}

func (l Layout) valueWords() []Line {
	v := l.Values
	reuse := "whenever the XOR fits"
	if v.Slack != nil {
		reuse = fmt.Sprintf("if the XOR fits and wastes at most %d bits", *v.Slack)
	}
	implied := textIf(v.ImpliedWindow, "; decoders take its reuse as all 64 bits")
	return []Line{
		{"XOR control", phrases[string(v.Control)]},
		{"leading zeros", l.unlessUnknown(OptionLeadingZeros, phrases[string(v.LeadingZeros)])},
		{"length", l.unlessUnknown(OptionLength, phrases[string(v.Length)])},
		{"first window", phrases[string(v.FirstWindow)] + implied},
		{"later windows", phrases[string(v.Window)] + textIf(v.DerivedWindowsCapped, ", with leading zeros as written")},
		{"reuse", reuse + textIf(v.ReuseByTrueZeros, ", going by its true leading zeros")},
	}
}

func (l Layout) endWords() string {
	var end string
	switch {
	case l.End.Marker != "":
		end = "a marker of " + runWords(l.End.Marker)
	case l.End.Value != "":
		end = "the value 0x" + strings.ToLower(l.End.Value)
	default:
		end = "none"
	}
	return end + textIf(l.NeedsCount(), "; the count is kept outside the stream")
}

// runWords tells a long run of few changes as "36 ones, 1 zero", and any other as it is.
func runWords(text string) string {
	run, _ := parseBits(text)
	var parts []string
	for rest := string(run); rest != ""; {
		after := strings.TrimLeft(rest, rest[:1])
		count, name := len(rest)-len(after), "zero"
		if rest[0] == '1' {
			name = "one"
		}
		parts, rest = append(parts, fmt.Sprintf("%d %s%s", count, name, textIf(count > 1, "s"))), after
	}
	if len(parts) > 3 {
		return "the bits " + string(run)
	}
	return strings.Join(parts, ", ")
}

// Difference is a topic of [Layout.Words] in which two layouts differ.
type Difference struct{ Topic, This, Other string }

// Differences lists how a layout differs from another with the same kind of rows. What is unknown is no difference.
func (l Layout) Differences(other Layout) (differences []Difference) {
	theirs := other.Words()
	for _, line := range l.Words() {
		at := slices.IndexFunc(theirs, func(their Line) bool { return their.Topic == line.Topic })
		if at >= 0 && line.Text != theirs[at].Text && line.Text != unknownWord && theirs[at].Text != unknownWord {
			differences = append(differences, Difference{line.Topic, line.Text, theirs[at].Text})
		}
	}
	return differences
}

// Nearest returns the named format that differs least, and how. With no differences, the layout is that format's.
func (l Layout) Nearest() (name string, differences []Difference) {
	for _, named := range All() {
		// No named format has times alone, so those are compared with points.
		if (named.Layout.Times == nil) != (l.Times == nil) {
			continue
		}
		if found := l.Differences(named.Layout); name == "" || len(found) < len(differences) {
			name, differences = named.Name, found
		}
	}
	return name, differences
}

// Waste says in what ways the layout spends bits by construction, whatever the data.
func (l Layout) Waste() (notes []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	if v := l.Values; v != nil {
		note(v.FirstWindow == FullWindow && v.Window == WindowKept && v.Slack == nil,
			"The first window has all 64 bits and is never replaced, so every changed value costs 66 bits.")
		note(v.Window == WindowOfValue,
			"The window comes from the previous value and not from an XOR, so it is mostly far wider than the XOR needs.")
		note(v.LeadingZeros == Lead5Modulo,
			"Leading zeros are taken modulo 32, so an XOR with 32 or more of them carries 32 needless bits.")
		note(v.LeadingZeros == Lead7, "Leading zeros take 7 bits where 6 would do, in every new window.")
		note(v.Length == Length7, "The length takes 7 bits where 6 would do, in every new window.")
	}
	for dod := int64(-2); l.Times != nil && dod <= 2; dod++ {
		index, first := l.Times.BucketFor(dod), l.Times.Buckets[0]
		note(index > 0 && first.Holds(dod), "A delta of delta of %d takes a field of %d bits, though that of %d holds it.",
			dod, l.Times.Buckets[max(0, index)].Bits, first.Bits)
	}
	return notes
}

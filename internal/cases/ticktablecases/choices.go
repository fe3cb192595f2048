package ticktablecases

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/cases/edges"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincolumns"
	"github.com/tickproof/tickproof/internal/plain/plaintable"
	"github.com/tickproof/tickproof/internal/synthetic/series"
)

// last stands for a choice's last option.
const last = 1 << 30

// chosen adds the stream that some choices give, be it canonical or not.
func (b builder) chosen(t table, name, note string, choose plain.Chooser, rules ...string) {
	stream := b.write(t, t.params(), choose)
	if draft := b.draft(name, note, rules...).Params(t.params()); bytes.Equal(stream, b.write(t, t.params(), nil)) {
		draft.Canonical(t.values)
	} else {
		draft.Accept(stream, t.values)
	}
}

// asXOR adds a table of one column of floats in form 1, with some more choices.
func (b builder) asXOR(t table, name, note string, options map[string]int, rules ...string) {
	for turn := range 5 {
		choose := func(c plain.Choice) int {
			if c.Name == plaintable.ChoiceForm {
				return turn
			}
			return options[c.Name]
		}
		if slices.Contains(b.Read(b.write(t, t.params(), choose), nil, plain.Options{}).Rules, "TABLE-FORM-XOR") {
			b.chosen(t, name, note, choose, rules...)
		}
	}
}

func (b builder) choices() {
	const note = "A decoder reads only what the canonical encoder would choose."
	short, long := trades(24), trades(150)
	for _, c := range []struct {
		choice, rule string
		options      []int
		table
	}{
		{plaintable.ChoiceBlock, "TABLE-BLOCKS", []int{1, 2}, short},
		{plaintable.ChoiceVarintLength, "VARINT-LONG-SPELLING", []int{1, 4}, short},
		{plaintable.ChoiceVarintLength, "VARINT-TEN-BYTES", []int{last}, short},
		{plaintable.ChoicePadding, "PADDING-IGNORED", []int{1, last}, short},
		{plaintable.ChoiceSizedWidth, "TABLE-SIZED", []int{1, 50, last}, short},
		{plaintable.ChoiceForm, "TABLE-FORM", []int{1, 2, 3, 4}, short},
		{plaintable.ChoiceScale, "TABLE-MANTISSA", []int{1, 9, 13, 20, last}, short},
		{plaintable.ChoiceReference, "TABLE-REFERENCE", []int{1, 2, 3}, short},
		{plaintable.ChoiceMarked, "TABLE-MARKED", []int{1}, short},
		{plaintable.ChoiceFarCorrection, "TABLE-MARK-CORRECTION", []int{1}, short},
		{plaintable.ChoiceHighBits, "TABLE-MANTISSA", []int{1}, short},
		{plaintable.ChoiceStepped, "TABLE-STEPPED", []int{1}, short},
		{plaintable.ChoiceCentre, "TABLE-RESIDUAL", []int{1, 2, 3}, short},
		{plaintable.ChoiceUnit, "TABLE-RESIDUAL", []int{1, 2}, short},
		{plaintable.ChoiceBinPrice, "TABLE-BIN", []int{1, 2}, long},
		{plaintable.ChoiceBinOrder, "TABLE-BIN", []int{1}, long},
		{plaintable.ChoiceGroup, "TABLE-GROUP", []int{1, 2}, long},
		{plaintable.ChoicePadBin, "TABLE-LANES", []int{1, last}, long},
		{plaintable.ChoiceContext, "TABLE-CONTEXT", []int{1}, long},
		{plaintable.ChoiceTableLog, "TABLE-WEIGHTS", []int{1, 2, 3, 4, 5, 6, 7, 8}, long},
		{plaintable.ChoiceLastState, "TABLE-STATE", []int{1, last}, long},
	} {
		for _, option := range c.options {
			b.draft("choices/"+optionName(c.choice, option), note, c.rule).Params(c.params()).
				Valid(c.values, plain.Always(map[string]int{c.choice: option}))
		}
	}
	for _, cut := range []int{1, 2, 256, last} {
		b.draft("choices/"+optionName(plaintable.ChoiceCut, cut), note, "TABLE-CLASS").Params(long.params()).
			Valid(long.values, plain.Always(map[string]int{plaintable.ChoiceContext: 1, plaintable.ChoiceCut: cut}))
	}
	for _, c := range []struct {
		name, rule string
		options    map[string]int
	}{
		{"zero-bits", "XOR-ZERO-BITS", map[string]int{plaincolumns.ChoiceXORForm: 1}},
		{"loose-window", "XOR-WINDOW-LOOSE", map[string]int{plaincolumns.ChoiceWindowLead: 3, plaincolumns.ChoiceWindowTrail: 2}},
	} {
		b.asXOR(newTable("x:f64", repeating(24)), "xor/"+c.name, note, c.options, c.rule)
	}

	narrow := newTable("a:i8,x:f32?,b:u16,y:f64", mapped(walk(17, 60, 0, 30), func(n uint64) uint64 { return uint64(int8(n)) }),
		edges.Narrowed(decimals(walk(18, 60, 0, 30), 2)), walk(19, 60, 65000, 9), repeating(60)).withNulls(1, 0, 31)
	for seed := range uint64(40) {
		random, t := series.NewRand(seed), []table{trades(45), narrow}[seed%2]
		options := map[plain.Choice]int{} // the writer is run more than once
		b.chosen(t, fmt.Sprint("mixed-choices/seed-", seed), "Choices that a decoder reads one by one go wrong together.",
			func(c plain.Choice) int {
				if _, drawn := options[c]; !drawn {
					options[c] = random.Below(c.Options) * (random.Below(3) / 2)
				}
				return options[c]
			}, "TABLE-FORM", "TABLE-REFERENCE")
	}
}

func optionName(choice string, option int) string {
	if option == last {
		return choice + "-last"
	}
	return fmt.Sprint(choice, "-", option)
}

package edges

import (
	"maps"
	"math"
	"slices"
)

// DamageNote is the note of a case whose stream is also cut and damaged.
const DamageNote = "Cut and damaged copies of the codec's own output are decoded too."

// CountRule returns the rule of the any- formats that an input tests by its length alone.
func CountRule(rows int) string {
	switch {
	case rows == 0:
		return "ANY-EMPTY"
	case rows == 1:
		return "ANY-SINGLE"
	case rows >= 100:
		return "ANY-LONG"
	}
	return "ANY-ROUND-TRIP"
}

// AnyFloats returns the edges of 64-bit floats for a codec whose bytes are unknown.
// everyWindow adds [EveryWindow], which is longer than all the rest.
func AnyFloats(base uint64, everyWindow bool) []Floats {
	// Some edges are long only to suit one of our own formats.
	shortened := func(lists ...[]Floats) []Floats {
		all := slices.Concat(lists...)
		for i, e := range all {
			all[i].Values = e.Values[:min(len(e.Values), 6)]
		}
		return all
	}
	all := slices.Concat(Windows(base), Fits(base), SpecialFloats(), Decimals(), shortened(Roundings(), WideDecimals()))
	if everyWindow {
		all = append(all, EveryWindow(base)...)
	}
	all = append(all, shortened(OneWaySteps(), Halves())...)
	for _, e := range Fits(base) {
		e.Family, e.Name, e.Note, e.Values = "fast-loops", "window-fit/"+e.Name, LoopNote, AmongOthers(e.Values)
		all = append(all, e)
	}
	return all
}

// NarrowFloats lie at the ends of the types that a codec may store a float as.
func NarrowFloats() (all []Floats) {
	add := func(name string, values ...float64) {
		const note = "A float is stored as an integer, a float32 or a decimal that it only just fits, or just does not."
		all = append(all, Floats{"narrow-floats", name, note, "", "ANY-DECIMAL", Bits(values...)})
	}
	values := map[string]float64{
		"2-to-the-15": 0x1p15, "2-to-the-24": 0x1p24, "2-to-the-31": 0x1p31, "2-to-the-32": 0x1p32,
		"2-to-the-53": 0x1p53, "2-to-the-63": 0x1p63, "2-to-the-64": 0x1p64,
		"10-to-the-18": 1e18, "10-to-the-22": 1e22, "10-to-the-23": 1e23,
		"largest-float32": math.MaxFloat32, "least-float32": math.SmallestNonzeroFloat32,
		"float32-of-a-price": float64(float32(101.3)),
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		below, above := min(value-1, math.Nextafter(value, 0)), max(value+1, math.Nextafter(value, math.Inf(1)))
		for i, sign := range []string{"plus", "minus"} {
			factor := float64(1 - 2*i)
			add(name+"/"+sign, 1, factor*value, 2)
			add(name+"/"+sign+"-and-neighbours", factor*below, factor*value, factor*above)
		}
	}
	return all
}

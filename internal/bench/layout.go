package bench

import (
	"slices"

	"github.com/tickproof/tickproof/codec"
)

// isPrivate reports whether a format comes from a profile's layout, and not from the table.
func isPrivate(f *codec.Format) bool { return f.Layout != nil && !slices.Contains(codec.All(), f) }

// withPrivate returns the formats of the table. A private one among the chosen is added, in place of its namesake.
func withPrivate(chosen []*codec.Format) []*codec.Format {
	all := codec.All()
	for _, f := range chosen {
		if !isPrivate(f) {
			continue
		}
		if at := slices.Index(codec.Names(all), f.Name); at < 0 {
			all = append(all, f)
		} else {
			addressed := *f
			addressed.Params = all[at].Params // the port expects those of the format that it declared
			all[at] = &addressed
		}
	}
	return all
}

// inputsLike returns the format of the table whose inputs a format is measured on.
func inputsLike(f *codec.Format) *codec.Format {
	if !isPrivate(f) {
		return f
	}
	alike := formatsOf(f.Schema)
	return alike[max(0, slices.IndexFunc(alike, func(other *codec.Format) bool { return other.TimeUnit == f.TimeUnit }))]
}

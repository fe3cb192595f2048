package randomcase

import (
	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/vectors"
)

// Inside returns a drawn case with its input moved inside a port's claims. If the case
// is a stream and no input, or cannot be moved, it is returned as it is.
func Inside(f *codec.Format, limits claims.Limits, drawn *vectors.Case) *vectors.Case {
	isInput := drawn.Kind == vectors.Canonical || drawn.Kind == vectors.RoundTrip
	if !isInput || limits.Outside(drawn.Values, drawn.Params) == "" {
		return drawn
	}
	if values, params, fits := limits.Fit(drawn.Values, drawn.Params); fits {
		if moved := FromInput(f, values, params); moved != nil {
			moved.Name, moved.Damage = drawn.Name, drawn.Damage
			return moved
		}
	}
	return drawn
}

package cases

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tickproof/tickproof/internal/corpusline"
	"github.com/tickproof/tickproof/vectors"
)

// Payloads of up to these many bytes are stored in full.
const (
	maxSharedValues = 32 // if an earlier case has the same
	maxValues       = 256
	maxPatch        = 2048
	maxStream       = 512 // if the values are a recipe
)

func (b *Builder) file() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	firstWith, note := map[string]string{}, ""
	for _, c := range b.cases {
		line := b.line(c, firstWith[string(c.Values)])
		if len(c.Values) > maxSharedValues && line.ValuesOf == "" {
			firstWith[string(c.Values)] = line.Name
		}
		if c.Note != note {
			line.Note, note = c.Note, c.Note
		}
		if err := encoder.Encode(line); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

// line picks how to store a case; sameValues names an earlier case with its values, if any.
func (b *Builder) line(c *vectors.Case, sameValues string) *corpusline.Line {
	line := &corpusline.Line{
		Name: strings.TrimPrefix(c.Name, b.family+"/"), Kind: string(c.Kind), Rules: c.Rules, Params: c.Params,
		Lenient: c.Lenient, Cut: c.Cut, Damage: c.Damage, ValuesOf: sameValues, Stream: c.Stream,
	}
	if sameValues != "" {
		return line
	}
	if len(c.Values) > maxValues {
		line.Series = b.seriesFor(c.Values)
		line.Decode = line.Series == nil && (c.Kind == vectors.Canonical || c.Kind == vectors.Valid)
	}
	if line.Series == nil && !line.Decode {
		if line.Steps = b.stepsFor(c); line.Steps == nil {
			line.Values = c.Values
		}
		return line
	}
	// An archive's model is too slow to run whenever the corpus is loaded.
	if line.Series != nil && c.Kind == vectors.Canonical && len(c.Stream) > maxStream && b.Format.Archive == nil {
		line.Stream, line.Encode = nil, true
	}
	line.Hash = corpusline.Hash(c.Values, c.Stream)
	return line
}

// stepsFor returns the steps of a round trip's values, if they are much fewer than the rows.
func (b *Builder) stepsFor(c *vectors.Case) corpusline.Steps {
	format, _ := b.Format.For(c.Params) // the case has been validated
	if c.Kind != vectors.RoundTrip || format.Schema.IsText() {
		return nil
	}
	return corpusline.StepsOf(c.Values, format.Schema.RowBytes()/8, format.Schema.Rows(c.Values)/2)
}

// seriesFor returns the recipe with the shortest patch that gives values, or nil.
func (b *Builder) seriesFor(values []byte) (best *corpusline.Series) {
	for _, made := range b.series {
		if len(made.values) != len(values) {
			continue
		}
		from, to := 0, len(values)
		for to > 0 && values[to-1] == made.values[to-1] {
			to--
		}
		for from < to && values[from] == made.values[from] {
			from++
		}
		if to-from <= min(maxPatch, len(values)/2) && (best == nil || to-from < len(best.Patch)) {
			best = &made.recipe
			best.At, best.Patch = from, values[from:to]
		}
	}
	return best
}

// Package codec lists every format (table.go), and offers each one's codec under one
// signature, for tools that take a format by name. Programs that know their format import
// its subpackage instead.
//
// Values are in wire form: a little-endian 64-bit word for each cell; see [Schema]. Most
// formats have two implementations. The tuned codec is the fast one, in a subpackage. The
// plain reader and writer, in internal/plain, are slow and follow the document in spec/.
//
// A new format is a [Format] in a file format_NAME.go and a line in table.go. "Adding a
// format" in docs/development.md goes through its document, codecs and test cases.
package codec

import (
	"io"
	"maps"
	"slices"
	"time"

	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

// Format describes one format. The any- formats, which stand for codecs whose bytes are unknown,
// have a name, a schema and parameters only.
type Format struct {
	Name   string
	Schema *Schema
	Params []Param
	// Magic is how every stream begins, if the format has such a mark.
	Magic string
	// TimeUnit is the unit of time that the format's original program uses. [Format.ForStream]
	// replaces it if a stream states its own.
	TimeUnit time.Duration
	// MaxRows is the most rows that a stream can hold; 0 if there is no limit.
	MaxRows int
	// Fallback names the format whose coding this one uses for blocks that its own coding would make larger.
	Fallback string
	// PriceGrid says that the format looks for a decimal grid in each block of
	// prices, and that Inspect counts the blocks where it found one.
	PriceGrid bool
	// SlowToWrite says that the plain writer is too slow to call many times in a search.
	SlowToWrite bool
	// SlowToCode says that even a tuned codec takes about a microsecond a row.
	SlowToCode bool

	// Untuned says that the format has no fast codec, so Encode and Decode call the plain writer and reader.
	Untuned bool

	// Encode and Decode are the tuned codec, which is optional; see [Format.WithCodec].

	// Encode appends the canonical stream of values to dst.
	Encode func(dst, values []byte, p Params) ([]byte, error)
	// Decode returns a stream's values, overwriting buf if they fit there. It
	// gives at most limit rows; 0 means the codec's default.
	Decode func(buf, stream []byte, p Params, limit int) ([]byte, error)

	// Read is the plain reader: a slow decoder that names each field, and the rule that a stream breaks.
	Read func(stream []byte, p Params, options plain.Options) *plain.Reading
	// Write is the plain writer: a slow encoder that asks choose wherever several codings are valid.
	Write func(values []byte, p Params, choose plain.Chooser) ([]byte, error)

	// The rest is optional.

	// Layout is set if the format is a Gorilla layout that is described as data.
	Layout *layout.Codec
	// Streaming codes the format in bounded memory.
	Streaming *Streaming
	// Archive appends to a stream, reads a range of it and rescues its chunks.
	Archive *Archive
	// StreamParams returns the encoder's parameters as a valid stream shows
	// them, such that encoding its values again gives the canonical stream.
	StreamParams func(stream []byte) Params
	// Inspect calls each with a struct that describes a block or chunk, and returns one
	// for the whole stream, or nil if nothing of it can be read. It decodes at most limit rows.
	Inspect func(stream *io.SectionReader, limit int, each func(block any)) (totals any, err error)
	// Diverge says where got left the valid stream want, if that is inside a
	// field that the plain reader cannot look into. Otherwise it returns nil.
	Diverge func(want, got []byte) *plain.Divergence
	// ModelRule is the rule to blame if Diverge finds a port's streams differing in many different
	// fields, which points to the probability model and not to one field.
	ModelRule string
	// Variant is set if the format has a version whose payloads we cannot read.
	Variant *Variant
	// Repair mends the checksums of a damaged stream in place, so that a
	// fuzzer gets past them.
	Repair func(stream []byte)
}

// KnownBytes reports whether a document prescribes the format's bytes.
func (f *Format) KnownBytes() bool { return f.Read != nil }

// Takes reports whether the format takes a parameter in one direction.
func (f *Format) Takes(op Op, name string) bool {
	return slices.ContainsFunc(f.Params, func(p Param) bool { return p.Name == name && p.Op == op })
}

// ParamsFor returns those of p that the format takes in one direction.
func (f *Format) ParamsFor(op Op, p Params) Params {
	var out Params
	for _, param := range f.Params {
		if value, ok := p[param.Name]; ok && param.Op == op {
			if out == nil {
				out = Params{}
			}
			out[param.Name] = value
		}
	}
	return out
}

// Defaults returns the parameters that the encoder takes for values if it is given none.
func (f *Format) Defaults(values []byte) Params {
	defaults := Params{}
	for _, param := range f.Params {
		if param.Default != nil {
			defaults = defaults.With(param.Name, param.Default(values))
		}
	}
	return defaults
}

// PinChoices adds to p the [Param.Pinned] value of each parameter that p lacks.
func (f *Format) PinChoices(p Params) Params {
	pinned := Params{}
	for _, param := range f.Params {
		if param.Pinned != "" {
			pinned[param.Name] = param.Pinned
		}
	}
	if len(pinned) == 0 {
		return p
	}
	maps.Copy(pinned, p)
	return pinned
}

// WithCount adds the count of values to p, if the format's decoder needs it.
func (f *Format) WithCount(p Params, values []byte) Params {
	if !f.Takes(Decode, ParamCount) {
		return p
	}
	return p.With(ParamCount, int64(f.Schema.Rows(values)))
}

// Fields runs the plain reader and keeps every field.
func (f *Format) Fields(stream []byte, p Params, limit int) (*plain.Reading, []plain.Field) {
	var fields []plain.Field
	keep := func(field plain.Field) {
		if len(fields) == cap(fields) { // append alone grows a long list by a quarter, and so copies far more
			fields = slices.Grow(fields, len(fields))
		}
		fields = append(fields, field)
	}
	return f.Read(stream, p, plain.Options{Limit: limit, OnField: keep}), fields
}

// Package plain is what the plain readers and writers of all formats share.
// They follow the documents in spec/ field by field, with no regard for speed. They use
// no code of the tuned (fast) codecs in codec/, so each can check the other.
package plain

import "github.com/tickproof/tickproof/codec/codecerr"

// NoRow is the row of a field that belongs to no single row: a header, say.
const NoRow = -1

// Field is one field of a stream.
type Field struct {
	Bit   int64  // offset from the start of the stream
	Width int64  // in bits
	Name  string // as in the format's document
	Row   int    // the first row that the field helps to give, or NoRow
	Value string // what the field means, for people

	// Rule is the most specific rule that says how to write and read this
	// value of the field: XOR-LEAD-CLAMP where the cap applied.
	Rule string
	// Choice is the canonical rule that makes the encoder pick this value,
	// where a valid stream could hold another. To explain how a stream differs
	// from the canonical one, use the Choice of the stream that differs: it names
	// the fault, such as a varint with needless bytes.
	Choice string
	// Also lists further rules that the field exercises.
	Also []string
	// Derived is set if the value only follows from other fields.
	Derived Derivation
}

// Derivation says how a field follows from others. Such a field differs whenever they do.
type Derivation int

// The kinds of derived field.
const (
	Length Derivation = iota + 1
	Checksum
)

// Options steer a plain reader.
type Options struct {
	// Limit is the most rows to decode; 0 means [codecerr.DefaultLimit].
	Limit int
	// NoValues leaves [Reading.Values] empty, so that memory does not grow with the rows. In a
	// very long block, a rule that depends on all its values then gives way to a general one.
	NoValues bool
	// NoRules leaves [Reading.Rules] empty, which saves time if only the values are wanted.
	NoRules bool
	// OnField, if set, gets every field in stream order. On an error the last
	// one is the offending field, or as much of it as the stream holds.
	OnField func(Field)
}

// MaxRows returns the limit in force.
func (o Options) MaxRows() int {
	if o.Limit <= 0 {
		return codecerr.DefaultLimit
	}
	return o.Limit
}

// Reading is a plain reader's account of a stream.
type Reading struct {
	// Values are the rows, as the adapter protocol carries them: all of them, or those before Err.
	Values []byte
	// Rules are the ids of the rules that the stream exercises, sorted.
	Rules []string
	// Err is the first broken rule; nil for a valid stream.
	Err *codecerr.Error
	// Lenient is the rule, if any, that lets a decoder either reject the
	// stream or give Values.
	Lenient string
	// Opaque says why Values are unknown although no rule is broken: the
	// stream is in a variant that we cannot decode.
	Opaque string
}

// Divergence is the first decision in which two entropy-coded streams differ.
type Divergence struct {
	Row    int
	Field  string
	Rule   string
	Detail string
	// Offset is that of the first byte in which the coded parts differ.
	Offset int64
}

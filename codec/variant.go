package codec

import "github.com/tickproof/tickproof/codec/codecerr"

// Variant is another version of a format, which has the same headers but payloads
// that we can neither write nor read. The plain reader calls its streams Opaque.
// A port that writes it declares that with a claim, such as model=1.
type Variant struct {
	// Unreadable says why we cannot read its payloads.
	Unreadable string
	// Checksummed says that a decoder must notice any damage to a stream.
	Checksummed bool
	// CheckHeaders checks a stream's headers against the values that it should hold.
	CheckHeaders func(stream, values []byte) *codecerr.Error
	// Mislabelled returns an error for a stream of ours whose header names the variant.
	Mislabelled func(stream []byte, limit int) *codecerr.Error

	// Rule is broken by an encoder that writes the variant without the claim, or that
	// has the claim and does not. Unclaimed and NotWritten are the messages for the two.
	Rule, Unclaimed, NotWritten string
}

// AlwaysReadable reports whether the plain reader can decode the streams of every correct port.
func (f *Format) AlwaysReadable() bool { return f.KnownBytes() && f.Variant == nil }

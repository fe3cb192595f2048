package adapter

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/wire"
)

// BuiltinWithUses returns [Builtin] with each further use that our codecs offer.
func BuiltinWithUses() Adapter {
	a := Builtin()
	for _, format := range codec.Implemented() {
		c := a.Codecs[format.Name]
		c.Append, c.Open = format.Uses().Append, format.Uses().Open
		switch {
		case format.Uses().Reusable != nil:
			c.Reusable = func() (encode, decode Func) { return format.Uses().Reusable() }
		case format.Encode != nil: // a tuned codec, which reuses the caller's buffers
			c.Reusable = func() (encode, decode Func) { return c.Encode, c.Decode }
		}
		a.Codecs[format.Name] = c
	}
	return a
}

// can returns what the hello lists under "can".
func (c Codec) can() (words []string) {
	for op := range c.Others {
		words = append(words, string(op))
	}
	offers := map[codec.Op]bool{codec.Append: c.Append != nil, codec.Reads: c.Open != nil, codec.Reuse: c.Reusable != nil}
	for op, offered := range offers {
		if offered {
			words = append(words, string(op))
		}
	}
	slices.Sort(words)
	return words
}

// funcFor returns the function that serves a request, or nil.
func (s *session) funcFor(op codec.Op, format string, p codec.Params) Func {
	c := s.Codecs[format]
	_, inParts := p[wire.KeyReads]
	switch {
	case op == codec.Append && c.Append != nil:
		return c.appendRows
	case op != codec.Encode && op != codec.Decode:
		return c.Others[op]
	case p[wire.KeyReuse] == "1" && c.Reusable != nil:
		if _, made := s.reused[format]; !made {
			s.reused[format] = c.reused()
		}
		c = s.reused[format]
	}
	switch {
	case op == codec.Encode:
		return c.Encode
	case !inParts:
		return c.Decode
	case c.Open != nil:
		return c.readInParts
	}
	return nil
}

func (c Codec) appendRows(_, values []byte, p codec.Params) ([]byte, error) {
	digits, given := strings.CutPrefix(p[wire.KeyStream], "x")
	stream, badStream := hex.DecodeString(digits)
	count, badCount := p.Int(codec.ParamCount, -1)
	if !given || count < 0 || badStream != nil || badCount != nil {
		return nil, badRequest{errors.New("append needs stream=xHEX and count=N")}
	}
	return c.Append(slices.Clip(stream), int(count), values, p)
}

func (c Codec) readInParts(rows, stream []byte, p codec.Params) ([]byte, error) {
	steps, err := wire.ParseReads(p[wire.KeyReads])
	if err != nil {
		return nil, badRequest{err}
	}
	reader, err := c.Open(stream, p)
	if err != nil {
		return nil, err
	}
	if closer, ok := reader.(io.Closer); ok {
		defer func() { _ = closer.Close() }() // a script may stop before the end, which some readers call an error
	}
	for i, step := range steps {
		if step.Skip {
			err = reader.Skip(step.Rows)
		} else {
			rows, err = reader.Read(rows, step.Rows)
		}
		if err != nil {
			return nil, fmt.Errorf("call %d: %w", i+1, err)
		}
	}
	return rows, nil
}

// reused returns a new encoder and decoder, which each get their last output as their buffer, and a kept reader.
func (c Codec) reused() Codec {
	encode, decode := c.Reusable()
	return Codec{Encode: withLastOutput(encode), Decode: withLastOutput(decode), Open: withLastReader(c.Open)}
}

type openFunc = func(stream []byte, p codec.Params) (codec.RowReader, error)

func withLastReader(open openFunc) openFunc {
	if open == nil {
		return nil
	}
	var last codec.ResettableReader
	return func(stream []byte, p codec.Params) (codec.RowReader, error) {
		if last != nil {
			return last, last.Reset(stream, p)
		}
		reader, err := open(stream, p)
		if err == nil {
			last, _ = reader.(codec.ResettableReader)
		}
		return reader, err
	}
}

func withLastOutput(run Func) Func {
	if run == nil {
		return nil
	}
	var last []byte
	return func(_, input []byte, p codec.Params) ([]byte, error) {
		// Without its spare capacity, the buffer is exactly sized when an input comes twice.
		output, err := run(last[:0:len(last)], input, p)
		if err == nil {
			last = output
		}
		return output, err
	}
}

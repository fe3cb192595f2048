// Package adapter serves Go codecs over the adapter protocol (spec/adapter.md).
package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/version"
	"github.com/tickproof/tickproof/internal/wire"
)

// ErrUnsupported, returned by a codec, skips the case. It is not
// [errors.ErrUnsupported], with which libraries reject versions that they do not know.
var ErrUnsupported = errors.New("unsupported")

// Func is one direction of a codec, with values in wire form. Its result may
// reuse the capacity of buf, which is empty. An error is a rejection. It must not write into input.
type Func func(buf, input []byte, p codec.Params) ([]byte, error)

// Codec is the code for one format.
type Codec struct {
	// Either direction may be nil.
	Encode, Decode Func

	// The rest is optional; spec/adapter.md says how each use is judged.

	// Append reopens a stored stream of count rows, adds values and returns the whole
	// new stream. It may overwrite the stored one.
	Append func(stream []byte, count int, values []byte, p codec.Params) ([]byte, error)
	// Open returns a reader for reading a stream in parts. An [io.Closer] is closed afterwards.
	// A [codec.ResettableReader] is used again, if the codec is Reusable.
	Open func(stream []byte, p codec.Params) (codec.RowReader, error)
	// Reusable returns a new encoder and decoder, either of which may be nil. Each is
	// then called many times, with the memory of its last result as buf.
	Reusable func() (encode, decode Func)
	// Others are further operations of the protocol by name, which the hello
	// lists under "can". Each gets the request's keys as its parameters.
	Others map[codec.Op]Func
}

// Adapter is a set of codecs, and what its hello says about them.
type Adapter struct {
	Name    string
	Version string
	// Codecs are keyed by the name of their format.
	Codecs map[string]Codec
	// Claims narrow the inputs: {"max-count": "65535"}, say.
	Claims map[string]string
	// StrictPanics makes every panic an error. Otherwise a panic that the codec
	// raises on purpose is a rejection, and only a runtime fault is an error.
	StrictPanics bool
}

// badRequest is an error in the request itself, which is not a rejection by the codec.
type badRequest struct{ error }

// paramRepeat is the protocol's key that asks for timed runs.
const paramRepeat = "repeat"

// Builtin returns our own codecs, for whole encodes and decodes.
func Builtin() Adapter { return Of(append(codec.Implemented(), codec.Described()...)...) }

// Of returns our codecs for some formats whose bytes are known. A format without
// a tuned codec is served by its plain reader and writer.
func Of(formats ...*codec.Format) Adapter {
	codecs := map[string]Codec{}
	for _, format := range formats {
		format = format.WithCodec()
		codecs[format.Name] = Codec{
			Encode: func(buf, values []byte, p codec.Params) ([]byte, error) {
				// A table's encoder finds the size of a row itself, so that a timed call parses the columns only once.
				if size := format.Schema.RowBytes(); !format.IsTable() && len(values)%size != 0 {
					return nil, badRequest{fmt.Errorf("%d bytes are not whole rows of %d bytes", len(values), size)}
				}
				return format.Encode(buf, values, p)
			},
			Decode: func(buf, stream []byte, p codec.Params) ([]byte, error) {
				limit := 0
				if _, timed := p[paramRepeat]; timed {
					limit = math.MaxInt32 // a benchmark's data may pass the default limit
				}
				return format.Decode(buf, stream, p, limit)
			},
		}
	}
	return Adapter{Name: "tickproof", Version: version.Number, Codecs: codecs}
}

func (a Adapter) info() port.Info {
	info := port.Info{Name: a.Name, Version: a.Version, Formats: slices.Sorted(maps.Keys(a.Codecs)), Keys: map[string]string{}}
	for name, c := range a.Codecs {
		switch {
		case c.Encode == nil:
			info.Keys[name+".ops"] = string(codec.Decode)
		case c.Decode == nil:
			info.Keys[name+".ops"] = string(codec.Encode)
		}
		if can := c.can(); len(can) > 0 {
			info.Keys[name+".can"] = strings.Join(can, ",")
		}
	}
	maps.Copy(info.Keys, a.Claims)
	return info
}

// session is an adapter with what it keeps between requests, as one process would.
type session struct {
	Adapter
	// reused are the encoders and decoders for reuse=1, by format.
	reused map[string]Codec
}

func (a Adapter) newSession() *session { return &session{a, map[string]Codec{}} }

// call runs one request. Both the protocol and the in-process port come here.
func (s *session) call(op codec.Op, format string, input []byte, p codec.Params) (outcome port.Outcome) {
	run := s.funcFor(op, format, p)
	if run == nil {
		return port.Outcome{Status: port.Unsupported, Message: fmt.Sprintf("no %s for %s", op, format)}
	}
	repeat, err := p.Int(paramRepeat, 0)
	if err != nil {
		return port.Outcome{Status: port.Error, Message: err.Error()}
	}
	defer func() {
		if cause := recover(); cause != nil {
			outcome = port.Outcome{Status: port.Reject, Message: fmt.Sprint("panic: ", cause)}
			if _, fault := cause.(runtime.Error); fault || s.StrictPanics {
				outcome.Status = port.Error
			}
		}
	}()

	var original []byte
	if repeat <= 0 { // a copy would count as the codec's memory in a benchmark
		original = bytes.Clone(input)
	}
	// The first run is untimed: it sizes the buffer that the timed ones reuse.
	output, err := run(nil, input, p)
	began := time.Now()
	for i := int64(0); i < repeat && err == nil; i++ {
		output, err = run(output[:0], input, p)
	}
	switch {
	case errors.Is(err, ErrUnsupported):
		return port.Outcome{Status: port.Unsupported, Message: err.Error()}
	case errors.As(err, new(badRequest)):
		return port.Outcome{Status: port.Error, Message: err.Error()}
	case err != nil:
		return port.Outcome{Status: port.Reject, Message: err.Error()}
	case repeat > 0:
		elapsed := max(time.Since(began), 1)
		keys := map[string]string{"ns": strconv.FormatInt(elapsed.Nanoseconds(), 10)}
		return port.Outcome{Status: port.OK, Payload: output, Elapsed: elapsed, Keys: keys}
	case !bytes.Equal(input, original):
		return port.Outcome{Status: port.OK, Payload: output, Keys: map[string]string{wire.KeyInputChanged: "1"}}
	}
	return port.Outcome{Status: port.OK, Payload: output}
}

// oneWord makes free text fit in a key=value word.
func oneWord(text string) string { return strings.Join(strings.Fields(text), "-") }

package codec_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/plain"
)

var columnSeeds = flag.Int("column-seeds", 400, "inputs for each format in the comparison of tuned and plain code")

func eachColumnInput(t *testing.T, check func(s columnSource, f *codec.Format, values []byte, p codec.Params) error) {
	for _, name := range columnFormats {
		t.Run(name, func(t *testing.T) {
			f, seeds := formatNamed(t, name), *columnSeeds
			if name == "tickpack-price" {
				seeds *= 4
			}
			if testing.Short() {
				seeds /= 10
			}
			for seed := range seeds {
				s := newColumnSource(seed)
				values, p := s.input(f)
				if err := check(s, f, values, p); err != nil {
					t.Fatalf("seed %d, %d rows, %v: %v", seed, f.Schema.Rows(values), p, err)
				}
			}
		})
	}
}

func TestTunedEncodersWriteThePlainWritersBytes(t *testing.T) {
	eachColumnInput(t, func(s columnSource, f *codec.Format, values []byte, p codec.Params) error {
		want, wantErr := f.Write(values, p, nil)

		// A dirty buffer with a prefix, whose capacity ends before its memory does.
		const prefix, dirt = 3, 0xa5
		capacity := prefix + oneOf(s, 0, len(want), len(want), s.IntN(len(want)+20), 2*len(want)+100)
		memory := bytes.Repeat([]byte{dirt}, capacity+64)
		got, err := f.Encode(memory[:prefix:capacity], values, p)

		var refusal, wantRefusal *codecerr.Error
		switch {
		case errors.As(err, &refusal) != errors.As(wantErr, &wantRefusal),
			refusal != nil && (refusal.Rule != wantRefusal.Rule || refusal.Row != wantRefusal.Row):
			return fmt.Errorf("got %v, want %v", err, wantErr)
		case !bytes.Equal(got[prefix:], want):
			return fmt.Errorf("got %.200x, want %.200x", got[prefix:], want)
		case bytes.Count(got[:prefix], []byte{dirt}) != prefix, bytes.Count(memory[capacity:], []byte{dirt}) != 64:
			return errors.New("wrote outside the spare capacity")
		case err == nil && len(got) <= capacity && &got[0] != &memory[0]:
			return errors.New("left a buffer that had the room")
		}
		return nil
	})
}

func TestTunedDecodersAgreeWithThePlainReaders(t *testing.T) {
	eachColumnInput(t, func(s columnSource, f *codec.Format, values []byte, p codec.Params) error {
		rarity := oneOf(s, 1<<30, 1<<30, 50, 4)
		stream, err := f.Write(values, p, func(c plain.Choice) int {
			if s.IntN(rarity) > 0 {
				return 0
			}
			return s.IntN(c.Options)
		})
		if err != nil {
			return nil
		}
		p = f.WithCount(p, values)
		dirty := bytes.Repeat([]byte{0xa5}, oneOf(s, 0, len(values), s.IntN(len(values)+100)))
		if got, err := f.Decode(dirty, stream, p, 0); err != nil || !bytes.Equal(got, values) {
			return fmt.Errorf("%.200x decoded wrongly: %v", stream, err)
		}
		for range 3 {
			if err := decodersAgree(f, s.damage(stream), p, oneOf(s, 5000, 5000, 1+s.IntN(100))); err != nil {
				return err
			}
		}
		return nil
	})
}

func decodersAgree(f *codec.Format, stream []byte, p codec.Params, limit int) error {
	want := f.Read(stream, p, plain.Options{Limit: limit})
	got, err := f.Decode(nil, stream[:len(stream):len(stream)], p, limit)
	var rejection *codecerr.Error
	agree := false
	switch rejected := errors.As(err, &rejection); {
	case !rejected:
		agree = err == nil && want.Err == nil && bytes.Equal(got, want.Values)
	case want.Err == nil:
		agree = rejection.Rule == want.Lenient
	default:
		agree = rejection.Rule == want.Err.Rule && rejection.Kind == want.Err.Kind && rejection.Bit == want.Err.Bit
	}
	if !agree {
		return fmt.Errorf("%.200x: got %d bytes and %v, want %d and %v %s", stream, len(got), err, len(want.Values), want.Err, want.Lenient)
	}
	return nil
}

func TestColumnCodecsDoNotAllocateInTheCallersBuffer(t *testing.T) {
	// On a big-endian processor the table of formats copies the values, once each way.
	copies := 0.0
	if binary.NativeEndian.Uint16([]byte{0, 1}) == 1 {
		copies = 2
	}
	for _, name := range columnFormats {
		f := formatNamed(t, name)
		for seed := range 40 {
			values, p := newColumnSource(seed).input(f)
			stream, err := f.Encode(nil, values, p)
			if err != nil {
				continue
			}
			p = f.WithCount(p, values)
			out, buf := make([]byte, 0, len(stream)), make([]byte, len(values))
			if allocations := testing.AllocsPerRun(3, func() {
				_, _ = f.Encode(out, values, p)
				_, _ = f.Decode(buf, stream, p, 0)
			}); allocations > copies {
				t.Errorf("%s, seed %d: %v allocations", name, seed, allocations)
			}
		}
	}
}

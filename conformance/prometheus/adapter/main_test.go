package main

import (
	"bytes"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/words"
)

func TestLibraryAnswersPassThrough(t *testing.T) {
	format, err := codec.Lookup("gorilla-prometheus")
	if err != nil {
		t.Fatal(err)
	}
	library, err := adapter.InProcess(prometheus(), 0)(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	points := words.Wire([]gorilla.Point{{Time: 1000, Value: 12}, {Time: 2000, Value: 12}, {Time: 3001, Value: 24}})
	stream, err := format.Encode(nil, points, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name        string
		op          codec.Op
		input, want []byte
		status      port.Status
	}{
		{"the 65,536th point", codec.Encode, make([]byte, 16<<16), nil, port.Reject},
		{"our bytes", codec.Encode, points, stream, port.OK},
		{"no header", codec.Decode, stream[:1], nil, port.Error},
		{"no first point", codec.Decode, stream[:2], nil, port.Reject},
		{"our values", codec.Decode, stream, points, port.OK},
	} {
		got, err := library.Call(t.Context(), port.Request{Op: c.op, Format: format, Payload: c.input, Repeat: 2})
		if err != nil || got.Status != c.status || !bytes.Equal(got.Payload, c.want) {
			t.Errorf("%s: %s %x %s, %v", c.name, got.Status, got.Payload, got.Message, err)
		}
	}
}

package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/streams"
)

// entry is one codec on one input, while it is measured.
type entry struct {
	result *Result
	table  *Table
	format *codec.Format
	codec  caller
	// ops are the directions that the codec has. If it lacks one, our codec does that one.
	ops    []codec.Op
	pieces []piece
	cut    cutter
	// skipsMemory saves the restarts that measuring memory takes.
	skipsMemory bool
}

// fault is a failure of one codec, which then gets no figures. Any other error ends the run.
type fault struct {
	status  port.Status
	message string
	mishap  Mishap
}

func (f *fault) Error() string { return f.message }

// recordFault records a fault in the entry's result, and returns any other error.
func (e *entry) recordFault(err error) error {
	f, ok := errors.AsType[*fault](err)
	if !ok {
		return err
	}
	r := e.result
	*r = Result{Format: r.Format, Role: r.Role, Name: r.Name, Version: r.Version, Failure: f.message, Mishap: f.mishap}
	if f.status == port.Unsupported {
		r.Failure, r.Skipped = "", f.message
	}
	return nil
}

// call completes a request with a piece, and sends it.
func (e *entry) call(ctx context.Context, request port.Request, p *piece) (port.Outcome, error) {
	op := request.Op
	request.Format, request.Payload, request.Case = e.format, p.values, p.caseID
	if op == codec.Decode {
		request.Payload, request.ResultBytes = p.stream, len(p.values)
		if p.caseID != "" {
			request.Case += port.OwnStream
		}
	}
	request.Params = e.format.ParamsFor(op, e.format.WithColumns(e.format.WithCount(p.params, p.values)))
	by := e.codec
	if !slices.Contains(e.ops, op) {
		by = new(local)
	}
	outcome, err := by.Call(ctx, request)
	if err == nil && outcome.Status != port.OK {
		message := safetext.Clip(outcome.Message, 200)
		f := &fault{status: outcome.Status, message: fmt.Sprintf("%s: %s: %s", op, outcome.Status, message)}
		if outcome.Status == port.Reject {
			f.mishap = map[codec.Op]Mishap{codec.Encode: Refused, codec.Decode: Lost}[op]
		}
		err = f
	}
	return outcome, err
}

// run makes one call and checks its result: values against the input, and a
// stream that was not seen before by decoding it.
func (e *entry) run(ctx context.Context, op codec.Op, p *piece, repeat int) (time.Duration, error) {
	outcome, err := e.call(ctx, port.Request{Op: op, Repeat: repeat}, p)
	if err != nil {
		return 0, err
	}
	switch {
	case op == codec.Decode && !bytes.Equal(outcome.Payload, p.values):
		err = &fault{mishap: Lost, message: "loses data: " + e.difference(p.values, outcome.Payload)}
	case op == codec.Encode && (p.stream == nil || !bytes.Equal(outcome.Payload, p.stream)):
		p.stream = append([]byte{}, outcome.Payload...)
		_, err = e.run(ctx, codec.Decode, p, 0)
	}
	return outcome.Elapsed, err
}

func (e *entry) difference(want, got []byte) string {
	schema := e.format.Schema
	if len(got) != len(want) {
		return fmt.Sprintf("%d bytes of values came back as %d", len(want), len(got))
	}
	row := streams.CommonPrefix(want, got) / schema.RowBytes()
	return fmt.Sprintf("row %d of a stream, %s, came back as %s", row, schema.FormatRow(want, row), schema.FormatRow(got, row))
}

// pass runs over some pieces and returns the time of all repeats, or 0 if the
// port gives none.
func (e *entry) pass(ctx context.Context, op codec.Op, pieces []piece, repeat int) (total time.Duration, err error) {
	for i := range pieces {
		elapsed, err := e.run(ctx, op, &pieces[i], repeat)
		if err != nil {
			return 0, err
		}
		total += elapsed
	}
	return total, nil
}

// check makes every round trip and takes the size.
func (e *entry) check(ctx context.Context) error {
	if _, err := e.pass(ctx, codec.Encode, e.pieces, 0); err != nil {
		return err
	}
	r := e.result
	r.Streams = len(e.pieces)
	if !slices.Contains(e.ops, codec.Encode) {
		return nil
	}
	for _, p := range e.pieces {
		r.Size += int64(len(p.stream))
	}
	if !e.format.KnownBytes() {
		return nil
	}
	for _, p := range e.pieces {
		if r.Role != Builtin && !e.ourDecoderReads(p) {
			r.Blocks, r.GridBlocks = 0, 0
			r.Note = "it reads its own streams, but our decoder does not; tickproof run says why"
			return nil
		}
		if e.format.PriceGrid {
			stream := io.NewSectionReader(bytes.NewReader(p.stream), 0, int64(len(p.stream)))
			totals, err := e.format.Inspect(stream, anyRows, func(any) {})
			if err != nil {
				return err
			}
			blocks := totals.(codec.PriceTotals)
			r.GridBlocks, r.Blocks = r.GridBlocks+blocks.GridBlocks, r.Blocks+blocks.Blocks
		}
	}
	return nil
}

func (e *entry) ourDecoderReads(p piece) bool {
	values, err := e.format.Decode(nil, p.stream, e.format.WithCount(nil, p.values), max(1, e.format.Schema.Rows(p.values)))
	return err == nil && bytes.Equal(values, p.values)
}

// measureMemory measures a first call in each direction: in this process with no
// buffer to reuse, and in a port that was just restarted.
func (e *entry) measureMemory(ctx context.Context) error {
	if e.skipsMemory {
		return nil
	}
	for _, op := range e.ops {
		var outcome port.Outcome
		var err error
		call := func() { outcome, err = e.call(ctx, port.Request{Op: op, Repeat: 1, Memory: true}, &e.pieces[0]) }
		switch by := e.codec.(type) {
		case *local:
			by.buf = nil
			e.result.PeakHeap = max(e.result.PeakHeap, peakHeap(call))
		case port.Port:
			if op == e.ops[0] {
				by.Restart()
			}
			call()
			e.result.PeakResident = max(e.result.PeakResident, outcome.PeakMemory)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

package probe

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/probe/layoutprobe"
)

// findLayout asks the encoder of an any- format whose rows a Gorilla codec could hold.
func (f *Format) findLayout(ctx context.Context, p port.Port, claimed claims.Limits) error {
	rows := f.Declared.Schema
	points := rows.SameRows(codec.PointSchema)
	asked := layoutprobe.Port{Times: points || rows.SameRows(codec.IntSchema), Values: points || rows.SameRows(codec.FloatSchema)}
	if f.Declared.KnownBytes() || f.Declared.IsTable() || !asked.Times && !asked.Values || !claimed.Takes(codec.Encode) {
		return nil
	}
	var fatal error
	hangs := 0
	call := func(op codec.Op, payload []byte, params codec.Params) ([]byte, bool) {
		if fatal != nil || hangs >= mostHangs {
			return nil, false
		}
		var outcome port.Outcome
		outcome, fatal = p.Call(ctx, port.Request{Op: op, Format: f.Declared, Payload: payload, Params: f.Declared.ParamsFor(op, params)})
		if outcome.Status == port.Timeout {
			hangs++
		}
		return outcome.Payload, fatal == nil && outcome.Status == port.OK
	}
	bounds := claimed.OnlyUnchecked()
	asked.Encode = func(values []byte, start int64) ([]byte, bool) {
		params := f.Declared.ParamsFor(codec.Encode, codec.Params{}.With(codec.ParamStart, start))
		if bounds.Outside(values, params) != "" {
			return nil, false
		}
		return call(codec.Encode, values, params)
	}
	if claimed.Takes(codec.Decode) {
		asked.Decode = func(stream []byte, count int) ([]byte, bool) {
			return call(codec.Decode, stream, codec.Params{}.With(codec.ParamCount, int64(count)))
		}
	}
	found, err := layoutprobe.Find(asked)
	if err == nil {
		f.Layout = &found
	}
	errors.As(err, &f.NoLayout)
	return fatal
}

func (f *Format) layoutLines() (lines []string) {
	table := func(words []layout.Line) {
		for _, line := range words {
			lines = append(lines, fmt.Sprintf("  %-15s%s", line.Topic, line.Text))
		}
	}
	if f.NoLayout != nil {
		lines = append(lines, "No layout: "+f.NoLayout.Problem+". It is judged by round trips.")
		if len(f.NoLayout.Found) > 0 {
			lines = append(lines, "The probe got this far:")
		}
		table(f.NoLayout.Found)
	}
	if f.Layout == nil {
		return lines
	}
	l := f.Layout.Layout
	lines = append(lines, fmt.Sprintf("Layout, confirmed on %d fresh series:", f.Layout.Equal))
	table(l.Words())
	if name, differences := l.Nearest(); len(differences) == 0 {
		lines = append(lines, "That is the format "+name+".")
	} else {
		lines = append(lines, "That is no named format. The nearest is "+name+", which has instead:")
		for _, d := range differences {
			table([]layout.Line{{Topic: d.Topic, Text: d.Other}})
		}
	}
	if f.Layout.Lost > 0 {
		lines = append(lines, fmt.Sprintf("On %d more series the port wrote other bytes, which lose data. `run` shows why.", f.Layout.Lost))
	}
	if len(l.Unknown) > 0 {
		lines = append(lines, "Neither the encoder nor the decoder showed these, so they are left untested: "+strings.Join(l.Unknown, ", ")+".")
	}
	for _, waste := range l.Waste() {
		lines = append(lines, "Wasteful by design: "+waste)
	}
	return lines
}

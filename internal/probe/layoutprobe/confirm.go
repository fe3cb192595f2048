package layoutprobe

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/streams"
)

// contradicted is the error for series that the port keeps, but writes in other bytes than the layout's.
type contradicted struct {
	samples []sample
	problem string
}

func (e *contradicted) Error() string { return e.problem }

// agreement is how a port's stream stands to a layout.
type agreement int

const (
	outsideLayout agreement = iota // the layout gives no stream, and the port's is of no use either
	sameBytes
	dataLost
	otherBytes // they hold the data, so the layout is not the port's
)

func (a *attempt) compare(codec *layout.Codec, s sample) agreement {
	stream, err := codec.Write(s.rows, s.start, nil)
	switch {
	case err == nil && bytes.Equal(stream, s.stream):
		return sameBytes
	case errors.Is(err, layout.ErrUnknown):
		return outsideLayout
	case a.decodesTo(s.stream, s.series), a.port.Decode == nil && err == nil && readsBack(codec, s, a.count(s.series)):
		return otherBytes
	case err != nil:
		return outsideLayout
	}
	return dataLost
}

// confirm holds a layout against all that the port has been asked, and then against fresh series.
func (a *attempt) confirm(l layout.Layout) (Result, error) {
	codec, err := l.Compile()
	if err != nil {
		return Result{}, fmt.Errorf("its parts do not make a layout: %w", err)
	}
	const wanted, draws = 200, 600
	result := Result{Layout: l}
	var against []sample
	for _, earlier := range a.asked {
		if s, ok := a.ask(earlier); ok && a.compare(codec, s) == otherBytes {
			against = append(against, s)
		}
	}
	for draw := 0; draw < draws && result.Equal+result.Lost+len(against) < wanted; draw++ {
		count := 1 + a.random.Below(8)
		if draw%20 == 0 {
			count = 100 + a.random.Below(200)
		}
		s, ok := a.ask(a.drawSeries(count, draw%4 == 0 && draw%40 != 0))
		if !ok {
			continue
		}
		switch a.compare(codec, s) {
		case sameBytes:
			result.Equal++
		case dataLost:
			result.Lost++
		case otherBytes:
			against = append(against, s)
		}
	}
	total := result.Equal + result.Lost + len(against)
	// These series are hard, and one fault can spoil most of them. But only a decoder that works
	// can vouch that the other bytes lose data. Without one, most series have to be equal.
	enough := total / 2
	if a.port.Decode != nil && a.keeps(a.build(a.steady, make([]int64, a.columns()))) {
		enough = total / 5
	}
	switch {
	case len(against) > 0:
		return Result{}, &contradicted{against, a.contradiction(codec, against)}
	case result.Equal <= enough || total < wanted/4:
		return Result{}, fmt.Errorf("the nearest layout gives the port's bytes for only %d of %d fresh series", result.Equal, total)
	}
	return result, nil
}

func (a *attempt) contradiction(codec *layout.Codec, against []sample) string {
	shortest := slices.MinFunc(against, func(x, y sample) int { return len(x.rows) - len(y.rows) })
	problem := fmt.Sprintf("the port keeps %d series in other bytes than the nearest layout's. The shortest has %d rows, ",
		len(against), a.count(shortest.series))
	stream, err := codec.Write(shortest.rows, shortest.start, nil)
	if err != nil {
		return problem + "which that layout cannot hold: " + err.Error()
	}
	at := streams.CommonPrefix([]byte(shortest.bits), []byte(a.layout.BitOrder.Unpack(stream)))
	return problem + fmt.Sprintf("and its stream differs from bit %d on", at)
}

// preferNamed returns the layout of a named format, if that agrees with the port on all that l does.
// Equal bytes can have several descriptions, and the named one is the codec's own.
func (a *attempt) preferNamed(l layout.Layout) layout.Layout {
	found, err := l.Compile()
	if err != nil {
		return l
	}
	for _, named := range layout.All() {
		candidate := named.Layout
		candidate.Unknown = l.Unknown
		if (candidate.Times != nil) != a.port.Times || (candidate.Values != nil) != a.port.Values ||
			candidate.End.CountOutside != l.End.CountOutside {
			continue
		}
		if codec, err := candidate.Compile(); err == nil && a.agreesAsWell(codec, found) {
			return candidate
		}
	}
	return l
}

// agreesAsWell reports whether a codec does as the port did wherever the one that was found does.
func (a *attempt) agreesAsWell(codec, found *layout.Codec) bool {
	for _, s := range a.asked {
		stream, ok := a.encode(s)
		agrees := func(c *layout.Codec) bool {
			written, err := c.Write(s.rows, s.start, nil)
			return ok && err == nil && bytes.Equal(written, stream)
		}
		if !agrees(codec) && agrees(found) {
			return false
		}
	}
	return !slices.ContainsFunc(a.understood, func(s sample) bool { return !readsBack(codec, s, a.count(s.series)) })
}

// Package layoutprobe finds the layout of a Gorilla codec by asking it to encode chosen series.
//
// A steady series, with equal gaps and one value, is coded as a head and then a zero bit for each cell. Changing
// one cell shows where that cell's code begins and what it looks like. From there the probe works out the time
// buckets, the head, the coding of values and the end. It asks the decoder about whatever the encoder never
// shows, and then confirms the whole on series that played no part in finding it.
package layoutprobe

import (
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/internal/plain/layout"
	"github.com/tickproof/tickproof/internal/synthetic/splitmix"
)

// Port is the codec under the probe. Rows are in wire form. A call that gives no result, for any reason, is not ok.
type Port struct {
	// Times and Values say what a row holds. A point has both.
	Times, Values bool
	Encode        func(rows []byte, start int64) (stream []byte, ok bool)
	// Decode is nil if the port only encodes.
	Decode func(stream []byte, count int) (rows []byte, ok bool)
}

// Result is a layout that was confirmed.
type Result struct {
	Layout layout.Layout
	// Equal counts the fresh series for which the port wrote the layout's bytes.
	Equal int
	// Lost counts the others. The port does not get them back either, so they show a fault and no other layout.
	Lost int
}

// NotFound is the error for a codec that is no Gorilla, or that the options cannot describe.
type NotFound struct {
	// Found lists what the probe had worked out.
	Found []layout.Line
	// Problem says where it stopped.
	Problem string
}

func (e *NotFound) Error() string { return e.Problem }

// attempt is one try at a layout, in one bit order and around one steady series.
type attempt struct {
	*memo
	steady steady
	random *splitmix.Rand
	layout layout.Layout
	// topics are those of [layout.Layout.Words] that are settled.
	topics []string

	spans    []span
	dods     []int64         // the deltas of delta that the encoder was seen to take
	evidence []sample        // what the coding of values and the end must explain
	tied     []layout.Values // codings of values that explain it equally well
	// understood are streams of ours that the decoder read as we meant them.
	understood []sample
}

// Find returns the port's layout, or a [*NotFound].
func Find(port Port) (Result, error) {
	asked := newMemo(port)
	furthest := &NotFound{Problem: "the encoder took none of the short steady series that the probe begins with"}
	tried := false
	for _, steady := range asked.steadySeries() {
		for _, order := range layout.BitOrders {
			a := &attempt{memo: asked, steady: steady, random: splitmix.New(1)}
			a.layout = layout.Layout{BitOrder: order, Padding: layout.PadZeros}
			result, err := a.run()
			if err == nil {
				return result, nil
			}
			if found := a.found(); !tried || len(found) > len(furthest.Found) {
				furthest, tried = &NotFound{found, err.Error()}, true
			}
			// Another steady series helps only where the head could not hold this one.
			if a.settled("head") {
				return Result{}, furthest
			}
		}
	}
	return Result{}, furthest
}

func (a *attempt) run() (Result, error) {
	for _, step := range []func() error{a.findCells, a.findBuckets, a.findHead} {
		if err := step(); err != nil {
			return Result{}, err
		}
	}
	a.gatherEvidence()
	// A series that contradicts the layout is what the next round learns from.
	const rounds, lessons = 3, 20
	var contradiction *contradicted
	for range rounds {
		if err := a.findValuesAndEnd(); err != nil {
			return Result{}, err
		}
		complete := a.preferNamed(a.askDecoder(a.layout.Clone()))
		result, err := a.confirm(complete)
		if !errors.As(err, &contradiction) {
			return result, err
		}
		a.evidence = append(a.evidence, contradiction.samples[:min(len(contradiction.samples), lessons)]...)
	}
	return Result{}, contradiction
}

func (a *attempt) findValuesAndEnd() error {
	if err := a.findValues(); err != nil {
		return err
	}
	return a.findEnd()
}

// findCells checks that each cell of a steady series takes one bit, which also tells the bit order.
func (a *attempt) findCells() error {
	const cells = 12
	first := 0
	for cell := range cells {
		at, ok := a.offsetOfCell(a.steady, make([]int64, cells), cell)
		if cell == 0 {
			first = at
		}
		if !ok || at != first+cell {
			return fmt.Errorf("it is no Gorilla: in a series of %s, a row does not cost %s", a.steadyWords(), a.rowCostWords())
		}
	}
	a.settle("rows", "bit order")
	return nil
}

func (a *attempt) steadyWords() string {
	switch {
	case !a.port.Times:
		return "equal values"
	case !a.port.Values:
		return "equal steps"
	}
	return "equal gaps and equal values"
}

func (a *attempt) rowCostWords() string {
	if a.columns() == 2 {
		return "exactly two bits"
	}
	return "exactly one bit"
}

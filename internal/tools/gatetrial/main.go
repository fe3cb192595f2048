// Command gatetrial counts how often the gate of `tickproof bench` is right on
// this machine. Each trial stores a fresh baseline, and then gates the same port
// and one that does a quarter more work in one direction of one format.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/internal/bench"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/port/process"
)

var (
	trials  = flag.Int("trials", 20, "number of trials")
	rows    = flag.Int("n", 10_000, "rows of each input")
	names   = flag.String("format", "tickpack-price,gorilla-xor", "the port's `formats`, separated by commas")
	against = flag.Bool("against", false, "gate against an old build instead of a baseline")
	busy    = flag.Int("busy", 0, "keep so many threads busy meanwhile")
	serve   = flag.String("serve", "", "be the port, slowed in this `FORMAT/OP` or in none")
)

const unchanged = "none"

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *serve != "" {
		err = adapter.Serve(os.Stdin, os.Stdout, portSlowedIn(*serve))
	} else {
		err = count(ctx)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "gatetrial:", err)
		os.Exit(1)
	}
}

// portSlowedIn does each call's work four times, and five times where it is slowed.
func portSlowedIn(place string) adapter.Adapter {
	repeated := func(name string, op codec.Op, work adapter.Func) adapter.Func {
		times := 4
		if place == placeOf(name, op) {
			times = 5
		}
		return func(buf, input []byte, p codec.Params) (_ []byte, err error) {
			for i := 0; i < times && err == nil; i++ {
				buf, err = work(buf[:0], input, p)
			}
			return buf, err
		}
	}
	a := adapter.Builtin()
	for name, c := range a.Codecs {
		a.Codecs[name] = adapter.Codec{
			Encode: repeated(name, codec.Encode, c.Encode),
			Decode: repeated(name, codec.Decode, c.Decode),
		}
	}
	return a
}

func placeOf(format string, op codec.Op) string { return format + "/" + string(op) }

func count(ctx context.Context) error {
	// One input of each kind gives the gate only one chance to see the loss.
	inputs := slices.CompactFunc(bench.Synthetic(*rows), func(a, b bench.Input) bool { return a.Column == b.Column })
	options := bench.Options{Rounds: bench.DefaultRounds, Threshold: bench.DefaultThreshold}
	var places []string
	for name := range strings.SplitSeq(*names, ",") {
		format, err := codec.Lookup(name)
		if err != nil {
			return err
		}
		options.Formats = append(options.Formats, format)
		places = append(places, placeOf(format.Name, codec.Encode), placeOf(format.Name, codec.Decode))
	}
	for range *busy {
		go func() {
			for ctx.Err() == nil {
				bench.Synthetic(*rows)
			}
		}()
	}
	passed, caught := 0, 0
	for i := range *trials {
		place := places[i%len(places)]
		same, slowed, err := trial(ctx, inputs, options, place)
		if err != nil {
			return err
		}
		if same.Held {
			passed++
		}
		inPlace := func(f bench.Finding) bool { return placeOf(f.Format, codec.Op(f.What)) == place }
		if slices.ContainsFunc(slowed.Failures, inPlace) {
			caught++
		}
		fmt.Printf("%2d  unchanged: %s; slowed in %s: %s\n", i+1, verdict(same), place, verdict(slowed))
	}
	fmt.Printf("The gate passed the unchanged port %d times of %d, and caught the slowdown %d times of %d.\n",
		passed, *trials, caught, *trials)
	if passed < *trials || 20*caught < 19**trials {
		return errors.New("the aim is to pass every time, and to catch 19 of 20")
	}
	return nil
}

func trial(ctx context.Context, inputs []bench.Input, options bench.Options, place string) (same, slowed *bench.Gate, err error) {
	if !*against {
		if options.Baseline, err = storedBaseline(ctx, inputs, options); err != nil {
			return nil, nil, err
		}
	}
	var gates []*bench.Gate
	for _, place := range []string{unchanged, place} {
		report, err := measure(ctx, inputs, options, place)
		if err != nil {
			return nil, nil, err
		}
		gates = append(gates, report.Gates[0])
	}
	return gates[0], gates[1], nil
}

func storedBaseline(ctx context.Context, inputs []bench.Input, options bench.Options) (*bench.Report, error) {
	options.Costs = true
	report, err := measure(ctx, inputs, options, unchanged)
	if err != nil {
		return nil, err
	}
	var stored bytes.Buffer
	if err := report.WriteJSON(&stored); err != nil {
		return nil, err
	}
	return bench.ReadBaseline(stored.Bytes())
}

func measure(ctx context.Context, inputs []bench.Input, options bench.Options, place string) (_ *bench.Report, err error) {
	if options.Port, err = start(ctx, place); err != nil {
		return nil, err
	}
	defer options.Port.Close()
	if *against {
		if options.Old, err = start(ctx, unchanged); err != nil {
			return nil, err
		}
		defer options.Old.Close()
	}
	return bench.Run(ctx, inputs, options)
}

func start(ctx context.Context, place string) (port.Port, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	limits := process.Options{Timeout: port.DefaultTimeout, Memory: port.DefaultMemory}
	return process.Adapter([]string{self, "-serve", place}, limits)(ctx)
}

func verdict(gate *bench.Gate) string {
	if gate.Held {
		return "held"
	}
	var findings []string
	for _, f := range gate.Failures {
		findings = append(findings, fmt.Sprintf("%s %s %s", f.Format, f.What, f.Message))
	}
	return strings.Join(findings, ", ")
}

package gorilla_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/gorilla"
)

// This is Figure 2 of the paper.
func ExampleAppendBlock() {
	points := []gorilla.Point{{Time: 1427162462, Value: 12}, {Time: 1427162522, Value: 12}, {Time: 1427162582, Value: 24}}
	stream, err := gorilla.AppendBlock(nil, gorilla.DefaultStart(points), points)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", stream)
	fmt.Println(gorilla.DecodeBlock(nil, stream, len(points), 0))
	// Output:
	// 000000005510c52000f900a0000000000002fc6b06
	// [{1427162462 12} {1427162522 12} {1427162582 24}] <nil>
}

func ExampleAppendXOR() {
	stream := gorilla.AppendXOR(nil, []float64{12, 12, 24})
	fmt.Printf("%x\n", stream)
	fmt.Println(gorilla.DecodeXOR(nil, stream, 0))
	// Output:
	// 0340280000000000006b06
	// [12 12 24] <nil>
}

func ExampleAppendTSZ() {
	_, err := gorilla.AppendTSZ(nil, 0, []gorilla.Point{{Time: 16384, Value: 1}})
	fmt.Println(err)
	// Output:
	// input does not fit the format at row 0: time 16384 is not 0 to 16383 after start 0 (GORILLA-FIRST-DELTA-RANGE)
}

func ExampleDecodePrometheus() {
	chunk, err := gorilla.AppendPrometheus(nil, []gorilla.Point{{Time: 1000, Value: 0.1}})
	if err != nil {
		log.Fatal(err)
	}
	_, err = gorilla.DecodePrometheus(nil, chunk[:len(chunk)-1], 0)
	if broken, ok := errors.AsType[*codecerr.Error](err); ok {
		fmt.Println(errors.Is(err, codecerr.ErrTruncated), broken.Rule, broken.Bit)
	}
	// Output:
	// true STREAM-CUT 32
}

func ExamplePrometheusAppender() {
	var a gorilla.PrometheusAppender
	for _, p := range []gorilla.Point{{Time: 1000, Value: 12}, {Time: 16000, Value: 12}, {Time: 31000, Value: 24}} {
		if err := a.Append(p); err != nil {
			log.Fatal(err)
		}
	}
	stored := a.Bytes(nil)

	var later gorilla.PrometheusAppender // perhaps in another process
	if err := later.Resume(stored); err != nil {
		log.Fatal(err)
	}
	if err := later.Append(gorilla.Point{Time: 45998, Value: 12}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d points: %x\n", later.Len(), later.Bytes(nil))
	// Output:
	// 4 points: 0004d00f402800000000000098753583bffea0
}

// A refused point leaves the block as it was.
func ExampleBlockAppender() {
	var a gorilla.BlockAppender
	a.Reset(7200)
	for _, time := range []int64{7260, 1 << 40, 7320} {
		if err := a.Append(gorilla.Point{Time: time, Value: 1}); err != nil {
			fmt.Println(errors.Is(err, codecerr.ErrRefused))
		}
	}
	fmt.Println(gorilla.DecodeBlock(nil, a.Bytes(nil), a.Len(), 0))
	// Output:
	// true
	// [{7260 1} {7320 1}] <nil>
}

func ExampleXORIterator() {
	var it gorilla.XORIterator
	it.Reset(gorilla.AppendXOR(nil, []float64{1, 2, 3, 4}), 0)
	it.Skip(2)
	for it.Next() {
		fmt.Println(it.At())
	}
	if err := it.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 3
	// 4
}

func ExampleXORBound() {
	buf := make([]byte, 0, gorilla.XORBound(3))
	stream := gorilla.AppendXOR(buf, []float64{12, 12, 24})
	fmt.Println(len(stream), cap(stream))
	// Output:
	// 11 39
}

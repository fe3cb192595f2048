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

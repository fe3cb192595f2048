package tickpack_test

import (
	"fmt"
	"log"
	"math"

	"github.com/tickproof/tickproof/codec/tickpack"
)

func Example() {
	prices := []float64{101.30, 101.31, 101.31, 101.29, 101.30}
	stream, err := tickpack.AppendPrices(nil, prices, tickpack.DefaultBlockSize)
	if err != nil {
		log.Fatal(err)
	}
	back, err := tickpack.DecodePrices(nil, stream, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(stream), "bytes:", back)
	// Output:
	// 11 bytes: [101.3 101.31 101.31 101.29 101.3]
}

func ExampleAppendPricesFunc() {
	prices := []float64{4500.25, 4500.75, 4500.50, 4500.50, math.NaN(), 4500.25}
	_, err := tickpack.AppendPricesFunc(nil, prices, 3, func(b tickpack.Block) {
		if b.Path == tickpack.Grid {
			fmt.Printf("from %d: scale %d, tick %d, %v\n", b.Start, b.Scale, b.Tick, b.Mode)
		} else {
			fmt.Printf("from %d: %v, %v\n", b.Start, b.Path, b.Reason)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// from 0: scale 2, tick 25, Packed
	// from 3: gorilla, no-scale
}

func ExampleDecodePrices_limit() {
	stream, _ := tickpack.AppendPrices(nil, make([]float64, 1000), tickpack.DefaultBlockSize)
	_, err := tickpack.DecodePrices(nil, stream, 100)
	fmt.Println(err)
	// Output:
	// output limit exceeded at bit 0: 1000 values are more than the limit of 100 (STREAM-LIMIT)
}

func ExampleAppendTimes() {
	stream := tickpack.AppendTimes(nil, []int64{1000, 1060, 1120, 1181})
	fmt.Println(tickpack.DecodeTimes(nil, stream, 0))
	// Output:
	// [1000 1060 1120 1181] <nil>
}

func ExampleAppendSizes() {
	stream, _ := tickpack.AppendSizes(nil, []int64{100, 200, 100, 37}, tickpack.DefaultBlockSize)
	fmt.Println(tickpack.DecodeSizes(nil, stream, 0))
	// Output:
	// [100 200 100 37] <nil>
}

package tickcsv_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/tickcsv"
)

func Example() {
	text := "symbol,exchange,side,condition,sendtime,recvtime,price,size\n" +
		"ESH8,F,B,0,60300000,60300002,2681.50,10\n" +
		"GEM8-GEU8,F,A,0,60299990,60299992,-0.14,007\n"
	stream := tickcsv.Encode(nil, []byte(text))

	back, err := tickcsv.Decode(nil, stream, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(back))
	// Output:
	// symbol,exchange,side,condition,sendtime,recvtime,price,size
	// ESH8,F,B,0,60300000,60300002,2681.50,10
	// GEM8-GEU8,F,A,0,60299990,60299992,-0.14,007
}

func ExampleDecode_errors() {
	stream := tickcsv.Encode(nil, []byte("ESH8,F,B,0,60300000,60300002,2681.50,10\n"))

	_, err := tickcsv.Decode(nil, stream, 10)
	fmt.Println(errors.Is(err, codecerr.ErrLimit))

	_, err = tickcsv.Decode(nil, stream[:len(stream)-1], 0)
	if fault, ok := errors.AsType[*codecerr.Error](err); ok {
		fmt.Println(fault.Rule)
	}
	// Output:
	// true
	// CSV-CUT
}

func ExampleWriter() {
	var stream bytes.Buffer
	w := tickcsv.NewWriter(&stream)
	for i := range 10000 {
		fmt.Fprintf(w, "ESH8,F,B,0,%d,%[1]d,2681.%d,%d\r\n", 60300000+5*i, 25*(i%4), 1+i%9)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	stats := w.Stats()
	fmt.Printf("%d records of %d bits; %.1fx\n", stats.Records, stats.RecordBits(), stats.Ratio())
	// Output: 10000 records of 12 bits; 19.7x
}

func ExampleReader() {
	stream := bytes.NewReader(tickcsv.Encode(nil, []byte("any text at all\n")))
	if _, err := io.Copy(os.Stdout, tickcsv.NewReader(stream)); err != nil {
		log.Fatal(err)
	}
	// Output: any text at all
}

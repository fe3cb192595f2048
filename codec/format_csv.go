package codec

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/codec/tickcsv"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/plain/plaincsv"
)

var tickpackCSVFormat = &Format{
	Name:        "tickpack-csv",
	Kind:        Text,
	Schema:      TextSchema,
	Magic:       tickcsv.Magic,
	SlowToWrite: true,
	Params:      []Param{{Name: ParamBlock, Op: Encode, Samples: []string{"64", "100", "256", "1000", "4096", "65536"}}},
	Encode: func(dst, text []byte, p Params) ([]byte, error) {
		size, err := csvBlockSize(p)
		if err != nil {
			return dst, err
		}
		return tickcsv.EncodeSize(dst, text, size)
	},
	Decode: func(buf, stream []byte, _ Params, limit int) ([]byte, error) {
		return tickcsv.Decode(buf[:0], stream, limit)
	},
	Read: func(stream []byte, _ Params, options plain.Options) *plain.Reading {
		return plaincsv.Read(stream, options)
	},
	Write: func(text []byte, p Params, choose plain.Chooser) ([]byte, error) {
		size, err := p.Int(ParamBlock, tickcsv.DefaultBlockSize)
		if err != nil {
			return nil, err
		}
		return plaincsv.Write(text, size, choose)
	},
	StreamParams: func(stream []byte) Params {
		size, err := tickcsv.BlockSize(stream)
		if err != nil {
			return nil
		}
		return Params{}.With(ParamBlock, int64(size))
	},
	Streaming: csvStreaming,
	Inspect:   inspectCSV,
	Repair:    tickcsv.Repair,
}

// csvBlockSize returns the block parameter. One that is out of range stays so,
// whatever the size of an int, for the codec to refuse.
func csvBlockSize(p Params) (int, error) {
	size, err := p.Int(ParamBlock, tickcsv.DefaultBlockSize)
	return int(min(max(size, 0), tickcsv.MaxBlockSize+1)), err
}

// csvListedBlocks bounds the table, since a stream can have a block for each byte.
const csvListedBlocks = 1000

var csvDictionaries = []string{"symbol", "esc", "send", "recv", "price", "size"}

func inspectCSV(stream *io.SectionReader, _ Params) (*Inspection, error) {
	header := append([]string{"block", "text bytes", "records", "kept bytes"}, csvDictionaries...)
	out := &Inspection{Header: append(header, "widths", "bytes a record", "header bytes", "ratio")}
	total, err := tickcsv.Inspect(io.NewSectionReader(stream, 0, stream.Size()), func(block tickcsv.Stats) {
		if len(out.Rows) == csvListedBlocks {
			return
		}
		row := []string{strconv.Itoa(len(out.Rows)), fmt.Sprint(block.TextBytes), fmt.Sprint(block.Records), fmt.Sprint(block.KeptBytes)}
		for _, dictionary := range block.Dictionaries {
			row = append(row, strconv.Itoa(dictionary.Entries))
		}
		out.Rows = append(out.Rows, append(row, csvWidths(block), fmt.Sprintf("%.0f", block.BytesPerRecord()),
			fmt.Sprint(block.HeaderBytes()), fmt.Sprintf("%.2fx", block.Ratio())))
	})
	if err != nil {
		return nil, err
	}
	out.Summary = csvSummary(total)
	if total.Blocks > csvListedBlocks {
		out.Notes = []string{fmt.Sprintf("The table lists the first %d of %d blocks.", csvListedBlocks, total.Blocks)}
	}
	return out, nil
}

func csvSummary(total tickcsv.Stats) []string {
	lines := []string{
		fmt.Sprintf("text: %d bytes; records: %d; bytes kept as they are: %d", total.TextBytes, total.Records, total.KeptBytes),
		fmt.Sprintf("stream: %d bytes, %d of them headers; blocks: %d", total.StreamBytes, total.HeaderBytes(), total.Blocks),
	}
	if total.TextBytes == 0 {
		return lines
	}
	if total.Records == 0 {
		lines = append(lines, "no line has the form symbol,exchange,side,condition,sendtime,recvtime,price,size with whole-number times, so nothing is compressed")
	} else {
		sizes := make([]string, len(csvDictionaries))
		for i, name := range csvDictionaries {
			sizes[i] = fmt.Sprintf("%s %d", name, total.Dictionaries[i].Entries)
		}
		scope := ""
		if total.Blocks > 1 {
			scope = " (fullest block)"
		}
		lines = append(lines,
			fmt.Sprintf("dictionary sizes%s: %s", scope, strings.Join(sizes, ", ")),
			fmt.Sprintf("widths%s: %s bits", scope, csvWidths(total)),
			fmt.Sprintf("bytes a record: %.2f", total.BytesPerRecord()))
	}
	return append(lines, fmt.Sprintf("ratio: %.2fx with headers, %.2fx without", total.Ratio(), total.PayloadRatio()))
}

func csvWidths(stats tickcsv.Stats) string {
	widths := make([]string, len(stats.Dictionaries))
	for i, dictionary := range stats.Dictionaries {
		widths[i] = strconv.Itoa(dictionary.Width)
	}
	return fmt.Sprintf("%s = %d", strings.Join(widths, "+"), stats.RecordBits())
}

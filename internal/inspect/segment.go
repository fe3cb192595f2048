package inspect

import (
	"errors"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/option"
	"github.com/tickproof/tickproof/internal/promsegment"
)

const optAll option.Name = "all"

// segmentRows is how many chunks get a row unless all are asked for. A segment can hold millions.
const segmentRows = 20

// Segment describes a Prometheus segment file, whose XOR chunks are of format f. For a
// damaged file it returns both the error and a report on the chunks before the damage.
func Segment(f *codec.Format, file *io.SectionReader, o Options) (*Report, error) {
	t := segmentTable{format: f, options: o, census: promsegment.Census{}}
	t.Header = []string{"chunk", "offset", "encoding", "bytes", "samples", "bytes a sample", "from (UTC)", "to (UTC)"}
	var damage error
	for chunk, err := range promsegment.Chunks(file) {
		if damage = err; err == nil {
			damage = t.add(chunk)
		}
		if damage != nil {
			break
		}
	}
	t.summarize("chunks: %d, each with the right checksum; XOR chunks: %d; their samples: %d; their bytes a sample: %s",
		t.census.Total(), t.census[promsegment.XOR], t.samples, quotient(t.bytes, t.samples, 3))
	if left := t.census.Total() - len(t.Rows); left > 0 {
		t.note("%d more chunks are not listed; %s lists them.", left, optAll)
	}
	if notJudged := t.census.NotJudged(); notJudged != "" {
		t.note("%s.", notJudged)
	}
	return &t.Report, damage
}

type segmentTable struct {
	Report
	format  *codec.Format
	options Options
	census  promsegment.Census
	// samples and bytes are those of the XOR chunks, and values those of the last one.
	samples, bytes int64
	values         []byte
}

func (t *segmentTable) add(chunk promsegment.Chunk) (err error) {
	var samples int64
	if chunk.Encoding == promsegment.XOR {
		if t.values, err = t.format.Decode(t.values, chunk.Data, nil, t.options.Limit); err != nil {
			if broken, ok := errors.AsType[*codecerr.Error](err); ok {
				broken.Bit += 8 * chunk.DataOffset
			}
			return fmt.Errorf("%s: %w", chunk, err)
		}
		samples = int64(t.format.Schema.Rows(t.values))
		t.samples, t.bytes = t.samples+samples, t.bytes+int64(len(chunk.Data))
	}
	t.census[chunk.Encoding]++
	if len(t.Rows) >= segmentRows && !t.options.EveryBlock {
		return nil
	}
	count, from, to := "-", "-", "-"
	if chunk.Encoding == promsegment.XOR {
		count = fmt.Sprint(samples)
	}
	if samples > 0 {
		timeOf := func(row int64) string { return tkzTime(int64(t.format.Schema.Word(t.values, int(row), 0))) }
		from, to = timeOf(0), timeOf(samples-1)
	}
	size := int64(len(chunk.Data))
	t.addRow(chunk.Index, chunk.Offset, chunk.Encoding, size, count, quotient(size, samples, 3), from, to)
	return nil
}

package streamcheck

import (
	"cmp"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/promsegment"
)

// recogniseSegment returns the format to read the file in, which for a Prometheus segment is that of its XOR chunks.
func (file *File) recogniseSegment(given *codec.Format) (*codec.Format, error) {
	switch {
	case given != nil && given.Name != promsegment.XORFormat:
	case promsegment.BeginsHeadChunks(file.head):
		return nil, fmt.Errorf("%s is a file of Prometheus's chunks_head, which is not judged; "+
			"the files in a block's chunks folder are", file.in.Name)
	case promsegment.Begins(file.head):
		file.isSegment = true
		return codec.Lookup(promsegment.XORFormat)
	}
	return given, nil
}

// segmentParts gives every chunk of a segment, also those that we cannot decode.
func (file *File) segmentParts(yield func(part, error) bool) {
	file.census = promsegment.Census{}
	row := int64(0)
	for chunk, err := range promsegment.Chunks(file.in.Section) {
		if err = cmp.Or(err, file.ctx.Err()); err != nil {
			yield(part{}, err)
			return
		}
		file.census[chunk.Encoding]++
		p := part{Part: codec.Part{Stream: chunk.Data, Skipped: chunk.DataOffset}, firstRow: row, chunk: &chunk}
		if p.decodable() && len(chunk.Data) >= 2 {
			p.Rows = int64(chunk.Data[0])<<8 | int64(chunk.Data[1]) // PROM-COUNT
		}
		if !yield(p, nil) {
			return
		}
		row += p.Rows
	}
}

func (p part) decodable() bool { return p.chunk == nil || p.chunk.Encoding == promsegment.XOR }

// noteNotJudged lowers an answer if the file is a segment with chunks that we cannot decode.
func (file *File) noteNotJudged(answer *Answer) {
	if detail := file.census.NotJudged(); detail != "" && answer.Status != NotAsked {
		answer.lower(Answer{Status: InPart, Detail: detail})
	}
}

// explainFrame prints the fields that stand before a chunk's data, and returns what prints those after it.
func explainFrame(w io.Writer, chunk *promsegment.Chunk, from int64) (explainEnd func()) {
	if chunk == nil {
		return func() {}
	}
	frame, at := part{Part: codec.Part{Stream: chunk.Frame, Skipped: chunk.Offset}}, int64(0)
	show := func(bytes int64, name, meaning string) {
		field := plain.Field{Bit: 8 * at, Width: 8 * bytes, Name: name, Row: plain.NoRow, Value: meaning}
		if at += bytes; frame.Bit(8*at) > from {
			printField(w, frame, field)
		}
	}
	size := int64(len(chunk.Data))
	show(chunk.DataOffset-chunk.Offset-1, "chunk length", fmt.Sprintf("chunk %d: %d bytes", chunk.Index, size))
	show(1, "encoding", chunk.Encoding.String())
	return func() {
		if chunk.Encoding == promsegment.XOR {
			at += size
		} else {
			show(size, "data", "not judged")
		}
		show(int64(len(chunk.Frame))-at, "checksum", "right")
	}
}

package filecodec

import (
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/infile"
)

func (r *decodingRun) noteLosses(lost []codec.Loss) {
	const listed = 20
	for _, loss := range lost[:min(len(lost), listed)] {
		r.notes = append(r.notes, fmt.Sprintf("lost %d bytes from byte %d: %v", loss.Size, loss.Offset, loss.Err))
	}
	if more := len(lost) - listed; more > 0 {
		r.notes = append(r.notes, fmt.Sprintf("lost %d more stretches", more))
	}
}

func (r *decodingRun) decodeArchive(values io.Writer) error {
	archive := r.src
	if err := ReadyStream(archive.in, r.Format, r.Limit); err != nil {
		return err
	}
	if r.Salvage {
		intact, err := infile.Temp(r.ctx, archive.in.Name, func(w io.Writer) error {
			lost, err := r.Format.Archive.Salvage(w, archive.section(), r.Limit)
			r.noteLosses(lost)
			return err
		})
		if err != nil {
			return err
		}
		defer intact.Close()
		archive = &meter{ctx: r.ctx, in: intact}
	}
	return r.Format.Archive.Range(values, archive.section(), r.want, r.Limit)
}

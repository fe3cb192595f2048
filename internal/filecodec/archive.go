package filecodec

import (
	"io"

	"github.com/tickproof/tickproof/internal/infile"
)

func (r *decodingRun) decodeArchive(values io.Writer) error {
	archive := r.src
	if archive.in.Section == nil { // a pipe cannot be read out of order
		kept, err := infile.Temp(r.ctx, archive.in.Name, func(w io.Writer) error {
			_, err := io.Copy(w, r.stream)
			return err
		})
		if err != nil {
			return err
		}
		defer kept.Close()
		archive = &meter{ctx: r.ctx, in: kept}
	}
	if r.Salvage {
		intact, err := infile.Temp(r.ctx, archive.in.Name, func(w io.Writer) (err error) {
			r.notes, err = r.Format.Archive.Salvage(w, archive.section(), r.Limit)
			return err
		})
		if err != nil {
			return err
		}
		defer intact.Close()
		archive = &meter{ctx: r.ctx, in: intact}
	}
	return r.Format.Archive.Range(values, archive.section(), r.from, r.to, r.Limit)
}

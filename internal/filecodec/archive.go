package filecodec

import (
	"io"

	"github.com/tickproof/tickproof/internal/infile"
)

func (r *decodingRun) decodeArchive(values io.Writer) error {
	archive := r.src
	if err := ReadyStream(archive.in, r.Format, r.Limit); err != nil {
		return err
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

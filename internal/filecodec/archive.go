package filecodec

import (
	"fmt"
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

func (r *encodingRun) joint(archive *io.SectionReader) (keep, skip int64, err error) {
	if keep, skip, err = r.Format.Archive.Joint(archive, r.Params); err != nil {
		return 0, 0, blame(r.out.Name, fmt.Errorf("nothing was appended: %w", err))
	}
	if torn := archive.Size() - keep; torn > 0 {
		if !r.DropTorn {
			return 0, 0, Rejection{fmt.Errorf("%s: nothing was appended: the archive is torn, and its last %d bytes, from byte %d, are no whole chunk; --drop-torn removes them and then appends", r.out.Name, torn, keep)}
		}
		r.notes = append(r.notes, fmt.Sprintf("removed a torn chunk of %d bytes at byte %d", torn, keep))
	}
	return keep, skip, nil
}

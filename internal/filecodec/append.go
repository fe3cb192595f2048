package filecodec

import (
	"bytes"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/outfile"
)

// planAppend decides how the encoded addition continues the archive.
func (r *encodingRun) planAppend(archive, addition *io.SectionReader) (outfile.Splice, error) {
	point, err := r.Format.Archive.AppendPoint(archive, r.Params)
	if err != nil {
		return outfile.Splice{}, Blame(r.out.Name, fmt.Errorf("nothing was appended: %w", err))
	}
	splice := outfile.Splice{Keep: point.End, Header: point.HeaderSize, From: point.HeaderSize}
	switch torn := archive.Size() - point.End; {
	case !point.Torn && point.End > 0:
		splice.EndMark = point.EndMark
	case !point.Torn:
	case !r.DropTorn && torn == 0:
		return splice, Rejection{fmt.Errorf("%s: nothing was appended: it has no end mark, so rows may be missing\n"+
			"to add to it all the same, give %s", r.out.Name, optDropTorn)}
	case !r.DropTorn:
		return splice, Rejection{fmt.Errorf("%s: nothing was appended: its last %d bytes, from byte %d, "+
			"are torn or are from an append that did not finish\n"+
			"run the interrupted append again with %s, which removes them and adds each row once",
			r.out.Name, torn, point.End, optDropTorn)}
	case torn > 0:
		r.notes = append(r.notes, fmt.Sprintf("removed a torn chunk or an unfinished append: %d bytes at byte %d", torn, point.End))
	}
	if !r.DropTorn {
		return splice, nil
	}
	appended, err := alreadyAppended(archive, addition, point)
	if splice.From += appended; splice.From+int64(len(point.EndMark)) == addition.Size() && appended > 0 {
		r.notes = append(r.notes, "the archive already ended with these rows, so none was added again")
	} else if appended > 0 {
		r.notes = append(r.notes, fmt.Sprintf("the archive already ended with the first %d bytes of these chunks, "+
			"so only the others were added", appended))
	}
	return splice, err
}

// alreadyAppended returns the size of the longest run of chunks that both ends the archive and
// begins the addition. The same rows give the same bytes, so an earlier try has written those.
func alreadyAppended(archive, addition *io.SectionReader, point codec.AppendPoint) (int64, error) {
	for _, start := range point.Chunks {
		size := point.End - start
		if size > addition.Size()-point.HeaderSize {
			continue
		}
		same, err := sameBytes(io.NewSectionReader(archive, start, size), io.NewSectionReader(addition, point.HeaderSize, size))
		if same || err != nil {
			return size, err
		}
	}
	return 0, nil
}

// sameBytes compares two sections of one size.
func sameBytes(a, b *io.SectionReader) (bool, error) {
	var bufA, bufB [4096]byte
	for left := a.Size(); left > 0; left -= int64(len(bufA)) {
		n := min(left, int64(len(bufA)))
		if _, err := io.ReadFull(a, bufA[:n]); err != nil {
			return false, err
		}
		if _, err := io.ReadFull(b, bufB[:n]); err != nil || !bytes.Equal(bufA[:n], bufB[:n]) {
			return false, err
		}
	}
	return true, nil
}

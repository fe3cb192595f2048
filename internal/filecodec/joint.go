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
	joint, err := r.Format.Archive.Joint(archive, r.Params)
	if err != nil {
		return outfile.Splice{}, blame(r.out.Name, fmt.Errorf("nothing was appended: %w", err))
	}
	splice := outfile.Splice{Keep: joint.End, Header: joint.HeaderSize, From: joint.HeaderSize}
	if torn := archive.Size() - joint.End; torn > 0 {
		if !r.DropTorn {
			return splice, Rejection{fmt.Errorf("%s: nothing was appended: its last %d bytes, from byte %d, "+
				"are torn or are from an append that did not finish\n"+
				"run the interrupted append again with --drop-torn, which removes them and adds each row once",
				r.out.Name, torn, joint.End)}
		}
		r.notes = append(r.notes, fmt.Sprintf("removed a torn chunk or an unfinished append: %d bytes at byte %d", torn, joint.End))
	}
	if !r.DropTorn {
		return splice, nil
	}
	landed, err := alreadyLanded(archive, addition, joint)
	if splice.From += landed; splice.From == addition.Size() && landed > 0 {
		r.notes = append(r.notes, "the archive already ended with these rows, so none was added again")
	} else if landed > 0 {
		r.notes = append(r.notes, fmt.Sprintf("the archive already ended with the first %d bytes of these chunks, "+
			"so only the others were added", landed))
	}
	return splice, err
}

// alreadyLanded returns the size of the longest run of chunks that both ends the archive and
// begins the addition. The same rows give the same bytes, so an earlier try has written those.
func alreadyLanded(archive, addition *io.SectionReader, joint codec.Joint) (int64, error) {
	for _, start := range joint.Chunks {
		size := joint.End - start
		if size > addition.Size()-joint.HeaderSize {
			continue
		}
		same, err := sameBytes(io.NewSectionReader(archive, start, size), io.NewSectionReader(addition, joint.HeaderSize, size))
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

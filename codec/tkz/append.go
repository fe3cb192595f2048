package tkz

import (
	"errors"
	"io"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// File is what [Append] needs of an [os.File] that is open to read and write.
type File interface {
	io.ReaderAt
	io.WriteSeeker
	Truncate(size int64) error
}

// Append returns a writer that adds chunks to the archive in f, or begins one if
// f is empty. An existing file header stays as it is.
//
// If an earlier append was cut short, the torn chunk is removed first, and
// dropped is its size in bytes. An archive with a damaged header, or with chunks
// of the original's model, is refused and left untouched.
func Append(f File, options Options) (w *Writer, dropped int64, err error) {
	if err := options.check(); err != nil {
		return nil, 0, err
	}
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, 0, err
	}
	end, err := intactEnd(f, size)
	if err != nil {
		return nil, 0, err
	}
	if end < size {
		if err := f.Truncate(end); err != nil {
			return nil, 0, err
		}
	}
	if _, err := f.Seek(end, io.SeekStart); err != nil {
		return nil, size - end, err
	}
	if end == 0 {
		w, err = NewWriter(f, options)
		return w, size, err
	}
	return &Writer{w: f, options: options}, size - end, nil
}

// intactEnd returns where the next chunk belongs; 0 if the file header is torn.
func intactEnd(archive io.ReaderAt, size int64) (int64, error) {
	index, err := ReadIndex(archive, size)
	if err != nil && !errors.Is(err, codecerr.ErrTruncated) {
		return 0, err
	}
	if index == nil {
		return 0, nil
	}
	end := int64(fileHeaderSize)
	for _, c := range index.Chunks {
		if c.Model != ModelVersion {
			return 0, c.admit(0)
		}
		end = c.End()
	}
	if end == size {
		return end, nil
	}
	return end, confirmTorn(index, end, size)
}

// confirmTorn tells a torn chunk at offset from a damaged payload size, which
// also points past the end of the file, but with ticks behind it.
func confirmTorn(index *Index, offset, size int64) error {
	d := chunkDecoder{payload: tkzmodel.Get()}
	defer d.payload.Release()
	if n := len(index.Chunks); n > 0 {
		// If this one's size is wrong, the tail is a piece of something else.
		if _, err := d.verifyAt(index.archive, &index.Chunks[n-1], orDefault(0)); err != nil {
			return err
		}
	}
	headers := headerScanner{archive: index.archive, size: size, offset: offset}
	c, found, err := headers.next()
	if err != nil || !found {
		return err
	}
	if err := c.admit(orDefault(0)); err != nil {
		return err
	}
	damaged := codecerr.Corrupt("TKZ-PAYLOAD-EXTRA", 8*(offset+16), "the chunk at byte %d has a damaged payload size; salvage the archive first", offset)
	if _, found, err := headers.next(); err != nil {
		return err
	} else if found {
		return damaged
	}
	c.PayloadSize = size - offset - chunkHeaderSize
	payload, err := readAt(index.archive, make([]byte, c.PayloadSize), offset+chunkHeaderSize)
	if err != nil {
		return err
	}
	_ = d.verify(&c, payload) // only how far it got matters
	if d.left() == 0 && d.seen.checksum == c.Checksum && d.payload.Unread() >= 0 {
		return damaged
	}
	return nil
}

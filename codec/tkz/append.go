package tkz

import (
	"errors"
	"io"

	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/codec/internal/archive"
	"github.com/tickproof/tickproof/internal/appending"
	"github.com/tickproof/tickproof/internal/tkzmodel"
)

// File is what [Append] needs of an [os.File] that is open to read and write:
// the methods ReadAt, Write, Seek and Truncate.
type File = archive.File

// ErrBusy matches, with [errors.Is], the error for an archive that another writer is adding to.
var ErrBusy = archive.ErrBusy

// Append returns a writer that adds chunks to the archive in f, or begins one if
// f is empty. An existing file header stays as it is.
//
// An archive has one writer at a time. An [os.File] is locked until the writer is
// closed, and a second Append gets [ErrBusy]. Where no lock can keep two writers
// apart, as when they share f, the second one to write gets that error.
//
// If an earlier append was cut short, its incomplete (torn) last chunk is removed first,
// and dropped is that chunk's size in bytes. The chunks that it had written whole stay.
//
// Append decodes and verifies the last whole chunk. Of the others it reads only the
// headers, whose fields must be in range and agree with each other. An archive that
// fails this, or has chunks of the original's model, is refused and left untouched.
func Append(f File, options Options) (w *Writer, dropped int64, err error) {
	if err := options.check(); err != nil {
		return nil, 0, err
	}
	file, err := archive.OpenExclusive(f)
	if err != nil {
		return nil, 0, err
	}
	defer func() {
		if err != nil {
			file.Release()
		}
	}()
	end, err := intactEnd(f, file.Size())
	if err != nil {
		return nil, 0, err
	}
	if dropped = file.Size() - end; dropped > 0 {
		if err := file.Truncate(end); err != nil {
			return nil, 0, err
		}
	}
	if end == 0 {
		if _, err := file.Write(appendFileHeader(nil, options)); err != nil {
			return nil, dropped, err
		}
	}
	return &Writer{w: file, options: options, release: file.Release}, dropped, nil
}

// intactEnd returns where the next chunk belongs; 0 if the file header is torn.
func intactEnd(r io.ReaderAt, size int64) (int64, error) {
	index, walkErr := ReadIndex(r, size)
	cutShort := errors.Is(walkErr, codecerr.ErrTruncated)
	if index == nil {
		if cutShort {
			return 0, nil
		}
		return 0, walkErr
	}
	d := chunkDecoder{payload: tkzmodel.Get()}
	defer d.payload.Release()
	end := int64(fileHeaderSize)
	for i, c := range index.Chunks {
		if c.Model != ModelVersion {
			return 0, c.checkDecodable(0)
		}
		// Verify the last chunk: if its size is wrong, the bytes after it are not a torn chunk to remove.
		if i == len(index.Chunks)-1 || c.inconsistent() {
			if _, err := d.verifyAt(r, &c, orDefault(0)); err != nil {
				return 0, err
			}
		}
		end = c.End()
	}
	if cutShort {
		return end, confirmTorn(&d, r, end, size)
	}
	if unfinished, err := appending.MarkAt(r, end, size); unfinished || err != nil {
		return end, err
	}
	return end, walkErr
}

// confirmTorn returns nil if the chunk at offset was really cut short. A damaged payload size
// also points past the end of the file, but removing that chunk would lose intact ticks.
func confirmTorn(d *chunkDecoder, r io.ReaderAt, offset, size int64) error {
	headers := framing.Scan(r, offset, size)
	c, at, err := headers.Next()
	if err != nil || at == size {
		return err
	}
	if err := c.checkDecodable(orDefault(0)); err != nil {
		return err
	}
	damaged := codecerr.Corrupt("TKZ-PAYLOAD-EXTRA", 8*(offset+16),
		"the chunk at byte %d has a damaged payload size; salvage the archive first", offset)
	if _, at, err := headers.Next(); err != nil {
		return err
	} else if at < size {
		return damaged
	}
	c.PayloadSize = size - offset - chunkHeaderSize
	if err := c.checkPayloadSize(orDefault(0)); err != nil {
		return err
	}
	payload, err := archive.ReadAt(r, make([]byte, c.PayloadSize), offset+chunkHeaderSize)
	if err != nil {
		return err
	}
	_ = d.verify(&c, payload) // only how far it got matters
	if d.left() == 0 && d.seen.checksum == c.Checksum && d.payload.Unread() >= 0 {
		return damaged
	}
	return nil
}

package streamcheck

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/streams"
)

// A streamed file is read again whole, to name the rule by which it is not
// canonical, if it and its values are at most this long.
const maxDissected = 64 << 20

// checkStreaming decodes the file and encodes it again on the way.
func (c *checker) checkStreaming() error {
	c.shown = c.format.StreamParams(c.head)
	again := &matcher{file: bufio.NewReader(c.reader())}
	encoder, err := c.format.Streaming.NewEncoder(again, c.shown)
	if err != nil {
		return err
	}
	err = c.format.Streaming.Decode(writerFunc(func(values []byte) error {
		if !again.differs {
			if _, err := encoder.Write(values); err != nil {
				return err
			}
		}
		return errors.Join(c.take(values), c.ctx.Err())
	}), io.TeeReader(c.reader(), writerFunc(func(read []byte) error {
		c.bar.Add(len(read))
		return nil
	})), c.limit)
	if closeErr := encoder.Close(); err != nil {
		return c.noteError(&c.Valid, part{}, err)
	} else if closeErr != nil || !again.differs && again.same == c.in.Size() {
		return closeErr
	}

	c.Canonical = Answer{Status: No, Detail: fmt.Sprintf("from bit %d on, it is not what the encoder writes", 8*again.same)}
	if max(c.in.Size(), c.rows*int64(c.format.Schema.RowBytes())) > maxDissected {
		return nil
	}
	stream, err := c.whole()
	if err != nil {
		return err
	}
	values, err := c.format.Decode(nil, stream, c.params, maxDissected)
	if err == nil {
		c.compareWithEncoder(part{Part: codec.Part{Stream: stream}}, values)
	}
	return err
}

type writerFunc func([]byte) error

func (f writerFunc) Write(p []byte) (int, error) { return len(p), f(p) }

// matcher compares what is written to it with a file.
type matcher struct {
	file    io.Reader
	same    int64 // bytes
	differs bool
	buf     bytes.Buffer
}

func (m *matcher) Write(p []byte) (int, error) {
	if m.differs {
		return len(p), nil
	}
	m.buf.Reset()
	_, err := m.buf.ReadFrom(io.LimitReader(m.file, int64(len(p))))
	same := streams.CommonPrefix(p, m.buf.Bytes())
	m.same, m.differs = m.same+int64(same), same < len(p)
	return len(p), err
}

package filecodec

import (
	"context"
	"io"

	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/progress"
)

// meter counts the bytes that are read, shows them as progress, and stops with its context.
type meter struct {
	ctx   context.Context
	in    *infile.File
	bar   *progress.Bar
	count int64
}

// show starts the bar, for an input that will be read so many times.
func (m *meter) show(title string, passes int64) {
	m.bar = progress.Bytes(title, passes*m.in.Size())
	m.bar.Add(int(m.count))
}

// Size lets a limit refuse the input unread.
func (m *meter) Size() int64 { return m.in.Size() }

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.in.Read(p)
	m.count += int64(n)
	m.bar.Add(n)
	return n, err
}

func (m *meter) ReadAt(p []byte, offset int64) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.in.Section.ReadAt(p, offset)
	m.bar.Add(n)
	return n, err
}

func (m *meter) section() *io.SectionReader { return io.NewSectionReader(m, 0, m.in.Size()) }

// counter counts the bytes that are written, and stops with its context.
type counter struct {
	ctx   context.Context
	dst   io.Writer
	count int64
	// rowBytes, if not 0, makes each write to dst a whole number of rows.
	rowBytes int
}

func (c *counter) Write(p []byte) (written int, err error) {
	piece := max(c.rowBytes, 8) << 17 // short enough to notice an interrupt soon
	for written < len(p) && err == nil {
		if err = c.ctx.Err(); err == nil {
			var n int
			n, err = c.dst.Write(p[written:min(written+piece, len(p))])
			written += n
		}
	}
	c.count += int64(written)
	return written, err
}

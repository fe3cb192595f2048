package infile

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// Limit is the most bytes that one kind of input may have.
type Limit struct {
	Bytes int64
	// What names the kind of input in a refusal, with its article: "a report".
	What string
}

// TooLargeError refuses an input that is past its [Limit]. Like any error of
// reading, it leaves naming the input to the caller.
type TooLargeError struct{ Limit Limit }

func (e *TooLargeError) Error() string {
	size, unit := e.Limit.Bytes, 0
	units := []string{"bytes", "KiB", "MiB", "GiB"}
	for ; size > 0 && size%1024 == 0 && unit+1 < len(units); unit++ {
		size /= 1024
	}
	return fmt.Sprintf("larger than %d %s, the limit for %s", size, units[unit], e.Limit.What)
}

// Check refuses a size that is past the limit.
func (l Limit) Check(size int64) error {
	if size > l.Bytes {
		return &TooLargeError{l}
	}
	return nil
}

// Reader returns a reader of r that fails once r goes past the limit. Unlike
// [io.LimitReader], it never lets a part of the input pass for the whole.
func (l Limit) Reader(r io.Reader) io.Reader { return &limitedReader{limit: l, src: r} }

type limitedReader struct {
	limit Limit
	src   io.Reader
	count int64
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.src.Read(p)
	r.count += int64(n)
	if tooLarge := r.limit.Check(r.count); tooLarge != nil {
		return 0, tooLarge
	}
	return n, err
}

// ReadAll reads r to its end. A regular file, or any reader with a Size method,
// is refused by its size before a byte is read; other input is counted.
func (l Limit) ReadAll(r io.Reader) ([]byte, error) {
	size := sizeOf(r)
	if err := l.Check(size); err != nil {
		return nil, err
	}
	// Input of unknown size is gathered in pieces, so that a refusal costs no more memory than the limit.
	const leastPiece, mostPiece = 4 << 10, 4 << 20
	var pieces [][]byte
	r = l.Reader(r)
	for want := max(size+1, leastPiece); ; want = min(2*want, mostPiece) {
		piece := bytes.NewBuffer(make([]byte, 0, want+bytes.MinRead))
		_, err := io.CopyN(piece, r, want)
		pieces = append(pieces, piece.Bytes())
		switch {
		case err == io.EOF && len(pieces) == 1:
			return pieces[0], nil
		case err == io.EOF:
			return slices.Concat(pieces...), nil
		case err != nil:
			return nil, err
		}
	}
}

// ReadFile is [os.ReadFile] within the limit. Its errors name the file.
func (l Limit) ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	data, err := l.ReadAll(file)
	if _, tooLarge := err.(*TooLargeError); tooLarge { //nolint:errorlint // ReadAll does not wrap it
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, err
}

// sizeOf returns the length of r's content, or -1 if that is unknown.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Size() int64 }:
		return r.Size()
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return -1
}

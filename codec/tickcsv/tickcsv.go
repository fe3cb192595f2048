// Package tickcsv implements tickpack-csv, which packs lines of the form
//
//	symbol,exchange,side,condition,sendtime,recvtime,price,size
//
// into fixed-width records of dictionary indices and keeps every other line as
// it is, so that any input comes back byte for byte. The scheme is that of the
// C++ program tickpack, but neither can read the other's files.
//
// Comments cite the rules of spec/tickpack-csv.md. A rejected stream or block
// size gives a [*codecerr.Error].
package tickcsv

import (
	"github.com/tickproof/tickproof/codec/codecerr"
)

// Magic is how every stream begins.
const Magic = "tickpack-csv "

// A block size is the most bytes of text in one block. Memory grows with it on
// both sides.
const (
	DefaultBlockSize = 1 << 23
	MaxBlockSize     = 1 << 25
)

const (
	version       = 1
	maxWidth      = 32
	maxRecordBits = 128
	shortestLine  = 8 // bytes in the shortest line that a record can give
	checksumLine  = 9 // eight digits and LF
)

// The dictionaries, in the order of the header and of a record.
const (
	symbolField = iota
	escField    // exchange, side and condition
	sendField
	recvField
	priceField
	sizeField
	fieldCount
)

var keywords = [fieldCount]string{"symbol ", "esc ", "send ", "recv ", "price ", "size "}

func holdsDeltas(field int) bool { return field == sendField || field == recvField }

// The byte that begins a run, or the checksum after the last run.
const (
	tagCRLF     = 'C'
	tagLF       = 'L'
	tagNoEnd    = 'N'
	tagKept     = 'K'
	tagChecksum = '='
)

// Encode appends the stream of text to dst, with the default block size.
func Encode(dst, text []byte) []byte { return encode(dst, text, DefaultBlockSize) }

// EncodeSize is [Encode] with a block size from 1 to [MaxBlockSize].
func EncodeSize(dst, text []byte, blockSize int) ([]byte, error) {
	if err := checkBlockSize(blockSize); err != nil {
		return dst, err
	}
	return encode(dst, text, blockSize), nil
}

func encode(dst, text []byte, blockSize int) []byte {
	var e encoder
	dst = e.appendStart(dst, blockSize)
	for len(text) > 0 {
		length := len(text)
		if length > blockSize {
			length = blockLength(text[:blockSize])
		}
		dst = e.appendBlock(dst, text[:length])
		text = text[length:]
	}
	return e.appendEnd(dst)
}

func checkBlockSize(size int) error {
	if size < 1 || size > MaxBlockSize {
		return codecerr.Refused("CSV-BLOCK-SIZE-REFUSE", -1, "the block size must be from 1 to %d bytes", MaxBlockSize)
	}
	return nil
}

// Decode appends the text of a whole stream to dst. It gives at most limit
// bytes; 0 means [codecerr.DefaultLimit]. For longer texts, raise the limit or
// use a [Reader]. On an error it returns dst at its old length.
func Decode(dst, stream []byte, limit int) ([]byte, error) {
	if limit <= 0 {
		limit = codecerr.DefaultLimit
	}
	d := decoder{in: input{window: stream}, limit: int64(limit)}
	text := dst
	for !d.ended {
		var err error
		if text, err = d.next(text); err != nil {
			return dst, err
		}
	}
	return text, nil
}

// BlockSize returns the block size that a stream's first line states.
func BlockSize(stream []byte) (int, error) {
	d := decoder{in: input{window: stream}}
	d.readStart()
	return d.blockSize, d.in.err
}

// Repair rewrites the checksums of a damaged stream, up to its first fault of
// another kind. It is for fuzzers: it hides damage and restores nothing.
func Repair(stream []byte) {
	d := decoder{in: input{window: stream, mend: true}}
	var text []byte
	for !d.ended && d.in.err == nil {
		text, _ = d.next(text[:0])
	}
}

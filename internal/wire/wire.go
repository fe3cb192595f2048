// Package wire writes and parses the lines of the adapter protocol (spec/adapter.md).
// For the rows inside them, which are in "wire form", see package words.
package wire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Version is the protocol's version.
const Version = "1"

// Request is a line from the runner.
type Request struct {
	Seq     uint64
	Op      string
	Format  string
	Payload []byte
	Keys    map[string]string
}

// Reply is a line from the adapter.
type Reply struct {
	Seq     uint64
	Status  string
	Payload []byte
	Keys    map[string]string
}

var statuses = []string{"ok", "reject", "unsupported", "error"}

// Append appends the request's line to dst.
func (r Request) Append(dst []byte) []byte {
	dst = fmt.Appendf(dst, "%d %s %s", r.Seq, r.Op, r.Format)
	return append(appendBody(dst, r.Payload, r.Keys), '\n')
}

// Append appends the reply to dst, with its leading newline.
func (r Reply) Append(dst []byte) []byte {
	dst = append(append(append(dst, '\n'), ReplyTag(r.Seq)...), r.Status...)
	return append(appendBody(dst, r.Payload, r.Keys), " .\n"...)
}

// ReplyTag returns the prefix of the reply to request number seq.
func ReplyTag(seq uint64) []byte {
	return append(strconv.AppendUint([]byte("@tick "), seq, 10), ' ')
}

func appendBody(dst, payload []byte, keys map[string]string) []byte {
	dst = hex.AppendEncode(append(dst, " x"...), payload)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		dst = append(dst, " "+key+"="+keys[key]...)
	}
	return dst
}

// ParseRequest parses a line, with or without its line end.
func ParseRequest(line []byte) (Request, error) {
	words := split(line)
	if len(words) < 4 {
		return Request{}, errors.New("a request is SEQ OP FORMAT xHEX [key=value ...]")
	}
	seq, err := strconv.ParseUint(string(words[0]), 10, 64)
	if err != nil {
		return Request{}, errors.New("the request does not begin with a sequence number")
	}
	request := Request{Seq: seq, Op: string(words[1]), Format: string(words[2])}
	request.Payload, request.Keys, err = parseBody(words[3:])
	return request, err
}

// ParseReply parses a line, with or without its line end.
func ParseReply(line []byte) (Reply, error) {
	words := split(line)
	if len(words) == 0 || string(words[len(words)-1]) != "." {
		return Reply{}, errors.New(`the reply does not end in " ."`)
	}
	if len(words) < 5 || string(words[0]) != "@tick" {
		return Reply{}, errors.New("a reply is @tick SEQ STATUS xHEX [key=value ...] and a dot")
	}
	seq, err := strconv.ParseUint(string(words[1]), 10, 64)
	if err != nil {
		return Reply{}, errors.New("the reply has no sequence number")
	}
	reply := Reply{Seq: seq, Status: string(words[2])}
	if !slices.Contains(statuses, reply.Status) {
		return Reply{}, fmt.Errorf("the status %.20q is not ok, reject, unsupported or error", reply.Status)
	}
	reply.Payload, reply.Keys, err = parseBody(words[3 : len(words)-1])
	return reply, err
}

// split is bytes.Fields for spaces only, which is far quicker over a long payload.
func split(line []byte) [][]byte {
	words := make([][]byte, 0, 8)
	for word := range bytes.SplitSeq(bytes.TrimRight(line, "\r\n"), []byte(" ")) {
		if len(word) > 0 {
			words = append(words, word)
		}
	}
	return words
}

func parseBody(words [][]byte) (payload []byte, keys map[string]string, err error) {
	digits, ok := bytes.CutPrefix(words[0], []byte("x"))
	if !ok {
		return nil, nil, errors.New(`the payload does not begin with "x"`)
	}
	if payload, err = hex.AppendDecode(make([]byte, 0, len(digits)/2), digits); err != nil {
		return nil, nil, fmt.Errorf("the payload is not hex: %w", err)
	}
	for _, word := range words[1:] {
		key, value, ok := bytes.Cut(word, []byte("="))
		if !ok || len(key) == 0 || bytes.ContainsAny(word, "\r\n") {
			return nil, nil, fmt.Errorf("%.40q is not key=value", word)
		}
		if keys == nil {
			keys = map[string]string{}
		}
		keys[string(key)] = string(value)
	}
	return payload, keys, nil
}

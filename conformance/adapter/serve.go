package adapter

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/wire"
)

// Serve answers the requests on in until it closes.
func Serve(in io.Reader, out io.Writer, a Adapter) error {
	requests := bufio.NewReaderSize(in, 64<<10)
	session := a.newSession()
	var reply []byte
	for {
		line, readErr := requests.ReadBytes('\n')
		if len(bytes.TrimSpace(line)) > 0 {
			request, err := wire.ParseRequest(line)
			if err != nil && request.Op == "" {
				return fmt.Errorf("%w: %.60q", err, line) // no number to answer to
			}
			reply = session.answer(request, err).Append(reply[:0])
			if _, err := out.Write(reply); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

func (s *session) answer(request wire.Request, malformed error) wire.Reply {
	reply := wire.Reply{Seq: request.Seq, Status: string(port.OK)}
	switch {
	case malformed != nil:
		reply.Status, reply.Payload = string(port.Error), []byte(malformed.Error())
	case request.Op == "hello":
		info := s.info()
		reply.Keys = info.Keys
		reply.Keys["protocol"] = wire.Version
		reply.Keys["name"] = oneWord(info.Name)
		reply.Keys["formats"] = strings.Join(info.Formats, ",")
		if info.Version != "" {
			reply.Keys["version"] = oneWord(info.Version)
		}
	default:
		outcome := s.call(codec.Op(request.Op), request.Format, request.Payload, request.Keys)
		reply.Status, reply.Payload, reply.Keys = string(outcome.Status), outcome.Payload, outcome.Keys
		if outcome.Status != port.OK {
			reply.Payload = []byte(outcome.Message)
		}
	}
	return reply
}

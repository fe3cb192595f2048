package wire

import (
	"reflect"
	"strings"
	"testing"
)

func TestLinesAsDocumented(t *testing.T) {
	request := Request{2, "encode", "gorilla", []byte{1, 0xab}, map[string]string{"start": "-5", "repeat": "3"}}
	line := request.Append(nil)
	if string(line) != "2 encode gorilla x01ab repeat=3 start=-5\n" {
		t.Errorf("request = %q", line)
	}
	if back, err := ParseRequest(line); err != nil || !reflect.DeepEqual(back, request) {
		t.Errorf("ParseRequest = %v, %v", back, err)
	}
	if line := (Reply{Seq: 3, Status: "reject"}).Append(nil); string(line) != "\n@tick 3 reject x .\n" {
		t.Errorf("reply = %q", line)
	}
}

func TestParseReplyTakesCRLFAndCapitals(t *testing.T) {
	got, err := ParseReply([]byte("@tick 7 ok xAB  ns=5 .\r\n"))
	if want := (Reply{7, "ok", []byte{0xab}, map[string]string{"ns": "5"}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBrokenRepliesNameTheirFault(t *testing.T) {
	for line, want := range map[string]string{
		"@tick 1 ok x01":       "does not end",
		"@tick 1 ok .":         "a reply is",
		"@tick 1 fine x .":     "status",
		"@tick 1 ok 01 .":      `"x"`,
		"@tick 1 ok x012 .":    "not hex",
		"@tick 1 ok x01 ns .":  "key=value",
		"@tick one ok x01 .":   "sequence",
		"@tick 1 ok x01 . log": "does not end",
	} {
		if _, err := ParseReply([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add([]byte("@tick 1 ok x protocol=1 name=my-port formats=gorilla-xor,tickpack-price .\r\n"))
	f.Add([]byte("@tick 3 reject x7472756e6361746564 ."))
	f.Add([]byte("2 encode gorilla x01ab repeat=3 start=-5\n"))
	f.Fuzz(func(t *testing.T, line []byte) {
		if request, err := ParseRequest(line); err == nil {
			if again, err := ParseRequest(request.Append(nil)); err != nil || !reflect.DeepEqual(again, request) {
				t.Errorf("%v came back as %v, %v", request, again, err)
			}
		}
		reply, err := ParseReply(line)
		if err != nil {
			return
		}
		if again, err := ParseReply(reply.Append(nil)[1:]); err != nil || !reflect.DeepEqual(again, reply) {
			t.Errorf("%v came back as %v, %v", reply, again, err)
		}
	})
}

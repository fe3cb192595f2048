package codectest_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec/gorilla"
	"github.com/tickproof/tickproof/conformance/codectest"
)

type xorReader struct{ gorilla.XORIterator }

func (r *xorReader) Read(n int) (values []float64, _ error) {
	for len(values) < n && r.Next() {
		values = append(values, r.At())
	}
	return values, r.Err()
}

func (r *xorReader) Skip(n int) error {
	r.XORIterator.Skip(n)
	return r.Err()
}

// codecWithUses offers every use. A faulty one breaks each of them, and its decoder clears the stream.
func codecWithUses(faulty bool) codectest.Codec[float64] {
	c := soundCodec()
	c.Cases = []string{"*/append", "*/reads", "*/reuse-*", "*/decode/windows/lead-6*"}
	write := func(a *gorilla.XORAppender, buf []byte, values []float64) ([]byte, error) {
		for _, value := range values {
			_ = a.Append(value)
		}
		return a.Bytes(buf), nil
	}
	c.Append = func(stream []byte, values []float64, p codectest.Params) ([]byte, error) {
		var a gorilla.XORAppender
		if faulty && p.Count == 2 {
			return stream, nil
		} else if err := a.Resume(stream); err != nil {
			return nil, err
		}
		return write(&a, nil, values)
	}
	c.Open = func(stream []byte, _ codectest.Params) (codectest.Reader[float64], error) {
		r := new(xorReader)
		if r.Reset(stream, 0); faulty {
			r.Next()
		}
		return r, nil
	}
	c.Reuse = func() codectest.Reused[float64] {
		var a gorilla.XORAppender
		return codectest.Reused[float64]{Encode: func(buf []byte, values []float64, _ codectest.Params) ([]byte, error) {
			if !faulty {
				a.Reset()
			}
			return write(&a, buf, values)
		}}
	}
	if decode := c.Decode; faulty {
		c.Decode = func(stream []byte, p codectest.Params) ([]float64, error) {
			defer clear(stream)
			return decode(slices.Clone(stream), p)
		}
	}
	return c
}

// TestUses fails if it is run as a program with FAULT=uses.
func TestUses(t *testing.T) {
	codectest.Run(t, "gorilla-xor", codecWithUses(os.Getenv("FAULT") == "uses"))
}

func TestFaultsOfUseFailTheirSubtests(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.run=^TestUses$")
	cmd.Env = append(os.Environ(), "FAULT=uses")
	output, _ := cmd.CombinedOutput()
	for _, rule := range []string{"PORT-APPEND", "PORT-READS", "PORT-REUSE", "PORT-INPUT-KEPT"} {
		if !strings.Contains(string(output), "--- FAIL: TestUses/"+rule+" ") {
			t.Errorf("no subtest of %s fails:\n%.2000s", rule, output)
		}
	}
}

// Command adapter serves Prometheus's XOR chunk over the adapter protocol.
package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
	"github.com/tickproof/tickproof/conformance/prometheus/internal/chunk"
)

func main() {
	if err := adapter.Serve(os.Stdin, os.Stdout, prometheus()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// prometheus leaves panics to the adapter: the library's own, at the 65,536th
// point, is a rejection, and a runtime fault is an error.
func prometheus() adapter.Adapter {
	encode, decode := newCodec()
	xorChunk := adapter.Codec{
		Encode: encode, Decode: decode, Reusable: newCodec,
		Append: func(stream []byte, _ int, points []byte, _ codec.Params) ([]byte, error) {
			return chunk.Append(stream, points)
		},
	}
	return adapter.Adapter{
		Name:    "prometheus",
		Version: libraryVersion(),
		Codecs:  map[string]adapter.Codec{"gorilla-prometheus": xorChunk, "any-points": xorChunk},
		Claims:  map[string]string{"any-points.max-count": "65535"},
	}
}

func newCodec() (encode, decode adapter.Func) {
	library := new(chunk.Codec)
	return func(buf, points []byte, _ codec.Params) ([]byte, error) { return library.Encode(buf, points) },
		func(buf, stream []byte, _ codec.Params) ([]byte, error) { return library.Decode(buf, stream) }
}

func libraryVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if module.Path == "github.com/prometheus/prometheus" {
				return module.Version
			}
		}
	}
	return ""
}

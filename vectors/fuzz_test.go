package vectors

import (
	"reflect"
	"testing"

	"github.com/tickproof/tickproof/codec"
)

// FuzzVectorFile checks that whatever is read as vectors survives being written and read again.
func FuzzVectorFile(f *testing.F) {
	for _, format := range []string{"gorilla", "any-points"} {
		found, _ := codec.Lookup(format)
		cases, err := Load(Corpus(), found)
		if err != nil {
			f.Fatal(err)
		}
		seen := map[Kind]bool{}
		for _, c := range cases {
			if !seen[c.Kind] && len(c.Values) < 64 {
				seen[c.Kind] = true
				text, err := marshalFile([]*Case{c}, builtin{})
				if err != nil {
					f.Fatal(err)
				}
				f.Add(text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		cases, err := unmarshalFile(text, builtin{})
		if err != nil {
			return
		}
		written, err := marshalFile(cases, builtin{})
		if err != nil {
			t.Fatal(err)
		}
		if again, err := unmarshalFile(written, builtin{}); err != nil || !reflect.DeepEqual(again, cases) {
			t.Errorf("%s does not read back: %v", written, err)
		}
	})
}

package files

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/outfile"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/vectors"
)

var manifestHeader = []string{"op", "format", "input", "output", "params"}

const outputColumn = 3

// ExportWithVectors writes the cases as vector files, with their formats' worked steps, and then calls [Export].
func ExportWithVectors(dir string, cases []*vectors.Case, catalog vectors.Catalog) error {
	if dir == "" {
		return errors.New("the folder's name is empty")
	}
	if err := vectors.WriteDir(dir, cases, catalog); err != nil {
		return err
	}
	for _, format := range FormatsAmong(cases) {
		if err := vectors.WriteSteps(dir, vectors.Corpus(), format); err != nil {
			return err
		}
	}
	return Export(dir, cases, catalog)
}

// FormatsAmong returns the names of the cases' formats, each once.
func FormatsAmong(cases []*vectors.Case) (formats []string) {
	for _, c := range cases {
		if !slices.Contains(formats, c.Format) {
			formats = append(formats, c.Format)
		}
	}
	return formats
}

// Export writes the cases' inputs, and a manifest that lists each call in order.
// It adds to an earlier export and keeps its results. If a file or a call there
// would change, it returns an error and writes nothing.
func Export(dir string, cases []*vectors.Case, catalog vectors.Catalog) error {
	rows, err := readManifest(dir)
	if err != nil {
		return err
	}
	e := &export{dir: dir, rows: rows, rowOf: map[string][]string{}, inputs: map[string][]byte{}}
	for _, row := range rows {
		e.rowOf[row[outputColumn]] = row
	}
	for _, c := range cases {
		format, err := catalog.Format(c.Format)
		if err != nil {
			return err
		}
		if err := e.add(c, format); err != nil {
			return err
		}
	}
	return e.write()
}

func readManifest(dir string) ([][]string, error) {
	name := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return [][]string{manifestHeader}, nil
	} else if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) == 0 || !slices.Equal(rows[0], manifestHeader) {
		return nil, outfile.Occupied(name)
	}
	return rows, nil
}

type export struct {
	dir    string
	rows   [][]string
	rowOf  map[string][]string // by output
	inputs map[string][]byte   // those still to write, by file name
}

// add lists the calls of a case: its values to encode, and its stream to decode.
func (e *export) add(c *vectors.Case, format *codec.Format) error {
	list := func(op codec.Op, input, id string) error {
		return e.list([]string{string(op), c.Format, input, rawPath(id, ".out"), format.ParamsFor(op, c.Params).String()})
	}
	call := func(op codec.Op, input []byte, id string) error {
		return cmp.Or(e.addInput(rawPath(id, inputSuffix), input), list(op, rawPath(id, inputSuffix), id))
	}
	switch c.Kind {
	case vectors.Valid, vectors.Reject:
		return call(codec.Decode, c.Stream, c.ID())
	case vectors.Refuse:
		return call(codec.Encode, c.Values, c.ID())
	}
	err := call(codec.Encode, c.Values, c.ID())
	if err == nil && !format.AlwaysReadable() {
		err = list(codec.Decode, rawPath(c.ID(), ".out"), c.ID()+port.OwnStream)
	}
	if err == nil && c.Kind == vectors.Canonical {
		err = call(codec.Decode, c.Stream, c.CheckID(vectors.CheckDecode))
	}
	return err
}

func (e *export) list(row []string) error {
	old, listed := e.rowOf[row[outputColumn]]
	if !listed {
		e.rows, e.rowOf[row[outputColumn]] = append(e.rows, row), row
	} else if !slices.Equal(old, row) {
		return fmt.Errorf("%s lists another call for %s; choose another folder", filepath.Join(e.dir, manifestName), row[outputColumn])
	}
	return nil
}

func (e *export) addInput(name string, data []byte) error {
	name = filepath.Join(e.dir, filepath.FromSlash(name))
	old, err := os.ReadFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		e.inputs[name], err = data, nil
	case err == nil && !bytes.Equal(old, data):
		err = outfile.Occupied(name)
	}
	return err
}

// write saves the manifest last, so that it lists no input that is not there.
func (e *export) write() error {
	for name, data := range e.inputs {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, data, 0o666); err != nil {
			_ = os.Remove(name) // the next export would refuse a partial file
			return err
		}
	}
	var manifest bytes.Buffer
	if err := csv.NewWriter(&manifest).WriteAll(e.rows); err != nil {
		return err
	}
	return outfile.Replace(filepath.Join(e.dir, manifestName), manifest.Bytes())
}

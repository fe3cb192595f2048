package files

import (
	"bytes"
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

// Export writes the cases' inputs, and a manifest that lists each call in order.
// It adds to an earlier export and keeps its results. If a file or a call there
// would change, it returns an error and writes nothing.
func Export(dir string, cases []*vectors.Case) error {
	rows, err := readManifest(dir)
	if err != nil {
		return err
	}
	e := &export{dir: dir, rows: rows, rowOf: map[string][]string{}, inputs: map[string][]byte{}}
	for _, row := range rows {
		e.rowOf[row[outputColumn]] = row
	}
	for _, c := range cases {
		if err := e.add(c); err != nil {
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
		return nil, occupiedError(name)
	}
	return rows, nil
}

func occupiedError(name string) error {
	return fmt.Errorf("%s exists and holds something else; remove it or choose another folder", name)
}

type export struct {
	dir    string
	rows   [][]string
	rowOf  map[string][]string // by output
	inputs map[string][]byte   // those still to write, by file name
}

func (e *export) add(c *vectors.Case) error {
	format, err := codec.Lookup(c.Format)
	if err != nil {
		return err
	}
	list := func(op codec.Op, input, id string) error {
		return e.list([]string{string(op), c.Format, input, rawPath(id, ".out"), format.ParamsFor(op, c.Params).String()})
	}
	for _, check := range c.Checks() {
		id, op, input := c.CheckID(check), codec.Encode, c.Values
		switch check {
		case vectors.CheckCanonical, vectors.CheckCut, vectors.CheckDamage:
			continue
		case vectors.CheckDecode, vectors.CheckReject:
			op, input = codec.Decode, c.Stream
		}
		err := errors.Join(e.addInput(rawPath(id, inputSuffix), input), list(op, rawPath(id, inputSuffix), id))
		// The port must decode its own stream if we may be unable to: its layout is
		// unknown, or it may be a variant of which we can check only the framing.
		if err == nil && op == codec.Encode && check != vectors.CheckRefuse && (!format.KnownBytes() || format.Audit != nil) {
			err = list(codec.Decode, rawPath(id, ".out"), id+port.OwnStream)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
		err = occupiedError(name)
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
	manifest, err := outfile.Create(filepath.Join(e.dir, manifestName), outfile.Options{Force: true})
	if err != nil {
		return err
	}
	defer manifest.Discard()
	if err := csv.NewWriter(manifest).WriteAll(e.rows); err != nil {
		return err
	}
	return manifest.Commit()
}

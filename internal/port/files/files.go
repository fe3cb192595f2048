// Package files reaches a port that we cannot start: it writes each input as a
// file, and later reads the results that the port has left beside them.
package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/port"
)

const (
	manifestName = "manifest.csv"
	rawFolder    = "raw"
	inputSuffix  = ".in"
)

// results are the files that a port may leave. A fault comes first: a port that
// fails while writing leaves a partial output too.
var results = []struct {
	suffix string
	status port.Status
}{{".error", port.Error}, {".reject", port.Reject}, {".out", port.OK}}

func rawPath(id, suffix string) string { return path.Join(rawFolder, id+suffix) }

// Results opens the results in an exported folder. The port's formats are those
// that have any result.
func Results(dir string) port.Opener {
	return func(context.Context) (port.Port, error) {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		f := folder{os.DirFS(dir), port.Info{Name: filepath.Base(absolute), FixedInputs: true}}
		if _, err := fs.Stat(f.files, rawFolder); err != nil {
			return nil, fmt.Errorf("%s is not a folder that `tickproof vectors export` wrote: it has no %s/", dir, rawFolder)
		}
		for _, format := range codec.All() {
			if f.hasResults(format.Name) {
				f.info.Formats = append(f.info.Formats, format.Name)
			}
		}
		if len(f.info.Formats) == 0 {
			return nil, fmt.Errorf("%s has no results yet; %s there lists the files to write", dir, manifestName)
		}
		return f, nil
	}
}

type folder struct {
	files fs.FS
	info  port.Info
}

func (f folder) Info() port.Info { return f.info }
func (folder) Restart()          {}
func (folder) Close()            {}

func (f folder) hasResults(format string) (found bool) {
	_ = fs.WalkDir(f.files, path.Join(rawFolder, format), func(name string, _ fs.DirEntry, _ error) error {
		for _, result := range results {
			if strings.HasSuffix(name, result.suffix) {
				found = true
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}

func (f folder) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	if request.Case == "" {
		return port.Outcome{Status: port.Unasked, Message: "a port that works through files cannot be given new inputs"}, ctx.Err()
	}
	if !strings.HasSuffix(request.Case, port.OwnStream) {
		// A port may bring back its results alone, so only a different input counts against one.
		if input, err := fs.ReadFile(f.files, rawPath(request.Case, inputSuffix)); err == nil && !bytes.Equal(input, request.Payload) {
			return port.Outcome{Status: port.Missing, Message: "the exported input is not this case's; export again, or pass the folder to --vectors too"}, nil
		}
	}
	for _, result := range results {
		data, err := fs.ReadFile(f.files, rawPath(request.Case, result.suffix))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return port.Outcome{}, err
		case result.status == port.OK:
			return port.Outcome{Status: port.OK, Payload: data}, ctx.Err()
		}
		return port.Outcome{Status: result.status, Message: string(data[:min(len(data), 1000)])}, ctx.Err()
	}
	message := "there is no .out, .reject or .error file"
	if _, err := fs.Stat(f.files, rawPath(strings.TrimSuffix(request.Case, port.OwnStream), inputSuffix)); err != nil {
		message += ", nor an input; to judge only the cases that were exported, pass the folder to --vectors too"
	}
	return port.Outcome{Status: port.Missing, Message: message}, ctx.Err()
}

// Package files reaches a port that we cannot start: it writes each input as a
// file, and later reads the results that the port has left beside them.
package files

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/option"
	"github.com/tickproof/tickproof/internal/port"
)

const vectorsOption option.Name = "vectors"

const (
	manifestName = "manifest.csv"
	rawFolder    = "raw"
	inputSuffix  = ".in"
)

// statusOfSuffix gives the meaning of each file that a port may leave for a call.
var statusOfSuffix = map[string]port.Status{".out": port.OK, ".reject": port.Reject, ".error": port.Error}

func rawPath(id, suffix string) string { return path.Join(rawFolder, id+suffix) }

// parseResultPath returns no status for a file that is not a result.
func parseResultPath(name string) (id string, status port.Status) {
	suffix := path.Ext(name)
	return strings.TrimSuffix(strings.TrimPrefix(name, rawFolder+"/"), suffix), statusOfSuffix[suffix]
}

// Results opens the results in an exported folder. The port's formats are those
// that have any result.
func Results(dir string) port.Opener {
	return func(context.Context) (port.Port, error) {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		f := folder{files: os.DirFS(dir), info: port.Info{Name: filepath.Base(absolute), FixedInputs: true}}
		if _, err := fs.Stat(f.files, rawFolder); err != nil {
			return nil, fmt.Errorf("%s is not a folder that `tickproof vectors export` wrote: it has no %s/", dir, rawFolder)
		}
		if f.results, err = listResults(f.files); err != nil {
			return nil, fmt.Errorf("in %s, %w", dir, err)
		}
		for id := range f.results {
			if format, _, inFolder := strings.Cut(id, "/"); inFolder && !slices.Contains(f.info.Formats, format) {
				f.info.Formats = append(f.info.Formats, format)
			}
		}
		slices.Sort(f.info.Formats)
		if len(f.info.Formats) == 0 {
			return nil, fmt.Errorf("%s has no results yet; %s there lists the files to write", dir, manifestName)
		}
		return f, nil
	}
}

type folder struct {
	files   fs.FS
	results map[string]resultFile // by the id of the call
	info    port.Info
}

func (f folder) Info() port.Info { return f.info }
func (folder) Restart()          {}
func (folder) Close()            {}

func (f folder) Call(ctx context.Context, request port.Request) (port.Outcome, error) {
	if request.Case == "" {
		return port.Outcome{Status: port.Unasked, Message: "a port that works through files cannot be given new inputs"}, ctx.Err()
	}
	if !strings.HasSuffix(request.Case, port.OwnStream) {
		// Users may copy back only the results, so a missing input is fine. A different one is not.
		if input, err := fs.ReadFile(f.files, rawPath(request.Case, inputSuffix)); err == nil && !bytes.Equal(input, request.Payload) {
			return port.Outcome{Status: port.Missing, Message: "the exported input differs from this case's input; " +
				"export again, or pass the folder to " + vectorsOption.String() + " too"}, nil
		}
	}
	if result, found := f.results[request.Case]; found {
		data, err := fs.ReadFile(f.files, result.path)
		switch {
		case err != nil:
			return port.Outcome{}, err
		case result.status == port.OK:
			return port.Outcome{Status: port.OK, Payload: data}, ctx.Err()
		}
		return port.Outcome{Status: result.status, Message: string(data[:min(len(data), 1000)])}, ctx.Err()
	}
	message := "there is no .out, .reject or .error file"
	if _, err := fs.Stat(f.files, rawPath(strings.TrimSuffix(request.Case, port.OwnStream), inputSuffix)); err != nil {
		message += ", nor an input; to judge only the cases that were exported, pass the folder to " + vectorsOption.String() + " too"
	}
	return port.Outcome{Status: port.Missing, Message: message}, ctx.Err()
}

package files

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/port"
)

// copyingSlack is how much older than its stream a decoded result may be.
// Copying a folder dates its files in any order, and some disks round the times.
const copyingSlack = 5 * time.Second

// resultFile is the file in which a port has answered one call.
type resultFile struct {
	path    string
	status  port.Status
	written time.Time
}

// listResults returns the folder's results by the id of their call. It refuses
// results that cannot all come from one run of the port, since an old result
// could hide a new failure.
func listResults(files fs.FS) (map[string]resultFile, error) {
	results := map[string]resultFile{}
	err := fs.WalkDir(files, rawFolder, func(name string, entry fs.DirEntry, err error) error {
		id, status := parseResultPath(name)
		if err != nil || status == "" || entry.IsDir() {
			return err
		}
		if other, answered := results[id]; answered {
			return mixedRuns("%s and %s are two results for one call", other.path, name)
		}
		info, err := fs.Stat(files, name)
		if err == nil {
			results[id] = resultFile{name, status, info.ModTime()}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, checkRoundTrips(results)
}

// checkRoundTrips refuses a decoded result that was not made from the stream beside it.
func checkRoundTrips(results map[string]resultFile) error {
	for _, id := range slices.Sorted(maps.Keys(results)) {
		encodeID, isDecode := strings.CutSuffix(id, port.OwnStream)
		decoded := results[id]
		switch encoded, found := results[encodeID]; {
		case !isDecode || !found:
		case encoded.status != port.OK:
			return mixedRuns("%s is the result of decoding a stream that, by %s, was not written", decoded.path, encoded.path)
		case encoded.written.Sub(decoded.written) > copyingSlack:
			return mixedRuns("%s is older than %s, which it should be decoded from (a copy must keep the files' times)",
				decoded.path, encoded.path)
		}
	}
	return nil
}

func mixedRuns(format string, args ...any) error {
	return fmt.Errorf(format+"; delete the folder's .out, .reject and .error files and run the port again", args...)
}

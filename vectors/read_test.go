package vectors

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFolderPastALimitIsRefusedUnread(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.json", "b.json", "c.in"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if names, err := jsonFiles(dir, folderLimits{entries: 3, jsonFiles: 2}); err != nil || len(names) != 2 {
		t.Errorf("at the limits: %v, %v", names, err)
	}
	for want, limits := range map[string]folderLimits{"2 files": {2, 2}, "1 JSON files": {3, 1}} {
		if _, err := jsonFiles(dir, limits); err == nil || !strings.Contains(err.Error(), "more than "+want) {
			t.Errorf("%+v: %v", limits, err)
		}
	}
	for _, name := range []string{"a.json", "b.json"} {
		if err := os.Truncate(filepath.Join(dir, name), 600<<20); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := ReadDir(dir, builtin{}); err == nil || !strings.Contains(err.Error(), "larger than 1 GiB") {
		t.Errorf("two large files: %v", err)
	}
}

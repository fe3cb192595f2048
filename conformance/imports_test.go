package conformance

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tickproof/tickproof/"

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir = ".."
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestWhatUsersImportNeedsNoOutsideModule(t *testing.T) {
	for _, path := range goList(t, "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}",
		"./codec/...", "./spec", "./vectors", "./conformance/adapter", "./conformance/judge", "./conformance/codectest") {
		if !strings.HasPrefix(path, module) && path != "golang.org/x/sys/cpu" {
			t.Errorf("importers would need %s", path)
		}
	}
}

func TestImportsPointOneWay(t *testing.T) {
	layers := []string{"internal", "spec", "codec", "vectors", "fuzz", "conformance", "cmd"}
	layer := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, top)
	}
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && layer(imported) > layer(paths[0]) || strings.Contains(imported, "goldie") || imported == "C" {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

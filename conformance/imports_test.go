package conformance

import (
	"os/exec"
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
		"./codec/...", "./spec", "./vectors", "./conformance", "./conformance/adapter", "./conformance/codectest") {
		if !strings.HasPrefix(path, module) && !strings.HasPrefix(path, "golang.org/x/sys/") {
			t.Errorf("importers would need %s", path)
		}
	}
}

// layers lists folders from the bottom up. A package is in the layer of the longest folder that holds it,
// and outside its tests it imports only from that layer or a lower one.
var layers = [][]string{
	{"codec/codecerr", "internal/appending", "internal/infile", "internal/option", "internal/outfile",
		"internal/words", "internal/tkzmodel", "internal/tkzsample", "internal/synthetic", "spec"},
	// The plain readers are a second opinion, so they lie below the tuned codecs and cannot use them.
	{"internal/plain"},
	{"codec"},
	{"vectors", "internal/corpusline"},
	{"internal", "conformance", "fuzz"},
	{"cmd", "internal/tools"},
}

func layerOf(path string) int {
	found, longest := -1, 0
	for layer, folders := range layers {
		for _, folder := range folders {
			if strings.HasPrefix(path+"/", module+folder+"/") && len(folder) > longest {
				found, longest = layer, len(folder)
			}
		}
	}
	return found
}

func TestImportsPointOneWay(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if layerOf(imported) > layerOf(paths[0]) || strings.Contains(imported, "goldie") || imported == "C" {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

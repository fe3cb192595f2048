package starter

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/testtools"
)

const someCommit = "0123456789012345678901234567890123456789"

func project(t *testing.T, name string) Project {
	language, err := LookupLanguage(name)
	if err != nil {
		t.Fatal(err)
	}
	return Project{Language: language, Formats: codec.All()[:2], Repository: "someone/tickproof", Commit: someCommit}
}

func written(t *testing.T, p Project, folder string) string {
	dir := filepath.Join(t.TempDir(), folder)
	if _, err := p.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func read(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

// run checks a command's exit status, and returns its output.
func run(t *testing.T, dir string, status int, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, want status %d\n%s", args, err, status, out)
	}
	return string(out)
}

func TestSettingsReachTheFiles(t *testing.T) {
	dir := written(t, project(t, "Go"), "my 'port' $(1)")
	contains(t, read(t, dir, "codec.go"), `"my-port-1"`, `"gorilla,gorilla-tsz"`, "a row is time (int64), value (float64)", "decode gorilla: count.")
	contains(t, read(t, dir, ".github/workflows/tickproof.yml"), `REPOSITORY: "someone/tickproof"`, `COMMIT: "`+someCommit+`"`, "run: go build -o adapter .")
}

func TestNoFileIsReplaced(t *testing.T) {
	for _, name := range []string{"README.md", ".github"} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, name), "mine")
		if _, err := project(t, "c").Write(dir); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("with %s in the way: %v", name, err)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 1 || read(t, dir, name) != "mine" {
			t.Errorf("with %s in the way, the folder holds %v", name, entries)
		}
	}
}

func TestSettingsCannotBreakOutOfTheWorkflow(t *testing.T) {
	for _, setting := range [][2]string{{"a/b\"\nrun: x", someCommit}, {"${{ secrets.X }}/b", someCommit}, {"a/b", "main"}} {
		p := project(t, "c")
		p.Repository, p.Commit = setting[0], setting[1]
		if _, err := p.Write(t.TempDir()); err == nil {
			t.Errorf("%q was accepted", setting)
		}
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	args := []string{testtools.Need(t, "actionlint")}
	for _, name := range LanguageNames() {
		args = append(args, filepath.Join(written(t, project(t, name), name), ".github/workflows/tickproof.yml"))
	}
	run(t, t.TempDir(), 0, args...)
}

func TestPythonIsTypedAndClean(t *testing.T) {
	ruff, mypy := testtools.Need(t, "ruff"), testtools.Need(t, "mypy")
	dir := written(t, project(t, "python"), "port")
	run(t, dir, 0, ruff, "check", ".")
	run(t, dir, 0, ruff, "format", "--check", "adapter.py", "codec.py", "timer.py", "uses.py")
	run(t, dir, 0, mypy, "--strict", ".")
}

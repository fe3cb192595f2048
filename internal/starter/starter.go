// Package starter writes a new adapter, with two functions to fill in and a CI job.
package starter

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"text/template"

	"github.com/tickproof/tickproof/codec"
)

// Every template ends in .tmpl, since go:embed leaves out a folder that holds a go.mod.
//
//go:embed all:templates
var templates embed.FS

// Language is one that there are templates for.
type Language struct {
	Name string
	// CodecFile holds the two functions.
	CodecFile string
	// Build makes the adapter in its folder, if it needs making.
	Build []string
	// Program is the adapter's path in its folder, and Interpreter what runs it, if anything.
	Interpreter, Program string
}

var languages = []Language{
	{Name: "go", CodecFile: "codec.go", Build: strings.Fields("go build -o adapter ."), Program: "adapter"},
	{Name: "c", CodecFile: "codec.c", Build: strings.Fields("cc -std=c11 -O2 -o adapter adapter.c codec.c"), Program: "adapter"},
	{Name: "rust", CodecFile: "src/codec.rs", Build: strings.Fields("cargo build --release --target-dir target"), Program: "target/release/adapter"},
	{Name: "python", CodecFile: "codec.py", Interpreter: "python3", Program: "adapter.py"},
}

// LanguageNames returns the names that [LookupLanguage] takes.
func LanguageNames() (names []string) {
	for _, language := range languages {
		names = append(names, language.Name)
	}
	return names
}

// LookupLanguage finds a language by name, in any letter case.
func LookupLanguage(name string) (Language, error) {
	at := slices.Index(LanguageNames(), strings.ToLower(name))
	if at < 0 {
		return Language{}, fmt.Errorf("there is no template for %q, only for %s; `tickproof spec adapter` has the protocol",
			name, strings.Join(LanguageNames(), ", "))
	}
	return languages[at], nil
}

// Run returns the command that starts the adapter from its folder.
func (l Language) Run() []string {
	if l.Interpreter != "" {
		return []string{l.Interpreter, l.Program}
	}
	return []string{"./" + l.Program}
}

// Project is an adapter to write.
type Project struct {
	Language
	Formats []*codec.Format
	// Repository, as OWNER/NAME, and Commit are where the CI job gets tickproof.
	// While either is empty, the job fails and says what to set.
	Repository, Commit string
}

// OwnCommit returns the commit of this binary, if the build recorded it.
func OwnCommit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return ""
}

// Unset returns the variables of the CI job that the user still has to set.
func (p Project) Unset() (names []string) {
	if p.Repository == "" {
		names = append(names, "TICKPROOF_REPOSITORY")
	}
	if p.Commit == "" {
		names = append(names, "TICKPROOF_COMMIT")
	}
	return names
}

var (
	repositoryPattern = regexp.MustCompile(`^([\w.-]+/[\w.-]+)?$`)
	commitPattern     = regexp.MustCompile(`^([0-9a-f]{40})?$`)
	notInPortNames    = regexp.MustCompile(`[^\w.-]+`)
)

type file struct {
	path string
	text []byte
}

// Write makes the project in dir and returns its files' paths. If any of them
// exists, it writes none.
func (p Project) Write(dir string) (paths []string, err error) {
	switch {
	case dir == "":
		return nil, errors.New("the folder's name is empty")
	case len(p.Formats) == 0:
		return nil, errors.New("the adapter needs a format")
	case !repositoryPattern.MatchString(p.Repository):
		return nil, fmt.Errorf("the repository %q is not OWNER/NAME", p.Repository)
	case !commitPattern.MatchString(p.Commit):
		return nil, fmt.Errorf("the commit %q is not a whole hash, of 40 hex digits", p.Commit)
	}
	files, err := p.render(dir)
	if err != nil {
		return nil, err
	}
	var existing []string
	for _, f := range files {
		if _, err := os.Lstat(f.path); err == nil {
			existing = append(existing, f.path)
		}
	}
	if len(existing) > 0 {
		return nil, fmt.Errorf("nothing was written, since init replaces no file; choose a new folder, or move: %s",
			strings.Join(existing, ", "))
	}
	for _, f := range files {
		if err := f.create(&paths); err != nil {
			for _, path := range paths {
				_ = os.Remove(path) // they would be in the way of the next try
			}
			return nil, err
		}
	}
	return paths, nil
}

func (f file) create(created *[]string) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*created = append(*created, f.path)
	_, err = out.Write(f.text)
	return errors.Join(err, out.Close())
}

func (p Project) render(dir string) (files []file, err error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	data := struct {
		Project
		Port string
	}{p, cmp.Or(strings.Trim(notInPortNames.ReplaceAllString(filepath.Base(absolute), "-"), "-"), "my-port")}
	functions := template.FuncMap{"join": strings.Join, "names": codec.Names, "describe": describe}

	for _, root := range []string{"templates/" + p.Name, "templates/common"} {
		err = errors.Join(err, fs.WalkDir(templates, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			// The usual delimiters are those of GitHub's expressions too.
			t, err := template.New(entry.Name()).Delims("{%", "%}").Funcs(functions).ParseFS(templates, name)
			if err != nil {
				return err
			}
			var text bytes.Buffer
			err = t.Execute(&text, data)
			path := strings.TrimSuffix(strings.TrimPrefix(name, root), ".tmpl")
			files = append(files, file{filepath.Join(dir, path), text.Bytes()})
			return err
		}))
	}
	return files, err
}

// typeInFull spells a column type as programming languages do: f64 is float64.
var typeInFull = strings.NewReplacer("time", "int64", "f", "float", "i", "int", "u", "uint")

// describe says what the two functions are given for a format.
func describe(f *codec.Format) []string {
	var columns []string
	for _, column := range f.Schema.Columns() {
		columns = append(columns, fmt.Sprintf("%s (%s)", column.Name, typeInFull.Replace(column.Type.Name)))
	}
	lines := []string{fmt.Sprintf("%s: a row is %s.", f.Name, cmp.Or(strings.Join(columns, ", "), "one byte of the text"))}
	for _, op := range []codec.Op{codec.Encode, codec.Decode} {
		var names []string
		for _, param := range f.Params {
			if param.Op == op {
				names = append(names, param.Name)
			}
		}
		if len(names) > 0 {
			lines = append(lines, fmt.Sprintf("Parameters to %s %s: %s.", op, f.Name, strings.Join(names, ", ")))
		}
	}
	return lines
}

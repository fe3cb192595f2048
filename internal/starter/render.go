package starter

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"text/template"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
)

// Every template ends in .tmpl, since go:embed leaves out a folder that holds a go.mod.
//
//go:embed all:templates
var templates embed.FS

// templateData is what the templates can name.
type templateData struct {
	Project
	// Here has the commands for this system; the CI job always runs on Linux.
	Here                     Language
	Port, FormatList, Claims string
	// Rows says what the two functions are given, in lines.
	Rows     []string
	HasTable bool
}

var notInPortNames = regexp.MustCompile(`[^\w.-]+`)

func (p Project) templateData(folder string) templateData {
	data := templateData{
		Project:    p,
		Here:       p.On(runtime.GOOS),
		Port:       cmp.Or(strings.Trim(notInPortNames.ReplaceAllString(folder, "-"), "-"), "my-port"),
		FormatList: strings.Join(codec.Names(p.Formats), ","),
	}
	for _, f := range p.Formats {
		data.Rows = append(data.Rows, describeRow(f)...)
		data.Rows = append(data.Rows, describeParams(f)...)
		if f.TakesClaimedColumns() {
			data.Claims = codec.ParamColumns + "=" + f.Schema.ColumnList()
		}
	}
	data.HasTable = slices.ContainsFunc(p.Formats, (*codec.Format).IsTable)
	return data
}

func (p Project) render(dir string) (files []file, err error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	data := p.templateData(filepath.Base(absolute))
	functions := template.FuncMap{"shell": func(command []string) string { return safetext.Command(command...) }}

	for _, root := range []string{"templates/" + p.Name, "templates/common"} {
		err = errors.Join(err, fs.WalkDir(templates, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			// The usual delimiters are those of GitHub's expressions too. C++ includes two templates of C.
			t, err := template.New(entry.Name()).Delims("{%", "%}").Funcs(functions).
				ParseFS(templates, "templates/c/adapter.*", name)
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

func describeRow(f *codec.Format) []string {
	if f.IsTable() {
		return []string{
			f.Name + ": a row is a word for each column, after a word of null flags if any column has a ?.",
			"Flag i says that column i is null. An f32 is the low 32 bits of its word.",
		}
	}
	var columns []string
	for _, column := range f.Schema.Columns() {
		columns = append(columns, fmt.Sprintf("%s (%s)", column.Name, typeInFull.Replace(column.Type.Name)))
	}
	return []string{fmt.Sprintf("%s: a row is %s.", f.Name, cmp.Or(strings.Join(columns, ", "), "one byte of the text"))}
}

func describeParams(f *codec.Format) (lines []string) {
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

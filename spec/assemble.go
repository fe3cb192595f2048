package spec

import (
	"fmt"
	"strings"
	"text/template"
)

// Assemble makes a complete document from an outline, a [text/template] that is
// executed on data and may call the templates in the folder parts. The outline
// may also redefine a part's blocks, which hold the text that depends on a
// layout's options. It can build a part's argument with `fields "Name" value ...`
// and `list value ...`.
func Assemble(name, outline string, data any) (Document, error) {
	functions := template.FuncMap{"fields": fields, "list": func(values ...any) []any { return values }}
	t := template.Must(template.New(name).Option("missingkey=error").Funcs(functions).ParseFS(files, "parts/*"))
	if _, err := t.Parse(outline); err != nil {
		return Document{}, err
	}
	var text strings.Builder
	if err := t.Execute(&text, data); err != nil {
		return Document{}, err
	}
	return Parse(name, text.String()), nil
}

func fields(namesAndValues ...any) map[string]any {
	byName := map[string]any{}
	for i := 0; i+1 < len(namesAndValues); i += 2 {
		byName[fmt.Sprint(namesAndValues[i])] = namesAndValues[i+1]
	}
	return byName
}

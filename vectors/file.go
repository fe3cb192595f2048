package vectors

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/spec"
)

const (
	// schemaName is the schema's file, and the mark of a vector file.
	schemaName    = "tickproof-vectors.schema.json"
	schemaVersion = 1
)

// Catalog resolves the names that vector files hold.
type Catalog interface {
	// Format finds a format by name, in any letter case.
	Format(name string) (*codec.Format, error)
	// Rule finds a rule by its id.
	Rule(id string) (spec.Rule, bool)
}

// file is a vector file; the schema describes its fields.
type file struct {
	Schema        string              `json:"schema"`
	SchemaVersion int                 `json:"schemaVersion"`
	CorpusVersion string              `json:"corpusVersion"`
	Format        string              `json:"format"`
	ValueKind     string              `json:"valueKind"`
	Rules         map[string]fileRule `json:"rules"`
}

type fileRule struct {
	Level    spec.Level `json:"level"`
	Sentence string     `json:"sentence"`
}

type fileCase struct {
	ID       string       `json:"id"`
	Kind     Kind         `json:"kind"`
	Rules    []string     `json:"rules"`
	Note     string       `json:"note"`
	Params   codec.Params `json:"params"`
	Lenient  string       `json:"lenient,omitempty"`
	Cut      bool         `json:"cut,omitempty"`
	Damage   bool         `json:"damage,omitempty"`
	Recorded bool         `json:"recorded,omitempty"`
	Values   *string      `json:"values,omitempty"`
	Stream   *string      `json:"stream,omitempty"`
}

func (c *Case) hasValues() bool { return c.Kind != Reject || c.Cut }
func (c *Case) hasStream() bool { return c.Kind != Refuse && c.Kind != RoundTrip }

var embeddedVersion = sync.OnceValue(func() string { return Version(Corpus()) })

// marshalFile gives the file for valid cases of one format.
func marshalFile(cases []*Case, catalog Catalog) ([]byte, error) {
	f, err := catalog.Format(cases[0].Format)
	if err != nil {
		return nil, err
	}
	whole := struct {
		file
		Cases []fileCase `json:"cases"`
	}{file: file{schemaName, schemaVersion, embeddedVersion(), f.Name, f.Schema.String(), map[string]fileRule{}}}
	for _, c := range cases {
		for _, id := range append([]string{c.Lenient}, c.Rules...) {
			if rule, ok := catalog.Rule(id); ok {
				whole.Rules[id] = fileRule{rule.Level, rule.Sentence}
			}
		}
		whole.Cases = append(whole.Cases, toFileCase(c))
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(whole)
	return out.Bytes(), err
}

func toFileCase(c *Case) fileCase {
	out := fileCase{
		ID: c.ID(), Kind: c.Kind, Rules: append([]string{}, c.Rules...), Note: c.Note, Params: c.Params,
		Lenient: c.Lenient, Cut: c.Cut, Damage: c.Damage, Recorded: c.Recorded,
	}
	if out.Params == nil {
		out.Params = codec.Params{}
	}
	if c.hasValues() {
		out.Values = new(hex.EncodeToString(c.Values))
	}
	if c.hasStream() {
		out.Stream = new(hex.EncodeToString(c.Stream))
	}
	return out
}

// errForeign is sound JSON that does not claim to hold vectors.
var errForeign = errors.New(`not a vector file: it lacks "schema": "` + schemaName + `"`)

func unmarshalFile(text []byte, catalog Catalog) ([]*Case, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var mark struct{ Schema, SchemaVersion, ValueKind any }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &mark)); ok {
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return nil, fmt.Errorf("line %d is not JSON in UTF-8: %w", line, syntax)
	}
	switch {
	case mark.Schema != schemaName && mark.ValueKind == nil:
		return nil, errForeign
	case mark.Schema != schemaName:
		return nil, fmt.Errorf(`"schema" must be %q`, schemaName)
	case mark.SchemaVersion != float64(schemaVersion):
		return nil, fmt.Errorf(`"schemaVersion" is %v, and this release reads version %d`, mark.SchemaVersion, schemaVersion)
	}

	var whole struct {
		file
		Cases []json.RawMessage `json:"cases"`
	}
	if err := unmarshalStrictly(text, &whole); err != nil {
		return nil, err
	}
	f, err := catalog.Format(whole.Format)
	if err != nil {
		return nil, err
	}
	if len(whole.Cases) == 0 {
		return nil, errors.New("it has no cases")
	}
	cases := make([]*Case, len(whole.Cases))
	for i, raw := range whole.Cases {
		var in fileCase
		if err = unmarshalStrictly(raw, &in); err == nil {
			cases[i], err = in.toCase(f)
		}
		if err != nil {
			return nil, fmt.Errorf("case %d, %q: %w", i+1, in.ID, err)
		}
	}
	return cases, nil
}

func unmarshalStrictly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q holds a JSON %s where the schema has a %s", mismatch.Field, mismatch.Value, mismatch.Type.Kind())
	}
	return err
}

func (in *fileCase) toCase(f *codec.Format) (c *Case, err error) {
	parts := strings.SplitN(in.ID, "/", 3)
	if len(parts) < 3 {
		return nil, errors.New("the id is not FORMAT/CHECK/FAMILY/NAME")
	}
	c = &Case{
		Format: f.Name, Kind: in.Kind, Name: parts[2], Note: in.Note,
		Lenient: in.Lenient, Cut: in.Cut, Damage: in.Damage, Recorded: in.Recorded,
	}
	if len(in.Rules) > 0 {
		c.Rules = in.Rules
	}
	if len(in.Params) > 0 {
		c.Params = in.Params
	}
	if err := c.validateKind(f); err != nil {
		return nil, err
	}
	if c.Values, err = payload("values", in.Values, c.hasValues()); err != nil {
		return nil, err
	}
	if c.Stream, err = payload("stream", in.Stream, c.hasStream()); err != nil {
		return nil, err
	}
	if c.ID() != in.ID {
		return nil, fmt.Errorf("a %s case in a file of %s has the id %q", c.Kind, f.Name, c.ID())
	}
	return c, c.Validate(f)
}

func payload(field string, text *string, wanted bool) ([]byte, error) {
	switch {
	case text == nil && wanted:
		return nil, fmt.Errorf("%q is missing", field)
	case text != nil && !wanted:
		return nil, fmt.Errorf("a case of this kind has no %q", field)
	case text == nil:
		return nil, nil
	}
	data, err := hex.AppendDecode(nil, []byte(*text))
	if err != nil {
		return nil, fmt.Errorf("%q: %w", field, err)
	}
	return data[:len(data):len(data)], nil
}

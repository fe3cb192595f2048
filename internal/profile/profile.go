// Package profile reads and writes the JSON file that describes a port: its claims
// and, for a Gorilla codec, its layout. People edit these files, so errors say where.
package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/infile"
	"github.com/tickproof/tickproof/internal/plain/layout"
)

// Limit is the size of the largest profile that is read.
var Limit = infile.Limit{Bytes: 1 << 20, What: "a profile"}

// Profile describes a port. A nil *Profile describes nothing.
type Profile struct {
	// Format, if set, is the port's format that the profile is for, and the one that is
	// judged unless others are named. Layout describes its bytes.
	Format string `json:"format,omitempty"`
	// Claims have the protocol's keys: "max-count" binds every format, "any-points.max-count" one.
	Claims claims.Set `json:"claims"`
	// Notes are for people, since JSON has no comments.
	Notes  []string       `json:"notes,omitempty"`
	Layout *layout.Layout `json:"layout,omitempty"`
}

// Read returns the profile in a file. Its errors name the file.
func Read(path string) (*Profile, error) {
	text, err := Limit.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Parse reads a profile from UTF-8, with or without a byte order mark.
func Parse(text []byte) (*Profile, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the text is not UTF-8; save the profile as UTF-8")
	}
	if syntax := new(json.SyntaxError); errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), syntax)
	}
	p := &Profile{Claims: claims.Set{}}
	if err := eachMember(text, "a profile", p.setMember); err != nil {
		return nil, err
	}
	if _, _, err := p.Described(); err != nil {
		return nil, err
	}
	return p, p.Claims.Check()
}

func (p *Profile) setMember(key string, value json.RawMessage) error {
	switch key {
	case "format":
		if json.Unmarshal(value, &p.Format) != nil {
			return errors.New(`"format" must be one name, in quotes`)
		}
	case "notes":
		if json.Unmarshal(value, &p.Notes) != nil {
			return errors.New(`"notes" must be a list of strings`)
		}
	case "claims":
		return eachMember(value, `"claims"`, p.setClaim)
	case "layout":
		return json.Unmarshal(value, &p.Layout)
	default:
		return fmt.Errorf("unknown key %.40q; a profile has format, claims, notes and layout", key)
	}
	return nil
}

// setClaim also takes a number that was typed without quotes, digit for digit.
func (p *Profile) setClaim(key string, value json.RawMessage) error {
	text := string(value)
	if json.Unmarshal(value, &text) != nil && json.Unmarshal(value, new(json.Number)) != nil {
		return fmt.Errorf("the claim %.40q must be a string", key)
	}
	p.Claims[strings.ToLower(key)] = text
	return nil
}

// eachMember walks a JSON object. Unlike json.Unmarshal, it does not let a repeated key hide the first.
func eachMember(object []byte, what string, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return fmt.Errorf("%s must be a JSON object, in { }", what)
	}
	for seen := map[string]bool{}; decoder.More(); {
		token, err := decoder.Token()
		var value json.RawMessage
		if err = errors.Join(err, decoder.Decode(&value)); err != nil {
			return err
		}
		key, _ := token.(string)
		if seen[key] {
			return fmt.Errorf("%s has the key %.40q twice", what, key)
		}
		seen[key] = true
		if err := visit(key, value); err != nil {
			return err
		}
	}
	return nil
}

// Write writes the profile as indented JSON.
func (p Profile) Write(w io.Writer) error {
	if p.Claims == nil {
		p.Claims = claims.Set{}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(p)
}

// FormatsOr returns the named formats, or if there are none the profile's.
func (p *Profile) FormatsOr(named []string) []string {
	if p == nil || p.Format == "" || len(named) > 0 {
		return named
	}
	return []string{p.Format}
}

// ClaimsWith returns the profile's claims as KEY=VALUE, and then the overrides.
// An override that names no format also replaces the claims that name one.
func (p *Profile) ClaimsWith(overrides []string) []string {
	if p == nil {
		return overrides
	}
	kept := maps.Clone(p.Claims)
	for _, claim := range overrides {
		key, _, _ := strings.Cut(strings.ToLower(claim), "=")
		maps.DeleteFunc(kept, func(scoped, _ string) bool { return strings.HasSuffix(scoped, "."+key) })
	}
	return slices.Concat(kept.List(), overrides)
}

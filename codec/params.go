package codec

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Op is a direction of a codec.
type Op string

// The two directions.
const (
	Encode Op = "encode"
	Decode Op = "decode"
)

// Parameters that mean the same in every format that takes them.
const (
	ParamStart = "start" // the time in a block's header
	ParamCount = "count" // the rows in a stream that does not say so itself
	ParamBlock = "block" // rows to a block
	// ParamColumns is the list of a table's columns; see [ParseColumns] and [Format.For].
	ParamColumns = "columns"
	// ParamUnit is the unit of time that a stream records: s, ms, us or ns.
	ParamUnit = "unit"
)

// Param is a parameter that a format takes in one direction.
type Param struct {
	Name string
	Op   Op
	// Help says what the parameter means. The word in backquotes stands for its value.
	Help string
	// Samples are values worth trying, for generated inputs.
	Samples []string
	// Default gives what the encoder takes for some values if the parameter is
	// absent; nil where the document leaves that open.
	Default func(values []byte) int64
	// Pinned is set if an encoder may choose the parameter itself. A test case then has
	// only one right stream if it states a value, and this is the value to use by default.
	Pinned string
}

// Params are parameters as the adapter protocol carries them: printable ASCII
// without spaces.
type Params map[string]string

// Int returns a decimal parameter, or fallback if it is absent.
func (p Params) Int(name string, fallback int64) (int64, error) {
	text, ok := p[name]
	if !ok {
		return fallback, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("parameter %s=%q is not a 64-bit integer", name, text)
	}
	return value, nil
}

// With returns a copy of p with one integer set.
func (p Params) With(name string, value int64) Params {
	out := make(Params, len(p)+1)
	maps.Copy(out, p)
	out[name] = strconv.FormatInt(value, 10)
	return out
}

// String lists the parameters as sorted key=value words.
func (p Params) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		pairs = append(pairs, name+"="+p[name])
	}
	return strings.Join(pairs, " ")
}

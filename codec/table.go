package codec

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

var formats = slices.Concat(tunedFormats, recordedLayouts(), anyFormats)

var tunedFormats = []*Format{
	// Gorilla and the tickpack columns.
	gorillaFormat,
	gorillaTSZFormat,
	gorillaPrometheusFormat,
	gorillaXORFormat,
	tickpackPriceFormat,
	tickpackTimeFormat,
	tickpackSizeFormat,

	// Text.
	tickpackCSVFormat,

	// Archives.
	tkzFormat,
	ticktableFormat,
}

// anyFormats are for codecs whose bytes we do not know.
var anyFormats = []*Format{
	anyFormat("any-floats", FloatSchema),
	anyFormat("any-ints", IntSchema),
	anyFormat("any-points", PointSchema, startParam),
	anyFormat("any-quotes", QuoteSchema),
	anyFormat("any-csv", TextSchema),
	anyFormat("any-table", exampleSchema, columnsParam(Encode), columnsParam(Decode)),
}

func anyFormat(name string, schema *Schema, params ...Param) *Format {
	return &Format{Name: name, Schema: schema, Params: append(params, countParam)}
}

// All returns every format, the any- formats last.
func All() []*Format { return slices.Clone(formats) }

// Implemented returns the formats that have a tuned codec here.
func Implemented() []*Format { return slices.Clone(tunedFormats) }

// Described returns the Gorilla layouts of other projects, whose codec here follows from a description.
func Described() []*Format {
	return slices.DeleteFunc(All(), func(f *Format) bool { return !f.Untuned })
}

// Names returns the names of some formats.
func Names(formats []*Format) []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// Lookup finds a format by name, in any letter case.
func Lookup(name string) (*Format, error) {
	for _, f := range formats {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Names(formats), ", "))
}

// HeadBytes of a stream hold its magic, and the whole header of a table.
const HeadBytes = 8 << 10

// Detect returns the format whose magic begins head, or nil.
func Detect(head []byte) *Format {
	for _, f := range formats {
		if f.Magic != "" && bytes.HasPrefix(head, []byte(f.Magic)) {
			return f
		}
	}
	return nil
}

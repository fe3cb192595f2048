package bench

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/scenariotable"
	"github.com/tickproof/tickproof/internal/synthetic/scenario"
)

// tableFormats returns the formats that can hold any columns.
func tableFormats() []*codec.Format {
	return slices.DeleteFunc(codec.All(), func(f *codec.Format) bool { return !f.IsTable() })
}

// ownTables returns those of them that have a codec here.
func ownTables() []*codec.Format {
	return slices.DeleteFunc(tableFormats(), (*codec.Format).TakesClaimedColumns)
}

// portTable returns any-table with the port's columns, or nil if the run does not measure it.
func (o Options) portTable() (*codec.Format, error) {
	for _, format := range codec.All() {
		if !format.TakesClaimedColumns() || o.Port == nil || !o.chosen(format) {
			continue
		}
		info := o.Port.Info()
		if !slices.Contains(info.Formats, format.Name) {
			continue
		}
		set, err := claims.New(info.Keys, o.Claims, codec.Names(codec.All()))
		if err != nil {
			return nil, err
		}
		table, err := set.Table(format)
		if err != nil {
			return nil, fmt.Errorf("the port offers %s, but %w", format.Name, err)
		}
		return table, nil
	}
	return nil, nil
}

// SyntheticTables returns n rows of every scenario in the columns of a port of any-table.
// For any other run it returns nothing.
func SyntheticTables(n int, o Options) (inputs []Input, err error) {
	table, err := o.portTable()
	if table == nil {
		return nil, err
	}
	for _, s := range scenario.All() {
		values := scenariotable.Rows(s, s.Generate(n).Head(mostSlowRows), table.Schema)
		inputs = append(inputs, Input{
			Data: s.Name, Column: table.Schema.String(), Schema: table.Schema, Values: values,
			seed: s.Seed, formats: tableFormats(),
		})
	}
	return inputs, nil
}

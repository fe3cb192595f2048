package judge

import (
	"math"

	"github.com/tickproof/tickproof/codec"
)

// symptomOf says roughly how rows came back wrong. Shrinking keeps the symptom, so
// that one fault of a lossy codec does not turn into another that has a smaller input.
func symptomOf(schema *codec.Schema, want, got []byte, row int) string {
	if row >= min(schema.Rows(want), schema.Rows(got)) {
		return "number of rows"
	}
	for i, column := range schema.Columns() {
		wanted, given := schema.Word(want, row, i), schema.Word(got, row, i)
		if wanted == given {
			continue
		}
		if column.IsFloat() {
			a, b := column.Type.Float(wanted), column.Type.Float(given)
			if math.Abs(a-b) <= 1e-6*math.Abs(a) || math.Abs(a-b) < 0x1p-1022 {
				return "last digits of " + column.Name
			}
		}
		return column.Name
	}
	return ""
}

// sameSymptom reports whether two failures show in the same way.
func sameSymptom(a, b *Result) bool { return a.Cause == b.Cause && a.symptom == b.symptom }

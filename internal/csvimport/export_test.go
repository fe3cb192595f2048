package csvimport

// These serve the tests that need the CSV writer, whose package imports this one.
var (
	ReadAs      = read
	FormatNamed = format
	PlainNumber = plainNumber
)

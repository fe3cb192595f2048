package judge

import "github.com/tickproof/tickproof/internal/option"

// The options that messages name. The program decides how they are spelled.
const (
	optAllowSkips option.Name = "allow-skips"
	optFormat     option.Name = "format"
	optKeepGoing  option.Name = "keep-going"
	optRequire    option.Name = "require"
	optTimeout    option.Name = "timeout"
)

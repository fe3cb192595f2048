// Package option lets a library's errors and notes name one of its options
// without knowing how the user sets it. The library prints a [Name], and the
// program decides how that is spelled:
//
//	const timeUnit option.Name = "time-unit"
//	fmt.Errorf("the unit is unknown; give %s", timeUnit.With("ms"))
//
// The spelling is chosen when the message is made, not when it is printed, because
// many messages reach the user as plain text inside notes and reports. So do not
// make such a message while a package is being initialised.
package option

// Name is the name of an option, such as "time-unit".
type Name string

// Spell writes an option and its value, which may be empty, as the user would
// give them. A program may replace it once, before it calls any library.
var Spell = func(name Name, value string) string {
	if value == "" {
		return "option " + string(name)
	}
	return "option " + string(name) + "=" + value
}

// String spells the option alone.
func (n Name) String() string { return Spell(n, "") }

// With spells the option with a value.
func (n Name) With(value string) string { return Spell(n, value) }

package plain

// Choice is a point where a format leaves the writer free.
type Choice struct {
	Name    string // what is being chosen; each plain writer documents its names
	Row     int    // the row, or the first row of the block, or NoRow
	Options int    // how many ways there are; option 0 is the canonical one
}

// Chooser takes a plain writer's choices. Whatever it answers, the stream is
// valid and holds the input. A nil Chooser gives the canonical stream.
type Chooser func(Choice) int

// Pick returns the chosen option, from 0 to options-1.
func (choose Chooser) Pick(name string, row, options int) int {
	if choose == nil || options <= 1 {
		return 0
	}
	return min(max(choose(Choice{name, row, options}), 0), options-1)
}

// Always takes the given option of each named choice wherever it is offered, and the canonical one of the others.
func Always(options map[string]int) Chooser {
	return func(c Choice) int { return options[c.Name] }
}

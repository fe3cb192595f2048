// Package comparison holds the outcome of `tickproof compare`, and prints it. It is apart
// from package compare, which runs the ports, so that package report can show a stored one.
package comparison

import "github.com/tickproof/tickproof/internal/judge"

// Schema is the version of the JSON form.
const Schema = 1

// Comparison sets codecs side by side. It is also the form of the JSON file.
type Comparison struct {
	Schema  int    `json:"compare_schema"`
	Version string `json:"tickproof"`
	// Machine says in one line where the speeds were measured.
	Machine string `json:"machine"`
	// Synthetic is set if no tick file was given.
	Synthetic bool `json:"synthetic,omitempty"`
	// Groups hold the rows of the table. Figures compare only within a group.
	Groups []*Group `json:"groups"`
	// Notes say how the files were read.
	Notes []string `json:"notes,omitempty"`
	// Ports are the user's in the order given, and then our own codecs as one more.
	Ports []*Port `json:"ports"`
}

// Port is one implementation, with the judge's report on it.
type Port struct {
	// Name differs from that of every other port.
	Name string `json:"name"`
	// Command is how the user gave the port. It is empty for our own codecs.
	Command string `json:"command,omitempty"`
	// Probed is set if the port came without a profile, and was judged by what probing found.
	Probed bool `json:"probed,omitempty"`
	// Failure says why the port did not start or could not be judged. It then has no
	// report and is in no group.
	Failure string        `json:"failure,omitempty"`
	Report  *judge.Report `json:"report,omitempty"`
}

// Group is the codecs that take one kind of rows, and the data that they were all given.
type Group struct {
	// Name says what the rows are, such as "prices" or "points".
	Name string `json:"name"`
	Data []Data `json:"data"`
	// PieceRows is the most rows in a stream, if some data was cut into several. Every codec got the same pieces.
	PieceRows int `json:"piece_rows,omitempty"`
	// Rows are in order of total size. Those without a total come last.
	Rows []*Row `json:"rows"`
}

// Data is a column of a file or a scenario, or several columns together.
type Data struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
	// Bytes is its size at 8 bytes a number, which speeds count.
	Bytes int64 `json:"bytes"`
	// InTotals is set if the rows' totals count it. Data that some codecs do not keep is
	// left out, so that all totals are over the same data.
	InTotals bool `json:"in_totals"`
}

// Kind says whose codec a row is.
type Kind string

// The kinds.
const (
	Tested  Kind = "port"
	Ours    Kind = "builtin"
	General Kind = "general" // zstd
)

// Row is one codec on one kind of rows.
type Row struct {
	// Name differs from that of every other row in the group.
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Port is the name of the port whose report has the cells' findings, and Format the
	// format in that report. Both are empty for a codec that was not judged.
	Port   string `json:"port,omitempty"`
	Format string `json:"format,omitempty"`

	// Changes says whether it changes data silently, Refuses what valid input it does not take,
	// Damage how it takes cut and damaged streams, and Keeps whether the group's data came back.
	Changes Cell `json:"changes"`
	Refuses Cell `json:"refuses"`
	Damage  Cell `json:"damage"`
	Keeps   Cell `json:"keeps"`

	// Total is over the data that is InTotals. It is nil unless the codec keeps all of that.
	Total *Figures `json:"total,omitempty"`
	// Results has an element for each of the group's Data.
	Results []Result `json:"results"`
}

// Tone says how a cell should look.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Caution Tone = "caution" // a limit or a weakness that loses no valid data
	Bad     Tone = "bad"
	Unknown Tone = "unknown" // not judged
)

// Cell is a verdict in a few words.
type Cell struct {
	Text string `json:"text"`
	Tone Tone   `json:"tone"`
	// Findings are the ids of the findings behind it, the gravest first.
	Findings []string `json:"findings,omitempty"`
}

// Fate is what a codec did with some data.
type Fate string

// The fates.
const (
	Kept    Fate = "kept"
	Changed Fate = "changed" // taken without an error, and not given back
	Refused Fate = "refused"
	Broke   Fate = "crashed" // or hung, or the like
	Skipped Fate = "skipped" // not sent, because of a claim or the format's limits
)

// Result is one codec on one Data. It has figures if the data was kept, and otherwise a message.
type Result struct {
	Fate    Fate     `json:"fate"`
	Message string   `json:"message,omitempty"`
	Figures *Figures `json:"figures,omitempty"`
}

// Figures are a size and two speeds. A speed that was not measured is 0.
type Figures struct {
	Bytes       int64   `json:"bytes"`
	BytesPerRow float64 `json:"bytes_per_row"`
	// Encode and Decode are medians, in megabytes of input a second.
	Encode float64 `json:"encode_mb_per_second,omitempty"`
	Decode float64 `json:"decode_mb_per_second,omitempty"`
}

// Cells returns a row's verdicts in the order of [Headings].
func (r *Row) Cells() []Cell { return []Cell{r.Changes, r.Refuses, r.Damage, r.Keeps} }

// Headings returns the titles of the columns of verdicts.
func Headings() []string {
	return []string{"changes data silently", "refuses", "damaged streams", "this data"}
}

// Port returns the port of a name, or nil.
func (c *Comparison) Port(name string) *Port {
	for _, p := range c.Ports {
		if p.Name == name {
			return p
		}
	}
	return nil
}

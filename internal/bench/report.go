package bench

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/tickproof/tickproof/codec"
)

// reportVersion changes only when a field or a table changes its meaning. Every release
// reads all earlier versions.
const reportVersion = 2

// Report is the outcome of a benchmark. Its JSON form is also a baseline.
type Report struct {
	Version int     `json:"bench_version"`
	Machine Machine `json:"machine"`
	// Workload names the fixed workload that costs are relative to.
	Workload string `json:"workload"`
	// WorkloadRatio is the workload's time over that of a chain of multiplications. It is
	// higher if another thread was busy on the same core throughout.
	WorkloadRatio float64 `json:"drag,omitempty"`
	// Subject is the role under test: the port if there is one, else our codecs.
	Subject     Role         `json:"subject"`
	Tables      []*Table     `json:"tables"`
	Comparisons []Comparison `json:"comparisons,omitempty"`
	Notes       []string     `json:"notes,omitempty"`
	Gates       []*Gate      `json:"gates,omitempty"`
}

// Machine says where a report was made.
type Machine struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
	CPU  string `json:"cpu,omitempty"`
	Go   string `json:"go"`
}

// sameProcessor compares what both know: only Linux names the model.
func (m Machine) sameProcessor(other Machine) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	return agree(m.Arch, other.Arch) && agree(m.CPU, other.CPU)
}

// Table holds the results on one column of one data set.
type Table struct {
	Data   string `json:"data"`
	Column string `json:"column"`
	// Seed is that of a scenario.
	Seed uint64 `json:"seed,omitempty"`
	Rows int    `json:"rows"`
	// Cases counts the corpus cases that the rows come from, if they do.
	Cases int `json:"cases,omitempty"`
	// StreamRows is the most rows, or bytes of text, that one stream was given.
	StreamRows int `json:"stream_rows,omitempty"`
	// Bytes is the input's size, which speeds count.
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
	// Entropy is the order-0 entropy of the steps, in bits a row.
	Entropy *float64  `json:"step_entropy,omitempty"`
	Results []*Result `json:"results"`
}

// Role says whose codec a result is.
type Role string

// The roles.
const (
	Builtin Role = "builtin" // our codecs
	Port    Role = "port"
	Old     Role = "old"     // an earlier build of the subject
	General Role = "general" // zstd, gzip and the memory copy
)

// Result is one codec on one input. With Failure or Skipped it has no figures.
type Result struct {
	Format string `json:"format"`
	Role   Role   `json:"role"`
	// Name and Version are what a port calls itself.
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	// Block is the block parameter, if one was passed.
	Block int `json:"block,omitempty"`
	// Streams is the number of streams that the input was cut into.
	Streams int `json:"streams,omitempty"`
	// Size is the bytes of all streams; 0 for a port that only decodes.
	Size int64 `json:"size,omitempty"`
	// Blocks counts a format's blocks, and GridBlocks those that did not fall back.
	Blocks     int    `json:"blocks,omitempty"`
	GridBlocks int    `json:"grid_blocks,omitempty"`
	Encode     *Speed `json:"encode,omitempty"`
	Decode     *Speed `json:"decode,omitempty"`
	// PeakHeap is the most that the heap grew in a first call in this process,
	// and PeakResident the most resident memory of a port's own process.
	PeakHeap     int64 `json:"peak_heap,omitempty"`
	PeakResident int64 `json:"peak_resident,omitempty"`

	Failure string `json:"failure,omitempty"`
	Skipped string `json:"skipped,omitempty"`
	Note    string `json:"note,omitempty"`
	// Mishap is the kind of the Failure.
	Mishap Mishap `json:"-"`
}

// Mishap is a kind of failure. A crash, a hang and the like have none.
type Mishap string

// The mishaps.
const (
	Refused Mishap = "refused" // by the encoder
	Lost    Mishap = "lost"    // the encoder took the data, and the decoder gave other data or rejected the stream
)

// Speed is the timing of one direction.
type Speed struct {
	MBPerSecond Estimate `json:"mb_per_second"`
	// Nanoseconds is the time for the whole input in each round.
	Nanoseconds []float64 `json:"ns"`
	// Cost is what gates compare. Only the subject and its old build have one.
	Cost *Cost `json:"cost,omitempty"`
	// ShortCost is a slow codec's cost on fewer rows, where load disturbs it less.
	ShortCost *Cost `json:"short_cost,omitempty"`
}

// costOf returns the cost of a probe of so many rows, or nil.
func (s *Speed) costOf(rows int) *Cost {
	switch {
	case rows == probeRows:
		return s.Cost
	case s.ShortCost != nil && s.ShortCost.Rows == rows:
		return s.ShortCost
	}
	return nil
}

func (s *Speed) usable() bool {
	positive := func(c *Cost) bool { return c != nil && min(c.Probe, c.Low, c.High) > 0 }
	short := s.ShortCost
	return positive(s.Cost) && (short == nil || positive(short) && short.Rows > 0 && short.Rows < probeRows)
}

// Cost is time in units of the fixed workload.
type Cost struct {
	// Rows is the length of a short probe. A row of text counts as 16 bytes.
	Rows int `json:"rows,omitempty"`
	// Probe is the cost of the input's first rows. Low and High bound it with
	// at least 95% confidence.
	Probe float64 `json:"probe"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Whole is the cost of the whole input, if that is longer than the probe.
	Whole float64 `json:"whole,omitempty"`
}

// Comparison sets one result beside another on the same input.
type Comparison struct {
	Data   string `json:"data"`
	Column string `json:"column"`
	Codec  string `json:"codec"`
	Versus string `json:"versus"`
	// Size is Codec's size over Versus's, and Encode and Decode its speed over Versus's.
	Size   float64 `json:"size,omitempty"`
	Encode *Ratio  `json:"encode,omitempty"`
	Decode *Ratio  `json:"decode,omitempty"`
}

var ops = []codec.Op{codec.Encode, codec.Decode}

func (r *Result) speed(op codec.Op) *Speed {
	if op == codec.Encode {
		return r.Encode
	}
	return r.Decode
}

func (r *Result) setSpeed(op codec.Op, speed *Speed) {
	if op == codec.Encode {
		r.Encode = speed
	} else {
		r.Decode = speed
	}
}

func (r *Result) measured() bool { return r != nil && r.Failure == "" && r.Skipped == "" }

// label names a result within its table.
func (r *Result) label() string {
	switch r.Role {
	case Port:
		return r.Format + " (" + r.Name + ")"
	case Old:
		return r.Format + " (old " + r.Name + ")"
	}
	return r.Format
}

func (t *Table) title() string { return t.Data + " " + t.Column }

func (t *Table) place(r *Result) string { return t.title() + ", " + r.Format }

func (t *Table) find(role Role, format string) *Result {
	for _, result := range t.Results {
		if result.Role == role && result.Format == format {
			return result
		}
	}
	return nil
}

func (t *Table) bitsPerRow(r *Result) float64 { return 8 * float64(r.Size) / float64(t.Rows) }

// Failed reports whether a codec failed on an input, a gate did not hold, or the
// subject has no figure at all. An old build may fail: the new one may be its fix.
func (r *Report) Failed() bool {
	failed := func(result *Result) bool { return result.Failure != "" && result.Role != Old }
	return r.has(failed) || r.measuredNothing() || slices.ContainsFunc(r.Gates, func(g *Gate) bool { return !g.Held })
}

// measuredNothing is false for a run with a gate, which may have measured on its
// own, and fails if it compared nothing.
func (r *Report) measuredNothing() bool { return !r.hasFigures() && len(r.Gates) == 0 }

// results yields every result, with its table.
func (r *Report) results(yield func(*Table, *Result) bool) {
	for _, table := range r.Tables {
		for _, result := range table.Results {
			if !yield(table, result) {
				return
			}
		}
	}
}

func (r *Report) has(match func(*Result) bool) bool {
	return slices.ContainsFunc(r.Tables, func(t *Table) bool { return slices.ContainsFunc(t.Results, match) })
}

func (r *Report) hasFigures() bool {
	return r.has(func(result *Result) bool { return result.Role == r.Subject && result.measured() })
}

// WriteJSON writes the report in the form that [ReadBaseline] reads.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

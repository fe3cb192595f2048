package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/spec"
	"github.com/tickproof/tickproof/vectors"
)

// plan chooses the formats and the cases, and puts the tasks in order.
func plan(info port.Info, options Options) (*run, error) {
	claimed, err := claims.New(info.Claims, options.Claims)
	if err != nil {
		return nil, err
	}
	r := &run{Options: options, report: NewReport(info, claimed, options.Require)}
	if options.Vectors == nil {
		r.report.Corpus = vectors.Version()
	}
	formats, notes, err := ChooseFormats(info, options.Formats)
	if err != nil {
		return nil, err
	}
	r.report.Notes = notes
	if len(options.Formats) == 0 {
		r.noteOtherVectors(formats)
	}
	matched := make([]bool, len(options.Patterns))
	for _, format := range formats {
		if err := r.planFormat(info, format, claimed, matched); err != nil {
			return nil, err
		}
	}
	if i := slices.Index(matched, false); i >= 0 {
		return nil, fmt.Errorf("no case of %s matches %q; `tickproof vectors list` shows the ids", strings.Join(codec.Names(formats), ", "), options.Patterns[i])
	}
	if len(r.subjects) == 0 {
		return nil, fmt.Errorf("there are no vectors for %s", strings.Join(codec.Names(formats), ", "))
	}
	r.tasks = append(r.tasks, r.lateTasks...)
	r.noteSelection(info, formats)
	return r, nil
}

// ChooseFormats returns the wanted formats, or else all that the port offers,
// with a note for each offer that we do not know.
func ChooseFormats(info port.Info, wanted []*codec.Format) (formats []*codec.Format, notes []string, err error) {
	offers := func(f *codec.Format) bool { return slices.Contains(info.Formats, f.Name) }
	offered := safetext.Clip(strings.Join(info.Formats, ", "), 300)
	for _, format := range wanted {
		if !offers(format) {
			return nil, nil, fmt.Errorf("the port does not take %s; it offers: %s", format.Name, offered)
		}
	}
	if len(wanted) > 0 {
		return wanted, nil, nil
	}
	known := codec.Names(codec.All())
	for _, name := range info.Formats {
		if !slices.Contains(known, name) && len(notes) < 10 {
			notes = append(notes, fmt.Sprintf("The port also offers %.40q, which is not a format and was not judged.", name))
		}
	}
	if formats = slices.DeleteFunc(codec.All(), func(f *codec.Format) bool { return !offers(f) }); len(formats) == 0 {
		return nil, nil, fmt.Errorf("the port offers no known format (formats=%s); the formats are %s", offered, strings.Join(known, ", "))
	}
	return formats, notes, nil
}

// noteOtherVectors speaks up for given vectors of formats that the port does not
// offer. Recorded ones stand for users' files, so dropping their format fails the run.
func (r *run) noteOtherVectors(offered []*codec.Format) {
	for _, format := range codec.All() {
		chosen := func(c *vectors.Case) bool { return c.Format == format.Name && c.Matches(r.Patterns) }
		switch {
		case slices.Contains(offered, format) || !slices.ContainsFunc(r.Vectors, chosen):
		case slices.ContainsFunc(r.Vectors, func(c *vectors.Case) bool { return c.Recorded && chosen(c) }):
			r.report.Problems = append(r.report.Problems, fmt.Sprintf("the port does not offer %s, of which there are recorded streams; --format leaves a format out", format.Name))
		default:
			r.report.Notes = append(r.report.Notes, fmt.Sprintf("The vectors of %s were not judged, as the port does not offer it.", format.Name))
		}
	}
}

func (r *run) cases(format string) ([]*vectors.Case, error) {
	if r.Vectors == nil {
		return vectors.Load(format)
	}
	return slices.DeleteFunc(slices.Clone(r.Vectors), func(c *vectors.Case) bool { return c.Format != format }), nil
}

func (r *run) planFormat(info port.Info, format *codec.Format, claimed claims.Set, matched []bool) error {
	cases, err := r.cases(format.Name)
	if err != nil {
		return err
	}
	if len(cases) == 0 {
		if slices.Contains(r.Formats, format) {
			return fmt.Errorf("there are no vectors for %s", format.Name)
		}
		return nil
	}
	subject := NewSubject(info, format, claimed)
	before := len(r.tasks) + len(r.lateTasks)
	for _, c := range cases {
		early, late := task{subject: subject, c: c}, task{subject: subject, c: c, late: true}
		for _, check := range subject.Checks(c) {
			switch {
			case !r.selects(c.CheckID(check), matched):
				r.unselected = append(r.unselected, blankResult(c, check))
			case levelOf(c, check) == spec.Hardened && r.Vectors == nil:
				late.checks = append(late.checks, check)
			default:
				early.checks = append(early.checks, check)
			}
		}
		if len(early.checks) > 0 {
			r.tasks = append(r.tasks, early)
		}
		if len(late.checks) > 0 {
			r.lateTasks = append(r.lateTasks, late)
		}
	}
	if len(r.tasks)+len(r.lateTasks) > before {
		r.subjects = append(r.subjects, subject)
	}
	return nil
}

func (r *run) selects(id string, matched []bool) bool {
	selected := len(r.Patterns) == 0
	for i, pattern := range r.Patterns {
		if vectors.Match(pattern, id) {
			selected, matched[i] = true, true
		}
	}
	return selected
}

// outOfScope reports whether the user's own flags kept a pattern from matching.
func (r *run) outOfScope(pattern string) bool {
	if slices.ContainsFunc(r.unselected, func(c Result) bool { return vectors.Match(pattern, c.ID) }) {
		return true
	}
	name, _, _ := strings.Cut(pattern, "/")
	format, err := codec.Lookup(name)
	return err == nil && len(r.Formats) > 0 && !slices.Contains(r.Formats, format)
}

package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/plural"
	"github.com/tickproof/tickproof/internal/safetext"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/comparison.html
	comparisonHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/text.js
	textJS string
	//go:embed page/evidence.js
	evidenceJS string
	//go:embed page/page.js
	pageJS string
)

// Named is a report, and a name such as its file's that tells it from others of the same port.
type Named struct {
	Name string
	*judge.Report
}

// page is what page/page.html shows.
type page struct {
	Policy string
	Style  template.CSS
	Script template.JS

	Headline, Summary string
	// Ports are in the order of their gravest finding.
	Ports      []*pagePort
	Formats    []pageFormat
	Comparison *pageComparison
}

// HTML writes one page about the reports. It loads nothing.
func HTML(w io.Writer, reports []Named) error {
	p, err := newPage(reports, func(r Named) (title, address string) { return distinctTitle(r, reports), cmp.Or(r.Port.Name, r.Name) })
	if err != nil {
		return err
	}
	p.Headline, p.Summary = headline(p.Ports)
	return p.write(w)
}

func newPage(reports []Named, name func(Named) (title, address string)) (*page, error) {
	script := textJS + evidenceJS + pageJS
	p := &page{
		Policy: "default-src 'none'; style-src " + policyHash(pageCSS) + "; script-src " + policyHash(script),
		Style:  template.CSS(pageCSS), Script: template.JS(script),
	}
	taken := addresses{}
	for _, r := range reports {
		title, address := name(r)
		port, err := newPagePort(r, title, address, taken)
		if err != nil {
			return nil, err
		}
		p.Ports = append(p.Ports, port)
	}
	slices.SortStableFunc(p.Ports, func(a, b *pagePort) int { return a.rank() - b.rank() })
	p.Formats = rulesByFormat(p.Ports)
	return p, nil
}

func (p *page) write(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"safe":      func(text any) string { return safetext.Line(fmt.Sprint(text)) },
		"link":      func(address string) string { return "#" + address },
		"capital":   capitalized,
		"counted":   plural.Count[int],
		"command":   func(words []string) string { return safetext.Command(words...) },
		"gravities": judge.Gravities,
	}).Parse(comparisonHTML + pageHTML)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func capitalized(text string) string {
	_, first := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:first]) + text[first:]
}

// distinctTitle adds the report's name where the port's own does not tell it from another.
func distinctTitle(r Named, all []Named) string {
	title := portTitle(r.Report)
	namesake := func(other Named) bool { return other.Name != r.Name && portTitle(other.Report) == title }
	if title != "" && slices.ContainsFunc(all, namesake) {
		return title + " (" + r.Name + ")"
	}
	return cmp.Or(title, r.Name)
}

// addresses are the ids of a page's elements. The template's own begin with "_", which these never hold.
type addresses map[string]bool

var notInAddress = regexp.MustCompile(`[^A-Za-z0-9./-]+`)

// add returns an address like name that is not taken yet, and needs no escape in a link.
func (taken addresses) add(name string) string {
	name = cmp.Or(strings.Trim(notInAddress.ReplaceAllString(name, "-"), "-"), "port")
	address := name
	for n := 2; taken[address]; n++ {
		address = fmt.Sprint(name, "-", n)
	}
	taken[address] = true
	return address
}

// headline says how many ports fail, and its summary what the gravest fault of each is.
func headline(ports []*pagePort) (title, summary string) {
	failing, narrowed, byGravest := 0, 0, map[judge.Gravity]int{}
	for _, port := range ports {
		if !port.Passed {
			failing++
		}
		if len(port.Narrowed) > 0 {
			narrowed++
		}
		byGravest[port.gravest()]++
	}
	if len(ports) == 1 {
		port := ports[0]
		if port.gravest() == "" {
			return port.Title + " " + port.Verdict, ""
		}
		return port.Title + " " + port.Verdict, "Its gravest finding: " + port.gravest().Phrase() + "."
	}
	switch failing {
	case 0:
		title = fmt.Sprintf("All %d ports pass", len(ports))
	case len(ports):
		title = fmt.Sprintf("All %d ports fail", len(ports))
	case 1:
		title = fmt.Sprintf("1 of %d ports fails", len(ports))
	default:
		title = fmt.Sprintf("%d of %d ports fail", failing, len(ports))
	}
	var parts []string
	for _, gravity := range judge.Gravities() {
		if n := byGravest[gravity]; n > 0 {
			parts = append(parts, fmt.Sprint(gravity.Phrase(), " in ", plural.Count(n, "port")))
		}
	}
	if len(parts) > 0 {
		summary = "At worst: " + strings.Join(parts, ", ") + ". "
	}
	if narrowed > 0 {
		summary += fmt.Sprintf("The run was narrowed for %s.", plural.Count(narrowed, "port"))
	}
	return title, summary
}

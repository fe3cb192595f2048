package csvimport

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // IANA names must work on machines without a zone database
)

const secondsPerDay = 86400

// histDataZone is the clock of HistData's files, which has no summer time.
var histDataZone = time.FixedZone("UTC-5", -5*3600)

// parseZone reads UTC, an offset, or an IANA name such as Europe/Berlin. It returns nil for
// anything else, and so for abbreviations: EST may or may not follow summer time.
func parseZone(text string) *time.Location {
	c := cursor(text)
	if offset, ok := c.zone(); ok && offset == 0 && text != "" {
		return time.UTC
	} else if ok && text != "" {
		return time.FixedZone(text, int(offset))
	}
	if !strings.Contains(text, "/") {
		return nil
	}
	zone, _ := time.LoadLocation(text)
	return zone
}

var (
	exactZone = regexp.MustCompile(`(?i)(UTC|GMT) ?[-+−] ?\d[\d:.]*|[-+−]\d\d:\d\d|` +
		`\b(Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)/[\w/+-]+`)
	vagueZone = regexp.MustCompile(`(?i)(?:^|[^a-z])` +
		`([ecmp][sd]?t|[cew]es?t|ae[sd]t|[bijk]st|hkt|sgt|msk|ny|local|server)(?:$|[^a-z])`)
	bracketed = regexp.MustCompile(`[(\[]([\pL ]+)[)\]]`)
	notAZone  = regexp.MustCompile(`(?i)^[ymdhsf ]+$|utc|gmt|iso|^z$`)
)

// zoneInName returns the part of a time column's name that speaks of a zone other than UTC:
// an offset, a place, an abbreviation, or words in brackets that are nothing else we know.
func zoneInName(name string) string {
	if zone := exactZone.FindString(name); zone != "" {
		return zone
	}
	if match := vagueZone.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	match := bracketed.FindStringSubmatch(name)
	if match == nil || notAZone.MatchString(match[1]) || unitWords[fold(match[1])] != 0 {
		return ""
	}
	return match[1]
}

// statedZone returns what the header says about the zone of the times, or "".
func (r *Reader) statedZone() (text string) {
	for i, c := range r.layout {
		if i == r.plan.time || i == r.plan.date {
			text = cmp.Or(zoneInName(c.name), zoneInName("("+c.unitsCell+")"), text)
		} else if zoneColumn.MatchString(fold(c.name)) {
			text = cmp.Or(text, c.name)
		}
	}
	return text
}

var zoneColumn = regexp.MustCompile(`^(tz|timezone|utcoffset|gmtoffset)$`)

// chooseZone finds the zone of the times that do not carry their own, given the first of them.
func (r *Reader) chooseZone() error {
	first := r.scanner.cells[r.plan.time]
	switch stated := r.statedZone(); {
	case stated != "":
		if r.zone = parseZone(stated); r.zone == nil {
			return r.cellFault(r.plan.time, "the header says %s, which does not tell the offset from UTC; give one, as in --zone +02:00, or a place, as in --zone America/New_York", show(stated))
		}
		r.note("times are read in the zone %s, as the header says; --zone overrides that", r.zone)
	case histDataTime.Match(first) && !namesUTC.MatchString(r.layout[r.plan.time].name):
		r.zone = histDataZone
		r.note("times are spelled as HistData's and are read in its zone, UTC-5 all year; --zone overrides that")
	default:
		r.zone = time.UTC
		r.note("times without a zone are read as UTC; --zone overrides that")
	}
	return nil
}

var namesUTC = regexp.MustCompile(`(?i)utc|gmt`)

// toUTC turns the reading of a local clock, in seconds, into seconds since 1970.
func (r *Reader) toUTC(local int64, cell []byte) (int64, error) {
	if r.zone == nil {
		if err := r.chooseZone(); err != nil {
			return 0, err
		}
	}
	if r.zone == time.UTC {
		return local, nil
	}
	offsetAt := func(seconds int64) int64 {
		_, offset := time.Unix(seconds, 0).In(r.zone).Zone()
		return int64(offset)
	}
	// Clocks change at most once in two days, so only these two offsets can apply.
	before, after := offsetAt(local-secondsPerDay), offsetAt(local+secondsPerDay)
	if before == after {
		return local - before, nil
	}
	switch early, late := offsetAt(local-before) == before, offsetAt(local-after) == after; {
	case early && late:
		return 0, r.cellFault(r.plan.time, "%s comes twice in %s, where the clocks went back; write the offset after such times, or give --zone a fixed offset", show(cell), r.zone)
	case early:
		return local - before, nil
	case late:
		return local - after, nil
	}
	return 0, r.cellFault(r.plan.time, "%s does not exist in %s, where the clocks went forward; check --zone", show(cell), r.zone)
}

// checkCountsHaveNoZone refuses a zone for times that count from 1970. Some vendors
// shift such counts to their own clock and others do not, so neither reading is safe.
func (r *Reader) checkCountsHaveNoZone() error {
	if zone := cmp.Or(r.zone, parseZone(r.statedZone()), time.UTC); zone != time.UTC {
		return r.cellFault(r.plan.time, "the time is a count since 1970 in UTC, so the zone %s cannot apply; --zone UTC takes the counts as they are", zone)
	}
	return nil
}

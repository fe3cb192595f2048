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

var offsetPattern = regexp.MustCompile(`(?i)^(?:Z|UTC|GMT)? ?(?:([-+])([01]?\d|2[0-3]):?([0-5]\d)?(?: UTC)?)?$`)

// parseOffset reads Z, UTC, GMT, +03:00, -05 or GMT+0300. It returns nil for anything else.
func parseOffset(text string) *time.Location {
	match := offsetPattern.FindStringSubmatch(text)
	if match == nil || strings.TrimSpace(text) == "" {
		return nil
	}
	offset, _ := time.ParseDuration(match[1] + "0" + match[2] + "h0" + match[3] + "m")
	if offset == 0 {
		return time.UTC
	}
	return time.FixedZone(text, int(offset.Seconds()))
}

// parseZone also reads IANA names such as Europe/Berlin. It takes no
// abbreviation, since whoever writes EST may or may not mean summer time too.
func parseZone(text string) *time.Location {
	if !strings.Contains(text, "/") {
		return parseOffset(text)
	}
	zone, _ := time.LoadLocation(text)
	return zone
}

func offsetAt(zone *time.Location, seconds int64) int64 {
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return int64(offset)
}

var (
	exactZone = regexp.MustCompile(`(?i)(UTC|GMT) ?[-+−] ?\d[\d:.]*|[-+−]\d\d:\d\d|` +
		`\b(Africa|America|Asia|Atlantic|Australia|Etc|Europe|Indian|Pacific|US)/[\w/+-]+`)
	vagueZone = regexp.MustCompile(`(?i)(?:^|[^a-z])` +
		`([ecmp][sd]?t|[cew]es?t|ae[sd]t|[bijk]st|hkt|sgt|msk|ny|local|server)(?:$|[^a-z])`)
	bracketed  = regexp.MustCompile(`[(\[]([\pL ]+)[)\]]`)
	notAZone   = regexp.MustCompile(`(?i)^[ymdhsf ]+$|utc|gmt|iso|^z$`)
	zoneColumn = regexp.MustCompile(`^(tz|timezone|utcoffset|gmtoffset)$`)
	namesUTC   = regexp.MustCompile(`(?i)utc|gmt`)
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
func (t *timeReader) statedZone() (text string) {
	for i, c := range t.layout {
		if i == t.column || i == t.dateColumn {
			text = cmp.Or(zoneInName(c.name), zoneInName("("+c.unitsCell+")"), text)
		} else if zoneColumn.MatchString(fold(c.name)) {
			text = cmp.Or(text, c.name)
		}
	}
	return text
}

// chooseZone finds the zone of the times that carry none, when the user has not given it.
func (t *timeReader) chooseZone() error {
	switch stated := t.statedZone(); {
	case stated != "":
		if t.localZone = parseZone(stated); t.localZone == nil {
			return t.columnFault(t.column, "the header says %s, which does not tell the offset from UTC; "+
				"give one, as in %s, or a place, as in %s",
				show(stated), zoneOption.With("+02:00"), zoneOption.With("America/New_York"))
		}
		t.note("times are read in the zone %s, as the header says; %s overrides that", t.localZone, zoneOption)
	case histDataTime.MatchString(t.cells[t.column]) && !namesUTC.MatchString(t.layout[t.column].name):
		t.localZone = histDataZone
		t.note("times are spelled as HistData's and are read in its zone, UTC-5 all year; %s overrides that", zoneOption)
	default:
		t.localZone = time.UTC
		t.note("times without a zone are read as UTC; %s overrides that", zoneOption)
	}
	return nil
}

// toUTC turns the reading of a local clock, in seconds, into seconds since 1970. zoneText is the cell's own zone, if any.
func (t *timeReader) toUTC(local int64, zoneText string) (int64, error) {
	if zoneText != "" {
		if zoneText != t.zoneText {
			t.zoneText, t.cellZone = zoneText, parseOffset(zoneText)
		}
		if t.cellZone == nil {
			return 0, t.cellFault(t.column, "ends in something other than Z, UTC, GMT or an offset such as +03:00; "+
				"names of other zones are ambiguous")
		}
		return local - offsetAt(t.cellZone, local), nil
	}
	if t.localZone == nil {
		if err := t.chooseZone(); err != nil {
			return 0, err
		}
	}
	// Clocks change at most once in two days, so only these two offsets can apply.
	zone := t.localZone
	before, after := offsetAt(zone, local-secondsPerDay), offsetAt(zone, local+secondsPerDay)
	if before == after {
		return local - before, nil
	}
	switch early, late := offsetAt(zone, local-before) == before, offsetAt(zone, local-after) == after; {
	case early && late:
		return 0, t.cellFault(t.column, "comes twice in %s, where the clocks went back; "+
			"write the offset after such times, or give %s a fixed offset", zone, zoneOption)
	case early:
		return local - before, nil
	case late:
		return local - after, nil
	}
	return 0, t.cellFault(t.column, "does not exist in %s, where the clocks went forward; check %s", zone, zoneOption)
}

// checkCountsHaveNoZone refuses a zone for times that count from 1970. Some vendors
// shift such counts to their own clock and others do not, so neither reading is safe.
func (t *timeReader) checkCountsHaveNoZone() error {
	if zone := cmp.Or(t.zone, parseZone(t.statedZone()), time.UTC); zone != time.UTC {
		return t.cellFault(t.column, "is a count since 1970 in UTC, so the zone %s cannot apply; "+
			"%s takes the counts as they are", zone, zoneOption.With("UTC"))
	}
	return nil
}

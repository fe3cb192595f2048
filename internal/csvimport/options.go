package csvimport

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tickproof/tickproof/internal/option"
)

// Options settle what a file leaves open. Each is text as the user gave it, and may be empty.
type Options struct {
	// Columns is a list of the header's names to read ("time,ask"), a role for each column in
	// order ("time,bid,ask,-"), or pairs of a role and a name or number ("time=Stamp,price=7").
	Columns string
	// TimeFormat is dmy, mdy, ymd, excel, or a pattern that shows the order of day, month and year.
	TimeFormat string
	TimeUnit   string // s, ms, us or ns, for times that are numbers
	Zone       string // an offset or an IANA name, for dates that carry no zone
	OnlySymbol string // picks the rows of one instrument
	Decimal    string // point or comma
	Empty      string // previous or nan: what an empty cell stands for
	PriceScale string // how many decimals of a price go into a column of whole numbers
	Allow      Loss   // what may be lost on the way into a format
}

// The names of the options in messages.
const (
	columnsOption      option.Name = "columns"
	timeFormatOption   option.Name = "time-format"
	timeUnitOption     option.Name = "time-unit"
	zoneOption         option.Name = "zone"
	onlySymbolOption   option.Name = "only-symbol"
	decimalOption      option.Name = "decimal"
	emptyOption        option.Name = "empty"
	priceScaleOption   option.Name = "price-scale"
	dropColumnsOption  option.Name = "drop-columns"
	truncateTimeOption option.Name = "truncate-time"
	roundDigitsOption  option.Name = "round-digits"
)

// Loss is a set of things that a format has no room for.
type Loss uint8

// The losses.
const (
	LoseColumns Loss = 1 << iota // columns that the format has no place for
	LoseTime                     // time finer than the format's unit; it is rounded down
	LoseDigits                   // digits that a double cannot keep
)

// settings are the options, parsed. A zero value means that the option was not given.
type settings struct {
	choices []columnChoice
	order   dateOrder
	excel   bool
	unit    Unit
	zone    *time.Location
	symbol  string
	mark    byte // the decimal mark
	empty   emptyRule
	allow   Loss

	priceScale int
}

// emptyRule says what an empty cell stands for.
type emptyRule int

const (
	emptyIsFault     emptyRule = iota
	emptyIsUnchanged           // the value above, which must exist
	emptyIsPreviousOrNaN
	emptyIsNaN
)

// Check reports an option that makes no sense whatever the file.
func (o Options) Check() error {
	_, err := o.parse()
	return err
}

func (o Options) parse() (s settings, err error) {
	s = settings{
		order:  orderOfPattern(o.TimeFormat),
		excel:  strings.EqualFold(o.TimeFormat, "excel"),
		zone:   parseZone(o.Zone),
		symbol: o.OnlySymbol,
		mark:   map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}[strings.ToLower(o.Decimal)],
		empty:  map[string]emptyRule{"previous": emptyIsPreviousOrNaN, "nan": emptyIsNaN}[strings.ToLower(o.Empty)],
		allow:  o.Allow,
	}
	switch {
	case o.TimeFormat != "" && s.order == 0 && !s.excel:
		return s, fault("%s is not dmy, mdy, ymd, excel or a pattern such as DD/MM/YYYY; "+
			"for times that are numbers use %s", timeFormatOption.With(o.TimeFormat), timeUnitOption)
	case o.Zone != "" && s.zone == nil:
		return s, fault("%s is not UTC, an offset such as +02:00, or an IANA name such as America/New_York",
			zoneOption.With(o.Zone))
	case o.Decimal != "" && s.mark == 0:
		return s, fault("%s is neither point nor comma", decimalOption.With(o.Decimal))
	case o.Empty != "" && s.empty == emptyIsFault:
		return s, fault("%s is neither previous nor nan", emptyOption.With(o.Empty))
	}
	if s.priceScale, err = strconv.Atoi(cmp.Or(o.PriceScale, "0")); err != nil || s.priceScale < 0 || s.priceScale > 18 {
		return s, fault("%s is not a number of decimals from 0 to 18; with 2, the price 101.3 becomes 10130",
			priceScaleOption.With(o.PriceScale))
	}
	if s.unit, err = ParseUnit(o.TimeUnit); err == nil {
		s.choices, err = parseColumns(o.Columns)
	}
	return s, err
}

package csvimport

import (
	"strings"
	"unicode"
)

// role is what a column means.
type role uint8

const (
	noRole role = iota
	timeRole
	dateRole
	bidRole
	askRole
	priceRole
	sizeRole
	valueRole
	symbolRole
	roleCount
)

var roleNames = [roleCount]string{"", "time", "date", "bid", "ask", "price", "size", "value", "symbol"}

// Where several columns could have a role, the highest rank has it.
const (
	looseName = iota + 1
	plainName
	nameWithUnit
	namedByUser
)

// meaning is what a column's name says.
type meaning struct {
	role role
	rank int
	unit unit
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	add := func(r role, rank int, names string) {
		for name := range strings.FieldsSeq(names) {
			all[name] = meaning{role: r, rank: rank}
		}
	}
	add(timeRole, plainName, "time timestamp datetime ts epoch unixtime unixtimestamp gmttime utctime timeutc timestamputc datetimeutc")
	add(timeRole, looseName, "t localtime localtimestamp tsevent eventtime tradetime transacttime transactiontime ratedatetime exchangetime")
	add(dateRole, plainName, "date day tradedate")
	add(bidRole, plainName, "bid bidprice bidpx bestbid bestbidprice ratebid bidpx00")
	add(askRole, plainName, "ask askprice askpx bestask bestaskprice rateask askpx00 offer offerprice")
	add(priceRole, plainName, "price prices px tradeprice")
	add(priceRole, looseName, "last lastprice close")
	add(sizeRole, plainName, "size sizes qty quantity tradesize lastsize")
	add(sizeRole, looseName, "amount volume vol")
	add(valueRole, plainName, "value values")
	add(symbolRole, plainName, "symbol sym ticker instrument instrumentid pair currencypair ccypair contract security ric isin")
	for _, stem := range strings.Fields("time timestamp ts t epoch unix unixtime") {
		for word, u := range unitWords {
			all[stem+word] = meaning{timeRole, nameWithUnit, u}
		}
	}
	// These are plurals and an abbreviation, not times in seconds.
	add(timeRole, plainName, "times timestamps ts")
	return all
}()

// fold leaves of a name only its letters, in lower case, and digits.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func sameName(a, b string) bool { return fold(a) != "" && fold(a) == fold(b) }

// recognise reads a name such as "<BID>", "time_msc" or "Price (USD)".
func recognise(name string) meaning {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if last := len(words) - 1; last > 0 && unitWords[words[last]] != 0 {
		if stem := meanings[strings.Join(words[:last], "")]; stem.role == timeRole || meanings[fold(name)].role == timeRole {
			return meaning{timeRole, nameWithUnit, unitWords[words[last]]}
		}
	}
	if known, ok := meanings[fold(name)]; ok {
		return known
	}
	if zone := zoneInName(name); zone != "" {
		if rest := recognise(strings.Replace(name, zone, "", 1)); rest.role == timeRole || rest.role == dateRole {
			return rest
		}
	}
	if open := strings.IndexAny(name, "([（"); open > 0 {
		return meanings[fold(name[:open])]
	}
	return meaning{}
}

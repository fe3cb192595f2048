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

var roleList = strings.Join(roleNames[1:], ", ")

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
	unit Unit
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	add := func(r role, rank int, names string) {
		for name := range strings.FieldsSeq(names) {
			all[name] = meaning{role: r, rank: rank}
		}
	}
	add(timeRole, plainName, "time timestamp datetime epoch unixtime unixtimestamp")
	add(timeRole, plainName, "gmttime utctime timeutc timestamputc datetimeutc")
	add(timeRole, looseName, "t localtime localtimestamp tsevent eventtime tradetime")
	add(timeRole, looseName, "transacttime transactiontime ratedatetime exchangetime")
	add(dateRole, plainName, "date day tradedate")
	add(bidRole, plainName, "bid bidprice bidpx bestbid bestbidprice ratebid bidpx00")
	add(askRole, plainName, "ask askprice askpx bestask bestaskprice rateask askpx00 offer offerprice")
	add(priceRole, plainName, "price prices px tradeprice")
	add(priceRole, looseName, "last lastprice close")
	add(sizeRole, plainName, "size sizes qty quantity tradesize lastsize")
	add(sizeRole, looseName, "amount volume vol")
	add(valueRole, plainName, "value values")
	add(symbolRole, plainName, "symbol sym ticker instrument instrumentid")
	add(symbolRole, plainName, "pair currencypair ccypair contract security ric isin")
	for _, stem := range strings.Fields("time timestamp ts t epoch unix unixtime") {
		for word, u := range unitWords {
			all[stem+word] = meaning{timeRole, nameWithUnit, u}
		}
	}
	// These are plurals and an abbreviation, not times in seconds.
	add(timeRole, plainName, "times timestamps ts")
	return all
}()

// wordsOf splits a name at everything but letters and digits, in lower case.
func wordsOf(name string) []string {
	isBetween := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(strings.ToLower(name), isBetween)
}

// fold removes from a name the differences that do not matter.
func fold(name string) string { return strings.Join(wordsOf(name), "") }

func sameName(a, b string) bool { return fold(a) != "" && fold(a) == fold(b) }

// recognise reads a name such as "<BID>", "time_msc" or "Price (USD)".
func recognise(name string) meaning {
	words := wordsOf(name)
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

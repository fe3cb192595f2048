package csvimport

import "testing"

func TestNoRowIsPassedOver(t *testing.T) {
	nan := Options{Empty: "nan"}
	check(t, "gorilla-xor", []example{
		{"quoted empty cell", "price\n1.1\n\"\"\n1.3\n", Options{}, "!line 3, column 1...--empty"},
		{"as NaN", "price\n1.1\n\"\"\n1.3\n", nan, "1.1|NaN|1.3"},
		{"first and last", "\"\"\n1.1\n\"\"", nan, "NaN|1.1|NaN"},
		{"several empty cells", "price,size\n1.1,1\n,\n1.3,1\n", Options{Empty: "nan", Columns: "price"}, "1.1|NaN|1.3"},
		{"blank line", "price\n1.1\n\n1.3\n\n", Options{}, "1.1|1.3"},
		{"blank line or empty cell", "price\n1.1\n\n1.3\n", nan, "!line 3...blank line"},
		{"dollars", "$1.10\n$1.20\n$1.30\n", Options{}, "1.1|1.2|1.3"},
		{"negative euros", "-€1.10\n€1.20\n", Options{}, "-1.1|1.2"},
		{"accountants' minus", "(1.10)\n1.20\n", Options{}, "!line 1"},
		{"missing first", "#N/A\n1.20\n", Options{}, "!line 1"},
		{"null first", "null\n1.20\n", Options{}, "!line 1"},
		{"joined to a wider file", "price\n1\nprice,size\n2,3\n", Options{}, "!line 3...price,size"},
		{"joined, with words", "side,price\nbuy,1\nside,price,size\nbuy,2,3\n", Options{Columns: "price"}, "!line 3...second header"},
		{"a title with a year", "2024 prices\nprice\n1\n", Options{}, "1"},
	})
	const wider = "time,bid,ask,volume\n1700000001,1,2,3\n"
	drop := Options{Allow: LoseColumns}
	check(t, "any-quotes", []example{
		{"joined to a wider file", clean + wider, drop, "!line 4...second header"},
		{"joined in another order", clean + "time_msc,ask,bid\n1700000000789,2,1\n", drop, "!line 4...second header"},
		{"narrower rows above", "1700000000,1,2\n" + wider, drop, "!line 1...above the header"},
		{"other separator above", "1700000000;1;2\n" + wider, drop, "!line 1...above the header"},
		{"unknown names above", "Zeit,Geld,Brief\n1700000000,1,2\n" + wider, drop, "!Zeit"},
		{"cut first row", "00,1\n1700000000,1,2\n", Options{Columns: "time,bid,ask"}, "!has 2"},
	})
}

func TestZones(t *testing.T) {
	const noon, tenUTC = ",value\n2023-09-14 12:00,1\n", "1694685600 1"
	berlin := Options{Zone: "Europe/Berlin"}
	examples := []example{
		{"flag over header", "Time (UTC+5)" + noon, Options{Zone: "+02:00"}, tenUTC},
		{"flag settles an abbreviation", "Time (EET)" + noon, berlin, tenUTC},
		{"on the date", "Date (UTC+2),time,value\n2023-09-14,12:00,1\n", Options{}, tenUTC},
		{"in the row of units", "time,value\nEST,USD\n2023-09-14 12:00,1\n", Options{}, "!EST...--zone"},
		{"in a column", "tz,time,value\nCET,2023-09-14 12:00,1\n", Options{Allow: LoseColumns}, "!--zone"},
		{"the cell's own", "Time (EET),value\n2023-09-14 10:00Z,1\n", berlin, tenUTC},
		{"day numbers", "time,value\n45183.5,1\n", Options{Zone: "UTC+2", TimeFormat: "excel"}, tenUTC},
		{"spring", "time,value\n2023-03-26 01:59:59,1\n2023-03-26 03:00,2\n", berlin, "1679792399 1|1679792400 2"},
		{"autumn", "time,value\n2023-10-29 01:59:59,1\n2023-10-29 03:00,2\n", berlin, "1698537599 1|1698544800 2"},
		{"skipped", "time,value\n2023-03-26 02:00,1\n", berlin, "!line 2...does not exist"},
		{"repeated", "time,value\n2023-10-29 02:00,1\n", berlin, "!line 2...twice"},
		{"counts", "time,value\n1694685600,1\n", berlin, "!count since 1970...--zone UTC"},
		{"counts under a header's zone", "Time (UTC+2),value\n1694685600,1\n", Options{}, "!--zone UTC"},
		{"counts as they are", "Time (UTC+2),value\n1694685600,1\n", Options{Zone: "utc"}, tenUTC},
		{"abbreviation", "time" + noon, Options{Zone: "EST"}, "!--zone...IANA"},
		{"no such place", "time" + noon, Options{Zone: "Europe/Atlantis"}, "!--zone...IANA"},
	}
	for want, names := range map[string][]string{
		tenUTC:         {"Time (UTC+2)", "time GMT+02:00", "TIME_UTC+2", "time_utc+2", "Time [Europe/Berlin]", "Time (+02:00)"},
		"1694692800 1": {"time", "Time (UTC)", "Gmt time", "Time (ISO)", "Time (yyyy-mm-dd hh:mm)", "Date/Time"},
		"!--zone":      {"Time (EET)", "time_est", "Local time", "Time (New York)", "Time (UTC+5.5)"},
	} {
		for _, name := range names {
			examples = append(examples, example{name, name + noon, Options{}, want})
		}
	}
	check(t, "gorilla", examples)
	const histData = "20200101 170000065,1,2,0\n"
	check(t, "any-quotes", []example{
		{"HistData", histData, Options{Allow: LoseColumns}, "1577916000065 1 2"},
		{"HistData in summer", "20200701 170000065,1,2,0\n", Options{Columns: "time,bid,ask,-"}, "1593640800065 1 2"},
		{"HistData under a header", "time,bid,ask,v\n" + histData, Options{Allow: LoseColumns}, "1577916000065 1 2"},
		{"HistData as UTC", histData, Options{Allow: LoseColumns, Zone: "UTC"}, "1577898000065 1 2"},
	})
}

func TestEachColumnHasItsOwnDecimalMark(t *testing.T) {
	const mixed = "time;bid;ask\n1694711109.25;151,234;151,236\n"
	check(t, "any-quotes", []example{
		{"the time proves nothing", mixed, Options{}, "!column 2...--decimal"},
		{"the flag is for the prices", mixed, Options{Decimal: "comma"}, "1694711109250 151.234 151.236"},
		{"own proof", mixed + "1694711110;151,2;151,3\n", Options{}, "1694711109250 151.234 151.236|1694711110000 151.2 151.3"},
		{"nor does the other price", "time;bid;ask\n1694711109;1.5;151,236\n", Options{}, "!column 3...--decimal"},
		{"a comma elsewhere casts doubt", "time\tbid\task\n1694711109\t1.234\t1,5\n", Options{}, "!column 2...--decimal"},
	})
}

func TestNumberBesideADate(t *testing.T) {
	drop := Options{Allow: LoseColumns}
	check(t, "gorilla-prometheus", []example{
		{"since midnight", "date,time_ms,value\n20230914,34200000,1\n", drop, "1694683800000 1"},
		{"unit by flag", "date,time,value\n2023-09-14,34200.5,1\n", Options{TimeUnit: "s", Zone: "-04:00"}, "1694698200500 1"},
		{"order from later rows", "date,time_s,value\n04/09/2023,0,1\n14/09/2023,1,1\n", drop, "1693785600000 1|1694649601000 1"},
		{"no unit", "date,time,value\n20230914,34200000,1\n", drop, "!line 2"},
		{"microseconds that look like 1989", "date,time,value\n20230914,600000000,1\n", drop, "!--time-unit"},
		{"past midnight", "date,time_ms,value\n20230914,93000000,1\n", drop, "!--time-unit"},
		{"later past midnight", "date,time_ms,value\n20230914,1,1\n20230914,93000000,1\n", drop, "!line 3...since midnight"},
		{"since 1970", "date,time,value\n20230914,1694683800,1\n", drop, "1694683800000 1"},
		{"two day numbers", "date,time,value\n45183,45183.5,1\n45183,0.5,1\n", Options{TimeFormat: "excel"}, "1694692800000 1|1694692800000 1"},
	})
	check(t, "tickpack-time", []example{{"its own unit", "date,time_ms\n20230914,34200000\n", drop, "1694683800000"}})
}

func TestMetaTradersQuotesAreNotTrades(t *testing.T) {
	const head = "<DATE>\t<TIME>\t<BID>\t<ASK>\t<LAST>\t<VOLUME>\n"
	const quote, trade = "1970.01.01\t00:00:01\t1\t2\t\t\n", "1970.01.01\t00:00:02\t\t\t1.5\t50\n"
	check(t, "tickpack-size", []example{
		{"one trade", head + trade + quote + quote, Options{Columns: "volume"}, "50"},
		{"no trade", head + quote, Options{Columns: "volume"}, "!no trades"},
		{"asked to repeat", head + trade + quote, Options{Columns: "volume", Empty: "previous"}, "50|50"},
	})
	check(t, "gorilla", []example{
		{"last price", head + quote + trade + quote, Options{Columns: "time,last"}, "2 1.5"},
		{"quotes repeat", head + quote + trade, Options{Columns: "time,bid"}, "1 1|2 1"},
	})
}

func TestSeveralSymbols(t *testing.T) {
	const rows = "A,1700000000,1\nB,1700000001,2\nA,1700000002,\n"
	const text = "Symbol,time,price\n" + rows
	check(t, "gorilla", []example{
		{"dropped", text, Options{Allow: LoseColumns}, `!line 3, column 1..."B" follows "A"...--only-symbol`},
		{"left out", text, Options{Columns: "time,price"}, "!--only-symbol"},
		{"picked", text, Options{OnlySymbol: "A", Empty: "previous"}, "1700000000 1|1700000002 1"},
		{"picked, no header", rows, Options{OnlySymbol: "B", Columns: "symbol,time,price"}, "1700000001 2"},
		{"joined files", text + text, Options{OnlySymbol: "B"}, "1700000001 2|1700000001 2"},
		{"absent", text, Options{OnlySymbol: "C"}, `!"C"..."A", "B"`},
		{"nobody's row", text + ",1700000003,3\n", Options{OnlySymbol: "B"}, "!line 5...symbol is empty"},
		{"no such column", clean, Options{OnlySymbol: "A"}, "!needs a symbol column"},
	})
}

func TestOtherCompressionsAreNamed(t *testing.T) {
	check(t, "any-quotes", []example{
		{name: "xz", text: "\xfd7zXZ\x00\x00\x04\xe6\xd6", want: "!with xz"},
		{name: "bzip2", text: "BZh91AY&SY\x12\x34", want: "!with bzip2"},
		{name: "lz4", text: "\x04\x22\x4d\x18\x64\x40", want: "!with lz4"},
	})
}

package csvimport

import (
	"fmt"
	"strings"
	"testing"
)

func TestTimes(t *testing.T) {
	var examples []example
	add := func(o Options, want string, cells ...string) {
		for _, cell := range cells {
			text := "time;value\n" + strings.ReplaceAll(cell, "|", ";1\n") + ";1\n"
			rows := want
			if want[0] != '!' {
				rows = strings.ReplaceAll(want, "|", " 1|") + " 1"
			}
			examples = append(examples, example{cell, text, o, rows})
		}
	}
	none := Options{}
	// 2023-09-14 17:05:09.25 UTC
	add(none, "1694711109250", "1694711109250", "1694711109.25", "1694711109,25", "1694711109250000", "1694711109250000000",
		"2023-09-14T17:05:09.25Z", "2023-09-14 17:05:09,250", "2023/9/14 17:05:09.250 UTC", "2023.09.14 20:05:09.250 GMT+0300",
		"2023-09-14 22:35:09.25+05:30", "2023-09-14 12:05:09.25 -05", "2023-09-14 19:05:09.25 UTC+2", "14/09/2023 17:05:09.25", "9/14/2023 5:05:09.25 PM",
		"14\u00a0Sep 2023\u00a017:05:09.25", "14-SEP-23 17:05:09.25", "Thursday, September 14, 2023 5:05:09.25\u202fpm", "2023-Sep-14 17:05:09.25",
		"20230914 120509250", "20230914T170509.25Z", "20230914-17:05:09.250", "9/14/23 17:05:09.25")
	add(Options{TimeFormat: "ymd"}, "1694711109250", "20230914170509250", "23-Sep-14 17:05:09.25")
	add(none, "!--time-format ymd", "20230914170509250")
	add(none, "0|43200000", "1970-01-01 12:00 AM|1970-01-01 12:00 PM")
	add(none, "-500", "1969-12-31 23:59:59.5")
	add(Options{TimeUnit: "s"}, "-500", "-0.5")
	add(Options{TimeUnit: "ns", Allow: LoseTime}, "-1", "-1", "-0.0000000000001")
	add(none, "1693785600000", "04.09.2023", "04.09.2023\u00a000:00", "2023-09-04", "4 Sept 2023")
	add(none, "1693785600000|1694649600000", "04/09/2023|14/09/2023", "09/04/2023|09/14/2023")
	add(none, "1694649600000|1693785600000", "14/09/2023|04/09/2023")
	add(none, "1680566400000", "04/04/2023")
	add(Options{TimeFormat: "dmy"}, "1693785600000", "04/09/2023", "04092023", "040923", "2023-09-04")
	for _, pattern := range []string{"MDY", "%m/%d/%Y %H:%M:%S", "MM/dd/yyyy HH:mm:ss"} {
		add(Options{TimeFormat: pattern}, "1693785600000", "09.04.2023")
	}
	add(Options{TimeFormat: "excel"}, "1694711109250", "45183.7119126157")
	add(none, "1700000000000|1700000000123", "1.7E+12|1.700000000123E+12")
	add(none, "!line 2, column 1...ambiguous...--time-format dmy or --time-format mdy", "04/09/2023|05/09/2023")
	add(none, "!--time-format dmy or --time-format ymd", "25/03/04")
	add(none, "!line 3...order dmy", "14/09/2023|09/14/2023")
	add(none, "!lost its last digits", "1.7585E+12|1.75851E+12")
	add(none, "!--time-unit", "12", "45183.7", "1694711109|1694711109250")
	add(none, "!without a date", "17:05:09", "05:09.2")
	add(none, "!calendar", "2023-02-29 10:00", "13/13/2023")
	add(none, "!time of day", "2023-09-14 24:00", "2023-09-14 13:00 PM", "2023-09-14 10:60")
	add(none, "!ambiguous", "2023-09-14 17:05 CST")
	add(none, "!--truncate-time", "2023-09-14 17:05:09.2501", "2023-09-14 17:05:09.2500000000001", "1694711109250001")
	add(Options{TimeUnit: "s"}, "!does not fit 64 bits", "9223372036854776")
	add(Options{TimeUnit: "s"}, "-9223372036854775808", "-9223372036854775.808")
	add(Options{TimeUnit: "days"}, "!--time-unit", "1")
	add(Options{TimeFormat: "iso"}, "!--time-format", "1")
	check(t, "gorilla-prometheus", examples)

	const seconds = "time_ms,value\n1694711109.25,1\n"
	check(t, "gorilla-prometheus", []example{
		{"the header's unit is in doubt", seconds, Options{Allow: LoseTime}, "!line 2, column 1...--time-unit s or --time-unit ms"},
		{"the flag settles it", seconds, Options{TimeUnit: "s"}, "1694711109250 1"},
		{"also for the header", seconds, Options{TimeUnit: "ms", Allow: LoseTime}, "1694711109 1"},
	})

	check(t, "tickpack-time", []example{
		{name: "numbers as they are", text: "time\n-5\n20230914170509\n", want: "-5|20230914170509"},
		{name: "the file's unit", text: "time_us\n1000\n", want: "1000"},
		{name: "the coarsest unit", text: "time\n1970-01-01 00:00:01\n1970-01-01 00:00:01.000002\n", want: "1000000|1000002"},
		{name: "fractions", text: "time\n1694711109.0\n1694711109.25\n", want: "1694711109000|1694711109250"},
		{name: "date beside a whole time", text: "date,time\n1970-01-01,1970-01-01 00:00:02\n", options: Options{Allow: LoseColumns}, want: "2"},
		{name: "packed date and time", text: "date,time\n19700102,000001\n", want: "86401"},
	})
}

func TestParseTime(t *testing.T) {
	for _, c := range []struct{ text, unit, want string }{
		{"1500", "", "1500 1500"},
		{"-7", "", "-7 -7"},
		{"1700000000", "s", "1700000000000 1700000000000"},
		{"1500", "us", "2 1"},
		{"1970-01-02", "", "86400000 172799999"},
		{"1970-01-02T01:00+01:00", "", "86400000 86400000"},
		{"1700000000", "", "looks like seconds"},
		{"20240131", "", "date or a number"},
		{"01/02/2024", "", "ambiguous"},
		{"yesterday", "", "not a time"},
		{"99999999999999999999", "", "64 bits"},
	} {
		first, last, err := ParseTime(c.text, millisecond, c.unit)
		if got := fmt.Sprint(first, last); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %s, %v; want %s", c.text, got, err, c.want)
		}
	}
}

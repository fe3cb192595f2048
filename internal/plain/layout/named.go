package layout

// Named is the layout of a format that has a name.
type Named struct {
	Name   string
	Layout Layout
}

// tszMarker is 36 ones and a zero.
const tszMarker = "1111" + "11111111111111111111111111111111" + "0"

const zeros32 = "00000000000000000000000000000000"

var prometheusBuckets = []Bucket{
	{14, LowBits, nil}, {17, LowBits, nil}, {20, LowBits, nil}, {64, TwosComplement, nil},
}

// Lookup returns the layout of a named format.
func Lookup(name string) (Layout, bool) {
	for _, named := range All() {
		if named.Name == name {
			return named.Layout, true
		}
	}
	return Layout{}, false
}

// All returns the layouts of the project's own four Gorilla formats, and then those of [Recorded].
func All() []Named {
	prometheusValues := xor(Lead5Capped, Length6Modulo)
	prometheusValues.ImpliedWindow = true
	own := []Named{
		{"gorilla", Layout{
			Head:   []HeadField{fixed(Start, 64), fixed(FirstDelta, 14), fixed(FirstValue, 64)},
			Times:  &Times{Buckets: paperBuckets()},
			Values: xor(Lead5Capped, Length6Modulo),
		}},
		{"gorilla-tsz", tsz("")},
		{"gorilla-prometheus", Layout{
			Head:             append([]HeadField{fixed(Count, 16)}, varintHead()...),
			Times:            &Times{Buckets: prometheusBuckets},
			Values:           prometheusValues,
			AcceptsSpareByte: true,
		}},
		{"gorilla-xor", Layout{
			Head:   []HeadField{{Field: Count, Coding: Varint}, fixed(FirstValue, 64)},
			Values: xor(Lead5Capped, Length6Modulo),
		}},
	}
	return append(withUsualOptions(own), Recorded()...)
}

// Sources has the encoder that each layout of [Recorded] was checked against.
var Sources = map[string]string{
	"gorilla-beringei":   "facebookarchive/beringei 75c3002",
	"gorilla-influxdb":   "the tsm1 floats of influxdata/influxdb 7d8b4e6",
	"gorilla-redis":      "RedisTimeSeries b04f067, with the first row, which it keeps elsewhere, put in front",
	"gorilla-tsfile-v1":  "the first Gorilla encoder of apache/tsfile a9f5461",
	"gorilla-tsfile-v2":  "the second Gorilla encoder of apache/tsfile a9f5461",
	"gorilla-opensearch": "opensearch-project/time-series-db 1d7912f",
	"gorilla-tsc-1":      "burmanm/gorilla-tsc a27c911",
	"gorilla-tsc-2":      "burmanm/gorilla-tsc f1a28ee, with byte output",
	"gorilla-tsz-rs":     "jeromefroe/tsz-rs b3e2dce",
	"gorilla-tstorage":   "nakabonne/tstorage 64a7605",
	"gorilla-keisku":     "keisku/gorilla cfc75fc",
}

// Recorded returns the layouts of other projects, each checked against streams that its encoder wrote.
func Recorded() []Named {
	notMinusOne := []int64{-1}
	tscHead := []HeadField{fixed(Start, 64), fixed(FirstDelta, 27), fixed(FirstValue, 64)}
	return withUsualOptions([]Named{
		{"gorilla-beringei", Layout{
			Head: []HeadField{fixed(FirstTime, 31)},
			Times: &Times{InitialDelta: 60, Buckets: []Bucket{
				{7, Biased, &Range{Min: -63, Max: 64}}, {9, Biased, &Range{Min: -255, Max: 256}},
				{12, Biased, &Range{Min: -2047, Max: 2048}}, {32, Biased, nil},
			}},
			Values: &Values{
				Control: Reuse11, LeadingZeros: Lead5Capped, Length: Length6LessOne,
				FirstWindow: FullWindow, Window: WindowKept, Slack: new(10),
			},
		}},
		{"gorilla-influxdb", Layout{
			Head:   []HeadField{{Field: Constant, Hex: "10"}, fixed(FirstValue, 64)},
			Values: xor(Lead5Modulo, Length6Modulo),
			End:    End{Value: "7ff8000000000001"},
		}},
		{"gorilla-redis", Layout{
			BitOrder: LowBitFirst,
			Head:     []HeadField{fixed(FirstTime, 64), fixed(FirstValue, 64)},
			Times:    &Times{Buckets: buckets(TwosComplement, 5, 8, 11, 15, 32, 64)},
			Values: &Values{
				Control: Reuse10, LeadingZeros: Lead5Capped, Length: Length6LessOne,
				FirstWindow: NoWindow, Window: WindowKept, Slack: new(10),
			},
		}},
		{"gorilla-tsfile-v1", Layout{
			Head: []HeadField{{Field: FirstValue, Bits: 64, Coding: LittleEndian}},
			Values: &Values{
				Control: Reuse10, LeadingZeros: Lead6, Length: Length7,
				FirstWindow: WindowOfFirstValue, Window: WindowOfValue,
			},
			End: End{Value: "7ff8000000000000"},
		}},
		{"gorilla-tsfile-v2", Layout{
			Head:    []HeadField{fixed(FirstValue, 64)},
			Values:  xor(Lead6, Length6LessOne),
			End:     End{Value: "7ff8000000000000"},
			Padding: PadAtLeastOne,
		}},
		{"gorilla-opensearch", Layout{
			Head: append([]HeadField{fixed(Count, 16)}, varintHead()...),
			Times: &Times{Buckets: []Bucket{
				{14, LowBits, &Range{Min: -8191, Max: 8191}}, {17, LowBits, &Range{Min: -65535, Max: 65535}},
				{20, LowBits, &Range{Min: -524287, Max: 524287}}, {64, TwosComplement, nil},
			}},
			Values: xor(Lead5Capped, Length6Modulo),
		}},
		{"gorilla-tsc-1", Layout{
			Head:    tscHead,
			Times:   &Times{Buckets: buckets(LowBits, 7, 9, 12, 32)},
			Values:  xor(Lead5Capped, Length6Modulo),
			End:     End{Marker: tszMarker},
			Padding: PadAtLeastOne,
		}},
		{"gorilla-tsc-2", Layout{
			Head: tscHead,
			Times: &Times{Buckets: []Bucket{
				{7, ZigzagLessOne, &Range{-64, 64, notMinusOne}}, {9, ZigzagLessOne, &Range{-256, 256, notMinusOne}},
				{12, ZigzagLessOne, &Range{-2048, 2048, notMinusOne}}, {32, ZigzagLessOne, nil},
			}},
			Values:  xor(Lead6, Length6LessOne),
			End:     End{Marker: tszMarker},
			Padding: PadAtLeastOne,
		}},
		{"gorilla-tsz-rs", Layout{
			Head:   []HeadField{fixed(Start, 64), {Field: FirstDelta, Bits: 15, Max: 1<<14 - 1}, fixed(FirstValue, 64)},
			Times:  &Times{Buckets: buckets(LowBits, 7, 9, 12, 32)},
			Values: xor(Lead6, Length6LessOne),
			End:    End{Marker: "1111" + zeros32},
		}},
		{"gorilla-tstorage", Layout{
			Head:  varintHead(),
			Times: &Times{Buckets: append(buckets(LowBits, 7, 9, 12), Bucket{64, TwosComplement, nil})},
			Values: &Values{
				Control: Reuse10, LeadingZeros: Lead5Capped, Length: Length6Modulo,
				FirstWindow: FullWindow, Window: WindowKept,
			},
			Padding: PadSpareByte,
		}},
		{"gorilla-keisku", tsz("11111111111111" + zeros32 + zeros32)},
	})
}

// withUsualOptions fills in the bit order and the padding, and gives each layout memory of its own.
func withUsualOptions(all []Named) []Named {
	for i := range all {
		l := &all[i].Layout
		if *l = l.Clone(); l.BitOrder == "" {
			l.BitOrder = HighBitFirst
		}
		if l.Padding == "" {
			l.Padding = PadZeros
		}
	}
	return all
}

func tsz(empty string) Layout {
	return Layout{
		Head:   []HeadField{fixed(Start, 32), fixed(FirstDelta, 14), fixed(FirstValue, 64)},
		Times:  &Times{Buckets: paperBuckets(), WrapAt32Bits: true},
		Values: xor(Lead5Capped, Length6Modulo),
		End:    End{Marker: tszMarker},
		Empty:  empty,
	}
}

func fixed(field Field, bits int) HeadField { return HeadField{Field: field, Bits: bits} }

func varintHead() []HeadField {
	return []HeadField{{Field: FirstTime, Coding: ZigzagVarint}, fixed(FirstValue, 64), {Field: SecondDelta, Coding: Varint}}
}

func buckets(sign Sign, widths ...int) (all []Bucket) {
	for _, width := range widths {
		all = append(all, Bucket{Bits: width, Sign: sign})
	}
	return all
}

func paperBuckets() []Bucket {
	return append(buckets(LowBits, 7, 9, 12), Bucket{32, TwosComplement, nil})
}

func xor(lead LeadingZeros, length Length) *Values {
	return &Values{Control: Reuse10, LeadingZeros: lead, Length: length, FirstWindow: NoWindow, Window: WindowKept}
}

package testport

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/conformance/adapter"
)

var errInvalid = errors.New("invalid")

// coder is a bit stream with the state of a Gorilla block.
type coder struct {
	fault        Fault
	data         []byte
	bit          int
	bad, cut     bool
	buckets      [4]int
	value        uint64
	lead, length int
}

func (c *coder) put(value uint64, width int) {
	for width--; width >= 0; width-- {
		if c.bit%8 == 0 {
			c.data = append(c.data, 0)
		}
		c.data[c.bit/8] |= byte(value>>width&1) << (7 - c.bit%8)
		c.bit++
	}
}

func (c *coder) get(width int) (value uint64) {
	for ; width > 0; width, c.bit = width-1, c.bit+1 {
		if value <<= 1; c.bit < 8*len(c.data) {
			value |= uint64(c.data[c.bit/8] >> (7 - c.bit%8) & 1)
		} else if !c.fault.has(ReadsZerosPastEnd) {
			c.bad, c.cut = true, c.cut || !c.bad
		}
	}
	return value
}

func (c *coder) putValue(value uint64) {
	xor := value ^ c.value
	c.value = value
	lead, trail := bits.LeadingZeros64(xor), bits.TrailingZeros64(xor)
	if !c.fault.has(LeadOverflows) {
		lead = min(lead, 31)
	}
	if c.fault.has(LeadCappedAt15) {
		lead = min(lead, 15)
	}
	switch {
	case xor == 0:
		c.put(0, 1)
		return
	case c.length > 0 && lead >= c.lead && (trail >= 64-c.lead-c.length || c.fault.has(FitIgnoresTrail)) && !c.fault.has(NeverReusesWindow):
		c.put(0b10, 2)
	default:
		c.lead, c.length = lead, 64-lead-trail
		c.put(0b11, 2)
		c.put(uint64(lead), 5)
		c.put(uint64(c.length-c.lengthBias()), 6)
	}
	c.put(xor>>(64-c.lead-c.length), c.length)
}

func (c *coder) lengthBias() int {
	if c.fault.has(LengthLessOne) {
		return 1
	}
	return 0
}

func (c *coder) getValue() uint64 {
	if c.get(1) == 0 {
		if c.fault.has(RepeatDropsWindow) && c.lead+c.length > 0 {
			c.lead, c.length = 0, 64
		}
		return c.value
	}
	if c.get(1) == 1 {
		c.lead = int(c.get(5))
		c.length = int(c.get(6)) + c.lengthBias()
		if c.length == 0 && !c.fault.has(Length64ReadAs0) && (!c.fault.has(Length64Aligned) || c.bit%64 != 37) {
			c.length = 64
		}
		c.bad = c.bad || c.lead+c.length > 64 && !c.fault.has(TrustsWindow)
	} else if c.length == 0 {
		c.bad = true
	}
	c.value ^= c.get(c.length) << max(0, 64-c.lead-c.length)
	return c.value
}

func (c *coder) putDod(dod int64) {
	if dod == 0 {
		c.put(0, 1)
		return
	}
	for i, width := range c.buckets[:3] {
		most := int64(1) << (width - 1)
		if i == 0 && c.fault.has(SkipsFirstBucket) {
			continue
		}
		if dod > -most && dod <= most || c.fault.has(BucketTooWide) && i == 1 && dod == most+1 {
			c.put(1<<(i+2)-2, i+2)
			c.put(uint64(dod), width)
			return
		}
	}
	if c.put(0b1111, 4); c.fault.has(DodCutTo32) {
		dod = int64(int32(dod))
	}
	c.put(uint64(dod), c.buckets[3])
}

func (c *coder) getDod() (dod int64, widest bool) {
	ones := 0
	for ones < 4 && c.get(1) == 1 {
		ones++
	}
	if ones == 0 {
		return 0, false
	}
	width := c.buckets[ones-1]
	dod = int64(c.get(width))
	if most := int64(1) << (width - 1); ones < 4 && (dod > most || dod == most && c.fault.has(BucketSign)) && !c.fault.has(NegativeDodUnsigned) {
		dod -= 2 * most
	}
	return dod, ones == 4
}

func (c *coder) putVarint(value uint64) {
	for _, b := range binary.AppendUvarint(nil, value) {
		c.put(uint64(b), 8)
	}
}

func (c *coder) getVarint() uint64 {
	value, size := binary.Uvarint(c.data[min(c.bit/8, len(c.data)):])
	c.bad, c.bit = c.bad || size <= 0, c.bit+8*max(size, 0)
	return value
}

func (c *coder) result(values []byte) ([]byte, error) {
	if c.bad {
		return nil, errInvalid
	}
	return values, nil
}

func point(values []byte, row int) (time int64, value uint64) {
	return int64(codec.PointSchema.Word(values, row, 0)), codec.PointSchema.Word(values, row, 1)
}

func appendPoint(values []byte, time int64, value uint64) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(values, uint64(time)), value)
}

// TSZ is a port of gorilla-tsz.
func TSZ(fault Fault) adapter.Codec {
	buckets, period := [4]int{7, 9, 12, 32}, int64(7200)
	if fault.has(SecondBucketNarrow) {
		buckets[1]--
	}
	if fault.has(StartOnTheHour) {
		period = 3600
	}
	encode := func(_, values []byte, p codec.Params) ([]byte, error) {
		c, rows := coder{fault: fault, buckets: buckets}, codec.PointSchema.Rows(values)
		var previous, delta int64
		if rows > 0 {
			previous, _ = point(values, 0)
		}
		start, _ := p.Int(codec.ParamStart, previous-(previous%period+period)%period)
		c.bad = uint64(start) > math.MaxUint32
		c.put(uint64(start), 32)
		for row := range rows {
			time, value := point(values, row)
			if c.bad = c.bad || uint64(time) > math.MaxUint32; row == 0 || fault.has(TimeZeroIsUnset) && previous == 0 {
				delta, c.value = time-start, value
				c.bad = c.bad || row == 0 && uint64(delta) > 16383 && !fault.has(FirstDeltaWraps)
				c.put(uint64(delta), 14)
				c.put(value, 64)
			} else {
				c.putDod(int64(int32(time - previous - delta)))
				c.putValue(value)
				delta = time - previous
			}
			previous = time
		}
		c.put(1<<37-2, 37)
		return c.result(c.data)
	}
	decode := func(values, stream []byte, _ codec.Params) ([]byte, error) {
		c := coder{fault: fault, buckets: buckets, data: stream}
		time := uint32(c.get(32))
		if 8*len(stream)-32 < 78 {
			c.bad = c.get(36) != 1<<36-1 || c.bad
			return c.result(nil)
		}
		delta := uint32(c.get(14))
		if delta == 16383 && fault.has(FirstDeltaIsEnd) {
			return nil, nil
		}
		if delta >= 8192 && fault.has(FirstDeltaSigned) {
			delta -= 16384
		}
		for c.value = c.get(64); !c.bad; c.getValue() {
			time += delta
			values = appendPoint(values, int64(time), c.value)
			dod, widest := c.getDod()
			if widest && dod == math.MaxUint32 || c.bit > 8*len(stream) {
				break
			}
			delta += uint32(dod)
		}
		return c.result(values)
	}
	return adapter.Codec{Encode: encode, Decode: decode}
}

// Prometheus is a port of gorilla-prometheus.
func Prometheus(fault Fault) adapter.Codec {
	buckets := [4]int{14, 17, 20, 64}
	encode := func(_, values []byte, _ codec.Params) ([]byte, error) {
		c, rows := coder{fault: fault, buckets: buckets}, codec.PointSchema.Rows(values)
		c.bad = rows > math.MaxUint16 && !fault.has(CountWraps)
		c.put(uint64(rows), 16)
		var previous, delta int64
		for row := range rows {
			time, value := point(values, row)
			switch row {
			case 0:
				c.putVarint(uint64(time<<1 ^ time>>63))
				c.put(value, 64)
				c.value, previous = value, time
				continue
			case 1:
				c.putVarint(uint64(time - previous))
			default:
				c.putDod(time - previous - delta)
			}
			c.putValue(value)
			previous, delta = time, time-previous
		}
		return c.result(c.data)
	}
	decode := func(values, stream []byte, _ codec.Params) ([]byte, error) {
		c := coder{fault: fault, buckets: buckets, data: stream, length: 64}
		var time, delta int64
		for row, rows := 0, int(c.get(16)); row < rows && !c.bad; row++ {
			switch row {
			case 0:
				zigzag := c.getVarint()
				time, c.value = int64(zigzag>>1)^-int64(zigzag&1), c.get(64)
			case 1:
				delta = int64(c.getVarint())
				c.getValue()
			default:
				dod, _ := c.getDod()
				delta += dod
				c.getValue()
			}
			if fault.has(CutGivesPrefix) && c.cut {
				return values, nil
			}
			time += delta
			values = appendPoint(values, time, c.value)
		}
		return c.result(values)
	}
	return adapter.Codec{Encode: encode, Decode: decode}
}

package layoutprobe

// headSample is a steady series, its stream, and the bit at which its opening rows end.
type headSample struct {
	sample
	steady
	count int
	end   int
}

// sampleHead asks for a steady series of that many rows.
func (a *attempt) sampleHead(s steady, count int) (headSample, bool) {
	changes := make([]int64, (count-openingRows)*a.columns())
	// Changing the last cell keeps the other times as they are, and so within the port's limits.
	last, ok := a.offsetOfCell(s, changes, len(changes)-1)
	if !ok {
		return headSample{}, false
	}
	asked, _ := a.ask(a.build(s, changes))
	return headSample{asked, s, count, last - (len(changes) - 1)}, true
}

// ordinaryHeads returns series near the steady one, in which each number that a head can hold changes on its own.
// The head has to explain them all.
func (a *attempt) ordinaryHeads(values []uint64) (samples []headSample) {
	for i := range 8 {
		s := a.steady
		s.start += int64(a.random.Below(8))
		s.firstTime += int64(a.random.Below(16))
		s.gap += int64(a.random.Below(16))
		s.value = values[i%len(values)]
		if sample, ok := a.sampleHead(s, openingRows+1+i); ok {
			samples = append(samples, sample)
		}
	}
	return samples
}

// extremeHeads returns series in which one number is large or negative. Only they tell a wide field from
// zero bytes beside a narrow one, or a varint from a byte. The port may well get some of them wrong.
func (a *attempt) extremeHeads(value uint64) (samples []headSample) {
	base := a.steady
	base.value = value
	climb := func(numbers []int64, vary func(s *steady, count *int, number int64)) {
		for _, number := range numbers {
			s, count := base, openingRows+1
			vary(&s, &count, number)
			sample, ok := a.sampleHead(s, count)
			if !ok {
				return
			}
			samples = append(samples, sample)
		}
	}
	climb([]int64{130, 300, 17_000, 66_000}, func(_ *steady, count *int, number int64) { *count = int(number) })
	if !a.port.Times {
		return samples
	}
	var wide []int64
	for width := 8; width <= 64; width += 8 {
		wide = append(wide, 0x5d3b_6e29_7a4c_5f17>>(64-width)|1<<min(width-1, 61))
	}
	firstGap := base.firstTime - base.start
	for _, numbers := range [][]int64{wide[:3], wide[3:], {-75, -3_000_000_000_017}} {
		climb(numbers, func(s *steady, _ *int, number int64) { s.start, s.firstTime = number, number+firstGap })
	}
	// The start may be wider than the times that follow it.
	climb(wide[3:], func(s *steady, _ *int, number int64) { s.start = number })
	for _, numbers := range [][]int64{wide, {-7}} {
		climb(numbers, func(s *steady, _ *int, number int64) { s.firstTime = s.start + number })
		climb(numbers, func(s *steady, _ *int, number int64) { s.gap = number })
	}
	return samples
}

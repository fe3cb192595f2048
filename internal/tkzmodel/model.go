package tkzmodel

const (
	maxContexts = 7
	lanes       = maxContexts + 1 // a mixer's inputs: the contexts, then the bias
	classes     = 336
	rowBits     = 12 // log2 of the number of hashed rows

	biasInput   = 256
	maxWeight   = 1 << 17 // 2.0, which keeps a dot product within 32 bits
	firstRate   = 8       // the learning rate of mixers 1 and 2
	finalRate   = 6       // the learning rate of the final mixer
	rateShift   = 14
	curveShift  = 7
	curveTarget = 65535 + 127 // a 1 bit moves a curve entry towards this, so that it can reach 65535
)

// unit is what one node of a segment has learnt: a mixer's weights, and a curve
// that corrects the mixed probability (an adaptive probability map).
type unit struct {
	weights [lanes]int32
	curve   [33]uint16
	final   [2]int32 // the final mixer's weights, at the root of a class's row only
	_       [20]byte // pads a unit to two cache lines
}

// row holds what is learnt at each node of a segment, for one class or for one class and selector.
type row struct {
	units [16]unit
}

// taggedRow is an entry of a hash table of rows. tag is the hash of its class and selector, or 0 if it is unused.
type taggedRow struct {
	row *row
	tag uint32
}

// walk is what the assembly has worked out at the nodes of a segment, kept until it learns from them.
//
//nolint:unused // only the assembly uses most of it
type walk struct {
	checks      [lanes]uint32 // of the blocks that are wanted
	places      [lanes]uint32 // of the blocks to try first, in bytes
	counters    [16][lanes]uint32
	inputs      [16][lanes]int32
	logits      [16][2]int32
	finals      [16]uint32 // the final mixer's logits plus 2048
	own, hashed *row
	inner       uint32
	leaf        uint32 // 1 or less once there is nothing to learn
}

// model predicts and codes segments. The assembly refers to its fields by name.
type model struct {
	walk  walk // first, so that its vectors are aligned
	coder Coder
	field Field
	// contexts are the current field's; the last is mixer 2's selector.
	contexts [lanes]uint32
	count    int // of contexts in use
	blocks   [maxContexts]*block
	idle     block // a dummy block that the assembly's unused lanes update

	dense      []bucket // empty while the sparse table is in use
	sparse     sparseTable
	blockShift uint32 // from a hash to a block's number

	// Rows are set up when a chunk first uses them.
	classRows  [classes]*row
	classReady [classes]bool
	hashedRows [1 << rowBits]taggedRow

	vector   bool // use the AVX2 assembly
	observe  func(*Decision)
	decision Decision
	replaced bool // the portable path has evicted a block (TKZ-REPLACE)
}

func (m *model) reset(tableBits, ticks int) {
	buckets := 1 << (tableBits - bucketBits)
	m.blockShift = uint32(36 - tableBits)
	switch {
	case tableBits > MaxDenseBits || 1<<tableBits/denseCountersPerTick > ticks:
		m.dense = m.dense[:0]
		m.sparse.reset(buckets)
	case cap(m.dense) < buckets:
		m.dense = make([]bucket, buckets)
	default:
		m.dense = m.dense[:buckets]
		clear(m.dense)
	}
	clear(m.classReady[:])
	for i := range m.hashedRows {
		m.hashedRows[i].tag = 0
	}
	m.replaced, m.walk.leaf = false, 0
}

// codeSegment codes one walk down a tree and returns the leaf. Node n has the
// children 2n and 2n+1, and bit n of inner is set if it is not a leaf. The
// encoder's bits are the top ones of path. Callers go through the faster [segment].
func codeSegment(m *model, class, key, inner, path uint32) uint32 {
	if m.vector {
		learnVector(m)
	}
	m.findBlocks(key)
	if !m.classReady[class] {
		m.startClass(class)
	}
	hash := Mix(m.contexts[maxContexts], class)
	hashed := &m.hashedRows[hash>>(32-rowBits)]
	if hashed.tag != hash|1 {
		if hashed.row == nil {
			hashed.row = new(row)
		}
		*hashed.row = *m.classRows[class] // a new selector begins with what its class has learnt
		hashed.tag = hash | 1
	}
	if m.vector {
		return decideVector(m, m.classRows[class], hashed.row, inner, path)
	}
	return m.decide(class, key, hashed.row, inner, path)
}

func (m *model) findBlocks(key uint32) {
	for i := range m.blocks {
		if i >= m.count {
			m.blocks[i] = &m.idle
			continue
		}
		hash := Mix(m.contexts[i], key*lanes+uint32(i))
		number := hash >> m.blockShift
		if len(m.dense) > 0 {
			m.blocks[i] = m.find(&m.dense[number/2], hash, number)
		} else {
			m.blocks[i] = m.find(m.sparse.bucket(number/2), hash, number)
		}
	}
}

func (m *model) startClass(class uint32) {
	if m.classRows[class] == nil {
		m.classRows[class] = new(row)
	}
	first := unit{curve: knots, final: [2]int32{1 << 15, 1 << 15}}
	for i, weight := range fieldTable[m.field].weights {
		first.weights[i] = weight << 11
	}
	r := m.classRows[class]
	for node := range r.units {
		r.units[node] = first
	}
	m.classReady[class] = true
}

// decide codes a segment's decisions: at each node it predicts the bit, codes it and learns
// from it (section 7, "A decision"). It is the portable version of decideVector.
func (m *model) decide(class, key uint32, hashed *row, inner, path uint32) uint32 {
	own := m.classRows[class]
	node, final := uint32(1), &own.units[1].final
	for ; inner>>node&1 == 1; path <<= 1 {
		first, second := &own.units[node&15], &hashed.units[node&15]
		var counters [maxContexts]uint32
		var inputs [lanes]int32
		for i, b := range m.blocks[:m.count] {
			counters[i] = b[node&15]
			inputs[i] = Stretch(counters[i] >> 20)
		}
		inputs[maxContexts] = biasInput

		var dot1, dot2 int32
		for i := range inputs {
			dot1 += inputs[i] * first.weights[i]
			dot2 += inputs[i] * second.weights[i]
		}
		logit1, logit2 := clamp(dot1>>16, maxLogit), clamp(dot2>>16, maxLogit)
		logit := clamp((logit1*final[0]+logit2*final[1])>>16, maxLogit)
		mixed, at := Squash(logit), uint32(logit+2048)
		p := max((2*mixed+interpolate(&first.curve, at)+interpolate(&second.curve, at))>>2, 1)

		bit := m.coder.Code(p, path>>31)
		if m.observe != nil {
			m.decision = Decision{
				Class: class, Key: key, Node: node, Count: m.count, Contexts: m.contexts,
				Counters: counters, Inputs: inputs, Weights: [2][lanes]int32{first.weights, second.weights},
				Logits: [3]int32{logit1, logit2, logit}, P: p, Bit: bit,
			}
			m.observe(&m.decision)
		}

		target := int32(bit << 12)
		miss1, miss2 := (target-Squash(logit1))*firstRate, (target-Squash(logit2))*firstRate
		for i := range inputs {
			first.weights[i] = train(first.weights[i], inputs[i], miss1)
			second.weights[i] = train(second.weights[i], inputs[i], miss2)
		}
		miss := (target - mixed) * finalRate
		*final = [2]int32{train(final[0], logit1, miss), train(final[1], logit2, miss)}
		nearest := (at + 64) >> 7
		adapt(&first.curve[nearest], bit)
		adapt(&second.curve[nearest], bit)
		for i, b := range m.blocks[:m.count] {
			b[node&15] = UpdateCounter(counters[i], bit)
		}
		node = 2*node + bit
	}
	return node
}

func clamp[T int32 | int64](v, limit T) T { return max(min(v, limit), -limit) }

func train(weight, input, miss int32) int32 {
	return clamp(weight+(input*miss+1<<(rateShift-1))>>rateShift, maxWeight)
}

func adapt(entry *uint16, bit uint32) {
	*entry += uint16((int32(bit*curveTarget) - int32(*entry)) >> curveShift)
}

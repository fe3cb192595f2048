package randomcase

import (
	"hash/fnv"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/plain"
)

// Chooser returns choices for a format's plain writer. Choosers differ in how often
// they depart from the canonical stream, and in which of the choices they do
// so. It draws from the generator as it is asked.
func (g *Generator) Chooser() plain.Chooser {
	oneIn := pick(g.random, 1, 2, 4, 16)
	sorts := pick(g.random, ^uint64(0), g.Word(), g.Word()&g.bits(64))
	return func(c plain.Choice) int {
		sort := fnv.New32a()
		sort.Write([]byte(c.Name))
		if sorts>>(sort.Sum32()%64)&1 == 0 || !g.oneIn(oneIn) {
			return 0
		}
		return pick(g.random, 1, c.Options-1, g.Below(c.Options))
	}
}

func (g *Generator) cutPoint(stream []byte) int {
	if len(stream) == 0 || g.oneIn(2) {
		return max(0, len(stream)-g.between(1, 3))
	}
	return g.Below(len(stream))
}

// Damage returns a changed copy of a stream, whose decoder takes p. The copy may
// still be valid. Its checksums are mostly mended, so that the damage is seen by
// the checks behind them. Damage also takes the streams of an any- format.
func (g *Generator) Damage(stream []byte, p codec.Params) []byte {
	damaged := slices.Clone(stream)
	if g.format.KnownBytes() && g.oneIn(2) {
		_, fields := g.format.Fields(stream, p, MaxRows)
		g.damageField(damaged, fields)
	} else {
		damaged = g.damageBytes(damaged)
	}
	for g.oneIn(5) {
		damaged = g.damageBytes(damaged)
	}
	if g.format.Repair != nil && !g.oneIn(8) {
		g.format.Repair(damaged)
	}
	return damaged
}

// damageField gives a field a value that decoders should check for. Each name is
// as likely as any other, so that a header's fields are not lost among the rows'.
func (g *Generator) damageField(stream []byte, fields []plain.Field) {
	fields = slices.DeleteFunc(fields, func(f plain.Field) bool { return f.Width == 0 })
	if len(fields) == 0 {
		return
	}
	var names []string
	for _, field := range fields {
		if !slices.Contains(names, field.Name) {
			names = append(names, field.Name)
		}
	}
	name := pick(g.random, names...)
	field := pick(g.random, slices.DeleteFunc(fields, func(f plain.Field) bool { return f.Name != name })...)

	way := g.Below(5)
	single := pick(g.random, 0, field.Width-1, int64(g.Word()%uint64(field.Width)))
	for i := range field.Width {
		at, mask := &stream[(field.Bit+i)/8], byte(0x80)>>((field.Bit+i)%8)
		switch {
		case way == 0:
			*at |= mask
		case way == 1:
			*at &^= mask
		case way == 2 && g.oneIn(2), way > 2 && i == single:
			*at ^= mask
		}
	}
}

func (g *Generator) damageBytes(stream []byte) []byte {
	edgeByte := pick(g.random, 0, 0, 0xff, 0x80, 0x7f, 1, byte(g.Word()))
	if len(stream) == 0 {
		return append(stream, edgeByte)
	}
	at := g.Below(len(stream))
	end := min(len(stream), at+g.between(1, 8))
	switch g.Below(8) {
	case 0:
		return stream[:g.cutPoint(stream)]
	case 1:
		return append(stream, slices.Repeat([]byte{edgeByte}, pick(g.random, 1, 1, 2, 8))...)
	case 2:
		return slices.Delete(stream, at, end)
	case 3:
		return slices.Insert(stream, at, slices.Clone(stream[at:end])...)
	case 4:
		return slices.Insert(stream, min(at, g.Below(4)), slices.Repeat([]byte{edgeByte}, pick(g.random, 1, 9, 10))...)
	case 5:
		stream[at] = edgeByte
	default:
		stream[at] ^= 1 << g.Below(8)
	}
	return stream
}

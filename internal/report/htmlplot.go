package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/comparison"
	"github.com/tickproof/tickproof/internal/safetext"
)

// plot shows size against one speed. Its x is in percent and its y in pixels, so that it takes any width and its
// text keeps its size. Names stand in a column at the right, where they cannot cover each other or a dot.
type plot struct {
	Title          string
	Height         float64
	XTicks, YTicks []tick
	Dots           []dot
}

type tick struct {
	At    float64
	Label string
}

type dot struct {
	Name           []string // in lines
	Class, Figures string
	X, Y, NameY    float64
}

const (
	plotLeastHeight = 200
	lineHeight      = 16
	lineLength      = 22
	mostTicks       = 4
)

func plotsOf(rows []*comparison.Row) (plots []plot) {
	for _, p := range []plot{
		newPlot("Encoding", rows, func(f *comparison.Figures) float64 { return f.Encode }),
		newPlot("Decoding", rows, func(f *comparison.Figures) float64 { return f.Decode }),
	} {
		if len(p.Dots) > 1 {
			plots = append(plots, p)
		}
	}
	return plots
}

func newPlot(title string, rows []*comparison.Row, speedOf func(*comparison.Figures) float64) plot {
	drawable := func(figure float64) bool { return figure > 1e-9 && figure < 1e9 }
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *comparison.Row) bool {
		return row.Total == nil || !drawable(row.Total.BytesPerRow) || !drawable(speedOf(row.Total))
	})
	p := plot{Title: title}
	if len(rows) == 0 {
		return p
	}
	slices.SortStableFunc(rows, func(a, b *comparison.Row) int { return cmp.Compare(a.Total.BytesPerRow, b.Total.BytesPerRow) })
	var speeds []float64
	unplaced := 0.0 // the height of the names that have no place yet
	for _, row := range rows {
		speeds = append(speeds, speedOf(row.Total))
		unplaced += lineHeight * float64(len(nameLines(row.Name)))
	}
	p.Height = max(plotLeastHeight, unplaced)
	x, y := p.speedAxis(slices.Min(speeds), slices.Max(speeds)), p.sizeAxis(rows[len(rows)-1].Total.BytesPerRow)
	free := 0.0
	for i, row := range rows {
		d := dot{Name: nameLines(row.Name), Class: string(row.Kind), X: x(speeds[i]), Y: y(row.Total.BytesPerRow)}
		d.Figures = fmt.Sprintf("%s: %.3f bytes a row, %.1f MB/s", row.Name, row.Total.BytesPerRow, speeds[i])
		if changesData(row) {
			d.Class += " " + toneLost
		}
		// A name stands level with its dot, if that leaves room for those above and below.
		d.NameY = min(max(d.Y, free), p.Height-unplaced+lineHeight/2)
		height := lineHeight * float64(len(d.Name))
		free, unplaced = d.NameY+height, unplaced-height
		p.Dots = append(p.Dots, d)
	}
	return p
}

// speedAxis is logarithmic, between powers of ten.
func (p *plot) speedAxis(slowest, fastest float64) (percent func(speed float64) float64) {
	low, high := math.Floor(math.Log10(slowest)), math.Floor(math.Log10(fastest))+1
	percent = func(speed float64) float64 { return math.Round(1000*(math.Log10(speed)-low)/(high-low)) / 10 }
	for power := low; power <= high; power += math.Ceil((high - low) / mostTicks) {
		speed := math.Pow10(int(power))
		p.XTicks = append(p.XTicks, tick{percent(speed), strconv.FormatFloat(speed, 'f', -1, 64)})
	}
	return percent
}

// sizeAxis runs down from zero, so that the best codec is at the top as it is in the table.
func (p *plot) sizeAxis(largest float64) (pixels func(size float64) float64) {
	step := math.Pow10(int(math.Floor(math.Log10(largest / mostTicks))))
	for _, factor := range []float64{2, 2.5, 2} { // to 2, 5 and 10 times that
		if step*mostTicks < largest {
			step *= factor
		}
	}
	steps := math.Ceil(largest / step)
	pixels = func(size float64) float64 { return math.Round(p.Height * size / (steps * step)) }
	for i := 0.0; i <= steps; i++ {
		p.YTicks = append(p.YTicks, tick{pixels(i * step), fmt.Sprintf("%.4g", i*step)})
	}
	return pixels
}

// nameLines wraps a name between words, and a word that is longer than a line anywhere.
func nameLines(name string) (lines []string) {
	for word := range strings.FieldsSeq(safetext.Clip(name, 3*lineLength)) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < lineLength {
			lines[last] += " " + word
			continue
		}
		for part := range slices.Chunk([]rune(word), lineLength) {
			lines = append(lines, string(part))
		}
	}
	return lines
}

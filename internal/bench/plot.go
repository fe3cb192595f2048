package bench

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	_ "gonum.org/v1/plot/vg/vgimg" // registers png
	_ "gonum.org/v1/plot/vg/vgsvg" // registers svg

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
)

// PlotKinds are the kinds of picture that [Report.WritePlot] draws.
var PlotKinds = []string{"svg", "png"}

// The colours stay apart for colour-blind readers. With seven of them and three
// shapes, 21 codecs each have a mark of their own. The general formats are grey.
var (
	markColours = []color.RGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
		{230, 159, 0, 255}, {86, 180, 233, 255}, {40, 40, 40, 255},
	}
	markShapes    = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
	generalShapes = []draw.GlyphDrawer{draw.RingGlyph{}, draw.CrossGlyph{}, draw.PlusGlyph{}}
)

// WritePlot draws size against speed, for encoding and for decoding, with a
// mark for each codec on each input.
func (r *Report) WritePlot(w io.Writer, kind string) error {
	const panelWidth, legendWidth, height = 13 * vg.Centimeter, 7 * vg.Centimeter, 12 * vg.Centimeter
	legend := plot.NewLegend()
	legend.Top, legend.Left, legend.Padding = true, true, vg.Millimeter
	legend.TextStyle.Font.Variant = "Sans"
	legend.TextStyle.Font.Size = 10
	var panels []*plot.Plot
	var listed []string
	for _, op := range ops {
		panel := newPanel(op)
		for i, label := range r.labels() {
			points := r.points(label, op)
			if len(points) == 0 {
				continue
			}
			marks, err := plotter.NewScatter(points)
			if err != nil {
				return err
			}
			marks.GlyphStyle = markOf(i, label)
			panel.Add(marks)
			if !slices.Contains(listed, label) {
				listed = append(listed, label)
				legend.Add(safetext.Clip(label, 40), marks)
			}
		}
		if panel.X.Min <= panel.X.Max {
			for _, axis := range []*plot.Axis{&panel.X, &panel.Y} {
				axis.Min, axis.Max = axis.Min/1.5, axis.Max*1.5
			}
			panels = append(panels, panel)
		}
	}
	if len(panels) == 0 {
		return errors.New("nothing to plot: no codec has both a size and a speed")
	}
	width := vg.Length(len(panels)) * panelWidth
	picture, err := draw.NewFormattedCanvas(width+legendWidth, height, kind)
	if err != nil {
		return err
	}
	canvas := draw.New(picture)
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	const margin = 3 * vg.Millimeter
	for i, panel := range panels {
		left := vg.Length(i) * panelWidth
		panel.Draw(draw.Crop(canvas, left+margin, left+panelWidth-width-legendWidth-margin, margin, -margin))
	}
	legend.Draw(draw.Crop(canvas, width, 0, 0, -vg.Centimeter))
	_, err = picture.WriteTo(w)
	return err
}

func markOf(i int, label string) draw.GlyphStyle {
	if general := slices.Index(codec.Names(generalFormats), label); general >= 0 {
		return draw.GlyphStyle{Color: color.Gray{90}, Shape: generalShapes[general], Radius: 3}
	}
	return draw.GlyphStyle{Color: markColours[i%len(markColours)], Shape: markShapes[i%len(markShapes)], Radius: 3.5}
}

func newPanel(op codec.Op) *plot.Plot {
	panel := plot.New()
	panel.Title.Text = fmt.Sprintf("%s: up and right is better", op)
	panel.Title.TextStyle.Font.Variant = "Sans"
	panel.X.Label.Text, panel.Y.Label.Text = "MB/s", "input size / encoded size"
	for _, axis := range []*plot.Axis{&panel.X, &panel.Y} {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
		axis.Label.TextStyle.Font.Variant, axis.Tick.Label.Font.Variant = "Sans", "Sans"
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{225}, color.Gray{225}
	panel.Add(grid)
	return panel
}

// logTicks labels 1, 2 and 5 in each decade of a short axis, and 1 on a long one.
func logTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
		for _, digit := range []float64{1, 2, 5} {
			tick := plot.Tick{Value: digit * math.Pow10(exponent)}
			if digit == 1 || high/low < 200 {
				tick.Label = strconv.FormatFloat(tick.Value, 'f', max(0, -exponent), 64)
			}
			if low <= tick.Value && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

func (r *Report) labels() []string {
	var labels []string
	for _, general := range []bool{false, true} {
		for _, result := range r.results {
			if (result.Role == General) == general && !slices.Contains(labels, result.label()) {
				labels = append(labels, result.label())
			}
		}
	}
	return labels
}

func (r *Report) points(label string, op codec.Op) plotter.XYs {
	var points plotter.XYs
	for t, result := range r.results {
		if speed := result.speed(op); result.label() == label && speed != nil && result.Size > 0 {
			points = append(points, plotter.XY{X: speed.MBPerSecond.Median, Y: float64(t.Bytes) / float64(result.Size)})
		}
	}
	return points
}

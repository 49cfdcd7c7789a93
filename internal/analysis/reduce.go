package analysis

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/likely/likely/internal/text"
)

const (
	// A sketch holds every row of data up to wholeRows. Beyond, it holds evenRows taken evenly and
	// one row for each cell of a grid that none of those fell in.
	wholeRows, evenRows     = 3000, 1200
	gridColumns, gridHeight = 64, 40
	tallyBins               = 4096
	cancelEvery             = 1 << 16
)

// RowOrder is the Variable of a Projection that runs along the rows.
const RowOrder = -1

// Span is a range of coordinates.
type Span struct{ Min, Max float64 }

// Size is Max − Min.
func (s Span) Size() float64 { return s.Max - s.Min }

// Holds reports whether v lies in the span.
func (s Span) Holds(v float64) bool { return s.Min <= v && v <= s.Max }

// Share is how far along the span v lies, from 0 to 1.
func (s Span) Share(v float64) float64 { return (v/2 - s.Min/2) / (s.Max/2 - s.Min/2) }

// At is the inverse of Share.
func (s Span) At(share float64) float64 { return s.Min*(1-share) + s.Max*share }

// With widens the span to hold v, if v is finite.
func (s Span) With(v float64) Span {
	if !text.Finite(v) {
		return s
	}
	return Span{min(s.Min, v), max(s.Max, v)}
}

// EmptySpan holds nothing, until it is widened.
func EmptySpan() Span { return Span{math.Inf(1), math.Inf(-1)} }

// Projection turns one of a sample's Variables into a chart's coordinate.
type Projection struct {
	Variable int
	Log      bool
	Step     float64 // the values are rounded to this
	Shift    float64 // on the log scale, from a value to the middle of its step
}

// Of is the coordinate of a value. On the log scale a rounded 0 stands at a third of a step,
// and so does a negative value.
func (p Projection) Of(value float64) float64 {
	if p.Log {
		return math.Log(max(value+p.Shift, p.Step/3))
	}
	return value
}

// Cell is the coordinates of the values that round to one. That of 0 has no lower end on the log
// scale, and is drawn as wide as the next.
func (p Projection) Cell(value float64) Span {
	if p.Step == 0 {
		at := p.Of(value)
		return Span{at, at}
	}
	cell := Span{p.Of(value - p.Step/2), p.Of(value + p.Step/2)}
	if p.Log && value >= 0 && value+p.Shift <= p.Step/2 {
		cell.Min = cell.Max - math.Log(3)
	}
	return cell
}

// Value is the inverse of Of.
func (p Projection) Value(coordinate float64) float64 {
	if p.Log {
		return math.Exp(coordinate) - p.Shift
	}
	return coordinate
}

func (s *Sample) coordinate(p Projection, row int) float64 {
	if p.Variable == RowOrder {
		return float64(row + 1)
	}
	return p.Of(s.values[p.Variable][row])
}

// Sketch is few enough rows to draw, chosen so that the picture looks like that of all the rows.
type Sketch struct {
	Rows   []int
	Points []Point
	Even   int // the first Even rows are a fair sample of the data
}

// Sketch reduces the data for a scatter of y against x within the spans.
func (s *Sample) Sketch(ctx context.Context, x, y Projection, across, up Span) (*Sketch, error) {
	if s.Rows() <= wholeRows {
		x, y, across, up = Projection{}, Projection{}, Span{}, Span{}
	}
	return s.sketches.get(ctx, keyOf(x, y, across, up), func() (*Sketch, error) {
		sketch := &Sketch{Rows: s.evenRows()}
		sketch.Even = len(sketch.Rows)
		// The grid has a border of cells for the rows beyond the spans.
		var taken [gridColumns + 2][gridHeight + 2]bool
		take := func(row int) bool {
			cell := &taken[gridCell(across, s.coordinate(x, row), gridColumns)][gridCell(up, s.coordinate(y, row), gridHeight)]
			free := !*cell
			*cell = true
			return free
		}
		for _, row := range sketch.Rows {
			take(row)
		}
		// Striding by a large prime visits the rows in scattered blocks, so sorted data leaves no stripes.
		const stride = 1_000_003
		block := max(8, s.Rows()>>14)
		blocks := (s.Rows() + block - 1) / block
		for i := 0; i < blocks && sketch.Even < s.Rows(); i++ {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			first := i * block
			if blocks%stride != 0 {
				first = i * stride % blocks * block
			}
			for row := first; row < min(first+block, s.Rows()); row++ {
				if take(row) {
					sketch.Rows = append(sketch.Rows, row)
				}
			}
		}
		for _, row := range sketch.Rows {
			sketch.Points = append(sketch.Points, s.Point(row))
		}
		return sketch, nil
	})
}

func gridCell(span Span, v float64, cells int) int {
	share := span.Share(v)
	if !(share >= 0) {
		return 0
	}
	return 1 + int(min(share, 1)*float64(cells))
}

// evenRows takes one row at random from each of equal runs of rows.
func (s *Sample) evenRows() []int {
	n, count := s.Rows(), s.Rows()
	if n > wholeRows {
		count = evenRows
	}
	random := rand.New(rand.NewPCG(1, 1))
	rows := make([]int, count)
	for i := range rows {
		first, next := i*n/count, (i+1)*n/count
		rows[i] = first + random.IntN(next-first)
	}
	return rows
}

// Extent is the span of all the rows' coordinates, and of their bulk: all but those that lie
// further from the central 96% than that is wide.
type Extent struct{ All, Bulk Span }

// Extent measures the data along a projection.
func (s *Sample) Extent(ctx context.Context, p Projection) (Extent, error) {
	return s.extents.get(ctx, keyOf(p), func() (Extent, error) {
		var sorted []float64
		for _, row := range s.evenRows() {
			if v := s.coordinate(p, row); text.Finite(v) {
				sorted = append(sorted, v)
			}
		}
		slices.Sort(sorted)
		fence := Span{math.Inf(-1), math.Inf(1)}
		if n := len(sorted); n >= 10 && s.Counts == nil {
			if core := (Span{sorted[1+n/50], sorted[n-2-n/50]}); core.Size() > 0 {
				fence = Span{core.At(-1), core.At(2)}
			}
		}
		extent := Extent{EmptySpan(), EmptySpan()}
		for row := range s.Rows() {
			if v := s.coordinate(p, row); !extent.Bulk.Holds(v) {
				if extent.All = extent.All.With(v); fence.Holds(v) {
					extent.Bulk = extent.Bulk.With(v)
				}
			}
		}
		return extent, nil
	})
}

// Tally is a histogram fine enough to be regrouped for any window.
type Tally struct {
	Span         Span
	Below, Above float64 // observations beyond the span
	Total        float64
	running      []float64 // observations in the span up to each edge
}

// Density is the share of the observations between two coordinates, per unit.
func (t *Tally) Density(from, to float64) float64 {
	upTo := func(v float64) float64 {
		at := min(max(t.Span.Share(v), 0), 1) * tallyBins
		bin := min(int(at), tallyBins-1)
		return t.running[bin] + (at-float64(bin))*(t.running[bin+1]-t.running[bin])
	}
	return (upTo(to) - upTo(from)) / t.Total / (to - from)
}

// Tally counts the data along a projection. A rounded value is spread over its interval, or the
// histogram would be a comb.
func (s *Sample) Tally(ctx context.Context, p Projection, span Span) (*Tally, error) {
	return s.tallies.get(ctx, keyOf(p, span), func() (*Tally, error) {
		t := &Tally{Span: span, running: make([]float64, tallyBins+1)}
		changes := make([]float64, tallyBins+2) // in the count per bin
		for row, value := range s.values[p.Variable] {
			if row%cancelEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			count := 1.0
			if s.Counts != nil {
				count = s.Counts[row]
			}
			t.Total += count
			cell := p.Cell(value)
			from := math.Floor(span.Share(cell.Min) * tallyBins)
			to := max(from+1, math.Floor(span.Share(cell.Max)*tallyBins))
			switch {
			case !(to > 0):
				t.Below += count
			case from >= tallyBins:
				t.Above += count
			default:
				changes[int(max(from, 0))] += count / (to - from)
				changes[int(min(to, tallyBins))] -= count / (to - from)
			}
		}
		perBin := 0.0
		for bin := range tallyBins {
			perBin += changes[bin]
			t.running[bin+1] = t.running[bin] + perBin
		}
		return t, nil
	})
}

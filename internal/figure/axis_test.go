package figure

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func between(low, high float64) analysis.Span { return analysis.Span{Min: low, Max: high} }

func TestTicks(t *testing.T) {
	days := analysis.Variable{Origin: 1704067200, Seconds: 86400} // 2024-01-01
	for _, c := range []struct {
		axis       Axis
		want, note string
	}{
		{Axis{Span: between(0, 1)}, "0 0.2 0.4 0.6 0.8 1.0", ""},
		{Axis{Span: between(2e-4, 5e-4)}, "0.0002 0.0003 0.0004 0.0005", ""},
		{Axis{Span: between(2e-9, 5e-9)}, "2e-9 3e-9 4e-9 5e-9", ""},
		{Axis{Span: between(1.7e9, 1.7e9+3600)}, "0 1000 2000 3000", "1.7e9 +"},
		{Axis{Span: between(-2.6e300, -0.9e300)}, "-25 -20 -15 -10", " 1e299 ×"},
		{Axis{Span: between(0, 2), Whole: true}, "0 1 2", ""},
		{Axis{Span: between(math.Log(0.5), math.Log(30000)), Log: true}, "1 10 100 1000 10000", ""},
		{Axis{Span: between(math.Log(21), math.Log(29)), Log: true}, "22 24 26 28", ""},
		{Axis{Span: between(0, 4), Variable: days}, "Jan 1 Jan 2 Jan 3 Jan 4 Jan 5", "2024"},
		{Axis{Span: between(0.5, 0.7), Variable: days}, "12:00 13:00 14:00 15:00 16:00", "2024-01-01"},
		{Axis{Span: between(-10, 1500), Variable: days}, "2024 2025 2026 2027 2028", ""},
	} {
		ticks, note := c.axis.Ticks(6, 6)
		if got := text.List(ticks, " ", func(t Tick) string { return t.Label }); got != c.want || note != c.note {
			t.Errorf("%v: got %q with note %q, want %q with %q", c.axis.Span, got, note, c.want, c.note)
		}
	}
}

func TestTicksAreFewDistinctAndInside(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scale := math.Pow(10, float64(rapid.IntRange(-290, 290).Draw(t, "power")))
		low := rapid.Float64Range(-1e6, 1e6).Draw(t, "low")
		axis := Axis{Span: between(low*scale, (low+rapid.Float64Range(1e-3, 1e6).Draw(t, "size"))*scale)}
		most := rapid.IntRange(3, 12).Draw(t, "most")
		ticks, _ := axis.Ticks(most, 6)
		var labels []string
		for _, tick := range ticks {
			if share := axis.Share(tick.At); share < -1e-6 || share > 1+1e-6 || len(tick.Label) > 6 || slices.Contains(labels, tick.Label) {
				t.Fatalf("bad tick in %v", ticks)
			}
			labels = append(labels, tick.Label)
		}
		if len(ticks) == 0 || len(ticks) > most {
			t.Fatalf("%d ticks", len(ticks))
		}
	})
}

package em

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// dissolve offers each scale's best fit to the backgrounds, less its faint components. Wild values
// are easily taken by a few broad ones, and a search that adds one at a time never undoes that.
func (s *search) dissolve(ctx context.Context) error {
	for _, scale := range s.scales() {
		best := s.winner(onScale(scale))
		if best.entry == nil || s.options.K > 0 || best.lane.costly(best.end.k) {
			continue
		}
		for _, start := range best.end.cores() {
			for _, l := range s.peers(scale) {
				if l.reach == noBackground {
					continue
				}
				if err := s.enter(ctx, l, []state{l.problem.adopted(start)}, effort{finalists: 1, passes: 20}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// cores returns s without its lowest peaks, whose weight goes to the background, for each number of
// them that leaves a gap to the next. If the background has weight, s itself is the first.
func (s state) cores() (cores []state) {
	const gap = 2
	peaks := make([]float64, s.k)
	for c := range peaks {
		peaks[c] = math.Log(s.weights()[c])
		for i := range s.d {
			peaks[c] -= math.Log(s.factor(c).diagonal(i))
		}
	}
	order := indices(s.k, every)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(peaks[a], peaks[b]) })
	weight := s.weights()[s.k]
	for faint := 0; faint < s.k && weight <= mostStray; faint++ {
		if faint == 0 && weight > 0 || faint > 0 && peaks[order[faint]]-peaks[order[faint-1]] > math.Log(gap) {
			cores = append(cores, s.selected(order[faint:]).withBackground(weight))
		}
		weight += s.weights()[order[faint]]
	}
	return cores
}

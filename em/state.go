package em

import "slices"

// A layout places one component's numbers in a slice: first its location (a mean, or a curve's
// coefficients), then the Cholesky factor of its noise, row by row.
type layout struct {
	locations int
	d         int // the columns that the noise covers
}

// triangle is the number of entries in the first d rows of a lower triangular matrix.
func triangle(d int) int { return d * (d + 1) / 2 }

// A factor is a lower triangular matrix, row by row.
type factor []float64

func (f factor) row(i int) []float64 { return f[triangle(i):triangle(i+1)] }

func (f factor) diagonal(i int) float64 { return f[triangle(i+1)-1] }

// widen raises a diagonal entry to the floor, keeping the later columns' regression on that one.
func (f factor) widen(i int, floor float64) {
	old := f.diagonal(i)
	if old >= floor {
		return
	}
	for below := i + 1; triangle(below) < len(f) && old > 0; below++ {
		f.row(below)[i] *= floor / old
	}
	f.row(i)[i] = floor
}

// A state is a mixture's parameters as one vector: the components' weights, the background's, and
// then each component. The numbers are those of the public Mixture, so converting loses nothing.
type state struct {
	*shape // behind a pointer, so that a state fits in registers
	values []float64
}

type shape struct {
	layout
	k, stride int
}

func (l layout) newState(k int) state {
	stride := l.locations + triangle(l.d)
	return state{&shape{l, k, stride}, make([]float64, k+1+k*stride)}
}

func (s state) clone() state {
	s.values = slices.Clone(s.values)
	return s
}

// weights has the background's weight last.
func (s state) weights() []float64 { return s.values[:s.k+1] }

func (s state) component(c int) []float64 { return s.values[s.k+1+c*s.stride:][:s.stride] }

func (s state) location(c int) []float64 { return s.component(c)[:s.locations] }

func (s state) factor(c int) factor { return s.component(c)[s.locations:] }

// selected returns a state of the listed components, which may repeat, with their weights unchanged.
func (s state) selected(components []int) state {
	out := s.newState(len(components))
	for to, from := range components {
		out.weights()[to] = s.weights()[from]
		copy(out.component(to), s.component(from))
	}
	out.weights()[out.k] = s.weights()[s.k]
	return out
}

// withBackground returns s with that background weight, and the other weights scaled to the rest.
func (s state) withBackground(weight float64) state {
	s = s.clone()
	total := sum(s.weights()[:s.k])
	for c := range s.k {
		s.weights()[c] *= (1 - weight) / total
	}
	s.weights()[s.k] = weight
	return s
}

// sum adds in order. The bits of floats.Sum depend on where the slice lies in memory.
func sum(values []float64) float64 {
	total := 0.0
	for _, v := range values {
		total += v
	}
	return total
}

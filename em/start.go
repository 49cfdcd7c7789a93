package em

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// usualBackground is the background's weight in a start.
const usualBackground = 0.05

// Start returns the mixture that has the given components, in that order. Each needs a Mean, or a
// Curve of at most the problem's degree. Its width comes from SD or Sigma, else from Covariance,
// else from the data; its correlations from Cholesky, else from Covariance. The covariance type is
// then imposed.
//
// The weights are normalised, and equal if all are zero. A background takes what they leave of 1,
// or 5% if they leave nothing.
func (p *Problem) Start(components []Component) (Mixture, error) {
	if err := p.checkK(len(components)); err != nil {
		return Mixture{}, err
	}
	s := p.family.layout().newState(len(components))
	weighted := slices.ContainsFunc(components, func(c Component) bool { return c.Weight != 0 })
	for c, component := range components {
		if !weighted {
			component.Weight = 1
		}
		if !(component.Weight > 0 && inRange(component.Weight)) {
			return Mixture{}, errorf(BadStart, "the weights of the start must be positive")
		}
		s.weights()[c] = component.Weight
		if err := p.family.complete(s.location(c), s.factor(c), component, p.spread); err != nil {
			return Mixture{}, err
		}
	}
	rest := 1 - sum(s.weights())
	if p.box == nil || rest < leastWeight/2 || rest >= 1 {
		rest = p.startingBackground()
	}
	s = s.withBackground(rest)
	for c := range s.k {
		s.weights()[c] = max(s.weights()[c], leastWeight)
	}
	p.constrain(s)
	return p.export(s), nil
}

// RandomStart returns k equal components as wide as the data, on rows drawn by the seed.
func (p *Problem) RandomStart(k int, seed uint64) (Mixture, error) {
	if err := p.checkK(k); err != nil {
		return Mixture{}, err
	}
	random := rand.New(rand.NewPCG(seed, uint64(k)))
	const poolSize = 4096
	return p.export(p.scattered(k, 1, p.newLottery(spacedRows(p.table.rows(), poolSize, random), nil), random)), nil
}

func (p *Problem) checkK(k int) error {
	if k < 1 || k > MaxComponents {
		return errorf(BadStart, "the number of components must be from 1 to %d, not %d", MaxComponents, k)
	}
	return nil
}

func (p *Problem) startingBackground() float64 {
	if p.box == nil {
		return 0
	}
	return usualBackground
}

// constrain imposes the covariance type and the floors. A state that obeys them keeps its bits.
func (p *Problem) constrain(s state) {
	tied := true
	for c := range s.k {
		f := s.factor(c)
		if !p.covariance.correlated() {
			decorrelate(f, s.d, p.covariance == Spherical)
		}
		for i := range s.d {
			f.widen(i, p.floors[i])
		}
		tied = tied && slices.Equal(f, s.factor(0))
	}
	if p.covariance == Tied && !tied {
		mean, total := make(factor, triangle(s.d)), sum(s.weights()[:s.k])
		for c := range s.k {
			floats.AddScaled(mean, s.weights()[c]/total, s.factor(c))
		}
		for c := range s.k {
			copy(s.factor(c), mean)
		}
	}
}

func decorrelate(f factor, d int, equal bool) {
	sds := make([]float64, d)
	for i := range d {
		sds[i] = floats.Norm(f.row(i), 2)
	}
	if equal && !isConstant(sds) {
		sds = slices.Repeat([]float64{floats.Norm(sds, 2) / math.Sqrt(float64(d))}, d)
	}
	clear(f)
	for i, sd := range sds {
		f.row(i)[i] = sd
	}
}

// A lottery draws rows by weight.
type lottery struct {
	rows       []int
	cumulative []float64
}

// newLottery weighs each of the rows by its count, times its favour if that is not nil.
func (p *Problem) newLottery(rows []int, favour []float64) lottery {
	weights := make([]float64, len(rows))
	for i, row := range rows {
		weights[i] = p.table.counts.at(row)
		if favour != nil {
			weights[i] *= favour[i]
		}
	}
	return lottery{rows: rows, cumulative: floats.CumSum(weights, weights)}
}

// at returns the row that lies at that share of the total weight.
func (l lottery) at(share float64) int {
	last := len(l.rows) - 1
	return l.rows[min(sort.SearchFloat64s(l.cumulative, share*l.cumulative[last]), last)]
}

func (l lottery) draw(n int, random *rand.Rand) []int {
	drawn := make([]int, n)
	for i := range drawn {
		drawn[i] = l.at(random.Float64())
	}
	return drawn
}

// even returns k equal components at the data's centre, with that share of its width.
func (p *Problem) even(k int, width float64) state {
	s := p.family.layout().newState(k)
	for c := range k {
		s.weights()[c] = 1
		copy(s.location(c), p.center)
		for i := range s.d {
			s.factor(c).row(i)[i] = width * floats.Norm(p.spread.row(i), 2)
		}
	}
	p.constrain(s)
	return s.withBackground(p.startingBackground())
}

// scattered puts each component through rows of its own. Twins would never part, so it draws again.
func (p *Problem) scattered(k int, width float64, rows lottery, random *rand.Rand) state {
	const attempts = 20
	s := p.even(k, width)
	for c := range k {
		for range attempts {
			p.family.through(s.location(c), p.table, rows.draw(p.family.anchors(), random))
			if len(indices(c, func(other int) bool { return slices.Equal(s.location(other), s.location(c)) })) == 0 {
				break
			}
		}
	}
	return s
}

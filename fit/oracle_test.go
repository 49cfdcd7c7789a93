package fit_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/likely/likely/fit"
)

// oracleBits is enough for normal equations in raw powers, however badly conditioned the tests make them.
const oracleBits = 3000

func exactly(v float64) *big.Float { return new(big.Float).SetPrec(oracleBits).SetFloat64(v) }

func product(a, b *big.Float) *big.Float { return exactly(0).Mul(a, b) }

func rounded(v *big.Float) float64 {
	f, _ := v.Float64()
	return f
}

type truth struct {
	coefficients, standardErrors []float64
	residualSD                   float64
	exact                        []*big.Float
}

func (o truth) at(x float64) float64 {
	sum := exactly(0)
	for k := len(o.exact) - 1; k >= 0; k-- {
		sum.Mul(sum, exactly(x)).Add(sum, o.exact[k])
	}
	return rounded(sum)
}

// oracle solves the normal equations in math/big by Gauss-Jordan elimination on [XᵀWX | I | XᵀWy].
func oracle(data fit.Data, degree int) truth {
	terms := degree + 1
	moments, right, rss := zeros(2*terms), zeros(terms), exactly(0)
	for i, x := range data.X {
		power, y := exactly(1), big.NewFloat(data.Y[i])
		if data.Weights != nil {
			power = exactly(data.Weights[i])
		} else if data.SD != nil {
			power.Quo(power, product(exactly(data.SD[i]), exactly(data.SD[i])))
		}
		rss.Add(rss, product(product(power, y), y))
		for k, moment := range moments {
			moment.Add(moment, power)
			if k < terms {
				right[k].Add(right[k], product(power, y))
			}
			power.Mul(power, big.NewFloat(x))
		}
	}
	rows := make([][]*big.Float, terms)
	for i := range rows {
		rows[i] = zeros(2*terms + 1)
		for j := range terms {
			rows[i][j].Set(moments[i+j])
		}
		rows[i][terms+i].SetInt64(1)
		rows[i][2*terms].Set(right[i])
	}
	eliminate(rows)
	var o truth
	for k, row := range rows {
		o.exact, o.coefficients = append(o.exact, row[2*terms]), append(o.coefficients, rounded(row[2*terms]))
		rss.Sub(rss, product(row[2*terms], right[k]))
	}
	variance := rss.Quo(rss.Abs(rss), exactly(float64(max(1, len(data.X)-terms))))
	o.residualSD = rounded(exactly(0).Sqrt(variance))
	if data.SD != nil {
		variance = exactly(1)
	}
	for k, row := range rows {
		o.standardErrors = append(o.standardErrors, rounded(exactly(0).Sqrt(product(variance, row[terms+k]))))
	}
	return o
}

func zeros(n int) []*big.Float {
	out := make([]*big.Float, n)
	for i := range out {
		out[i] = exactly(0)
	}
	return out
}

func eliminate(rows [][]*big.Float) {
	for k, pivot := range rows {
		inverse := exactly(0).Quo(exactly(1), pivot[k])
		for _, v := range pivot {
			v.Mul(v, inverse)
		}
		for i, row := range rows {
			if i == k {
				continue
			}
			factor := exactly(0).Set(row[k])
			for j, v := range row {
				v.Sub(v, product(factor, pivot[j]))
			}
		}
	}
}

type design struct {
	name    string
	n       int
	x       func(i int) float64
	degrees []int
}

func awkwardDesigns() []design {
	random := seeded(1)
	return []design{
		{"even", 60, grid(0, 1.0/59), []int{0, 1, 9, 20, 30}},
		{"log-spaced", 61, func(i int) float64 { return math.Pow(10, float64(i)/10-3) }, []int{3, 8, 15, 30}},
		{"twelve decades", 49, func(i int) float64 { return math.Pow(10, float64(i)/4-6) }, []int{2, 6, 12}},
		{"clustered", 90, func(i int) float64 { return float64(i%3*50) + 1e-4*random.Float64() }, []int{2, 5, 11}},
		{"repeated", 120, func(i int) float64 { return float64(i/10) / 10 }, []int{4, 11}},
		{"years", 75, grid(1950, 1), []int{3, 10, 25}},
		{"timestamps", 61, grid(1.7e9, 60), []int{1, 3, 9, 20}},
		{"nanoseconds", 50, grid(1.7e18, 1e6), []int{1, 5}},
		{"one far x", 40, func(i int) float64 { return float64(i) + 1e9*float64(i/39) }, []int{1, 4, 10}},
		{"normal", 5000, func(int) float64 { return random.NormFloat64() }, []int{20}},
		{"heavy tails", 5000, func(int) float64 { return math.Exp(3 * random.NormFloat64()) }, []int{12}},
		{"rare x between common ones", 40000, func(i int) float64 {
			if i%5000 == 777 {
				return float64(i) / 40000
			}
			return float64(i%2) + 1e-9*float64(i%7)
		}, []int{6}},
	}
}

func (d design) data() fit.Data {
	random := seeded(2)
	return tabulate(d.n, d.x, func(x float64) float64 { return 5 + math.Sin(math.Log1p(math.Abs(x))) + 0.1*random.NormFloat64() })
}

func checkOracle(t *testing.T, data fit.Data, degree int) {
	t.Helper()
	p, want := fitted(t, data, degree), oracle(data, degree)
	t.Logf("degree %d: %.1f digits, %.1f in standard errors", degree,
		digits(p.Coefficients, want.coefficients), digits(p.StandardErrors, want.standardErrors))
	agree(t, "coefficients", p.Coefficients, want.coefficients, 13)
	agree(t, "standard errors", p.StandardErrors, want.standardErrors, 10)
	agree(t, "residual sd", list(p.ResidualSD), list(want.residualSD), 12)
	some := data.X[:min(len(data.X), 50)]
	agree(t, "fitted values", mapped(some, p.At), mapped(some, want.at), 13)
}

func TestAwkwardXMatchesBigFloat(t *testing.T) {
	for _, d := range awkwardDesigns() {
		t.Run(d.name, func(t *testing.T) {
			data := d.data()
			for _, degree := range d.degrees {
				checkOracle(t, data, degree)
			}
		})
	}
}

func TestWeightsMatchBigFloat(t *testing.T) {
	random := seeded(3)
	for _, decades := range []float64{1, 12, 24} {
		data := noisy(random, 50, sine)
		spread := mapped(data.X, func(float64) float64 { return math.Pow(10, decades*(random.Float64()-0.5)) })
		data.Weights = spread
		checkOracle(t, data, 6)
		data.Weights, data.SD = nil, mapped(spread, math.Sqrt)
		checkOracle(t, data, 6)
	}
}

func TestExtremeMagnitudesMatchBigFloat(t *testing.T) {
	base := noisy(seeded(4), 30, sine)
	for _, c := range []struct {
		x, y   float64
		degree int
	}{{1, 1e300, 5}, {1, 1e-300, 5}, {1e300, 1e300, 1}, {1e-300, 1e-300, 1}, {1e300, 1, 1}, {1e-300, 1, 1}, {1e150, 1e300, 3}} {
		data := fit.Data{
			X: mapped(base.X, func(x float64) float64 { return (x + 1) * c.x }),
			Y: mapped(base.Y, func(y float64) float64 { return y * c.y }),
		}
		checkOracle(t, data, c.degree)
	}
}

// Noise far below y, or far above its spread's last digit, is still noise.
func TestFaintNoiseMatchesBigFloat(t *testing.T) {
	random := seeded(5)
	checkOracle(t, tabulate(50, grid(0, 0.02), func(x float64) float64 { return cubic(x) + 1e-12*random.NormFloat64() }), 4)
	checkOracle(t, tabulate(50, grid(0, 1), func(x float64) float64 { return 1e15 + x + 3*random.NormFloat64() }), 2)
	checkOracle(t, tabulate(50, grid(1.7e15, 1), func(x float64) float64 { return x - 1.7e15 + 1e-3*random.NormFloat64() }), 2)
	checkOracle(t, tabulate(41, func(i int) float64 { return math.Pow(10, float64(i)/10) },
		func(x float64) float64 { return 1 + x + x*x + x*x*x + random.NormFloat64() }), 3)
}

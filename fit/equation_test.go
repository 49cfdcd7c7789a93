package fit_test

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/expr-lang/expr"
	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/fit"
)

// evaluate reads Go with the Go type checker, which divides integers as Go does, and the rest with expr.
func evaluate(t *testing.T, syntax fit.Syntax, equation string, x float64) float64 {
	if syntax == fit.Go {
		scope := types.NewPackage("p", "p")
		scope.Scope().Insert(types.NewConst(token.NoPos, scope, "x", types.Typ[types.Float64], constant.MakeFloat64(x)))
		result := must(types.Eval(token.NewFileSet(), scope, token.NoPos, equation))
		if result.Type.(*types.Basic).Info()&types.IsFloat == 0 {
			t.Errorf("%s is not a float in Go", equation)
		}
		value, _ := constant.Float64Val(result.Value)
		return value
	}
	if syntax == fit.Python && strings.Contains(equation, "^") {
		t.Errorf("^ is not a power in Python: %s", equation)
	}
	if syntax == fit.Spreadsheet {
		if !strings.HasPrefix(equation, "=") || strings.HasPrefix(equation, "=-x") || strings.HasPrefix(equation, "=-(") {
			t.Errorf("a spreadsheet would misread %s", equation)
		}
		equation = equation[1:]
	}
	return must(expr.Eval("float("+equation+")", map[string]float64{"x": x})).(float64)
}

func cube(x float64) float64 { return x * x * x }

func checkEquations(t *testing.T, data fit.Data, degree int) {
	t.Helper()
	p, tolerance := fitted(t, data, degree), 1e-6*(floats.Max(data.Y)-floats.Min(data.Y))
	for _, syntax := range []fit.Syntax{fit.Plain, fit.Spreadsheet, fit.Python, fit.Go} {
		equation := p.Equation(syntax, "x")
		for i := 0; i < len(data.X); i += 1 + len(data.X)/12 {
			near(t, equation, evaluate(t, syntax, equation, data.X[i]), p.At(data.X[i]), tolerance)
		}
	}
}

func TestEquationsReproduceTheCurve(t *testing.T) {
	checkEquations(t, tabulate(21, grid(2000, 1), func(x float64) float64 { return 100 + 0.05*cube(x-2010) + math.Sin(x) }), 3)
	checkEquations(t, tabulate(9, grid(-2020, 1), func(x float64) float64 { return -math.Pow(x+2016, 6) }), 6)
	checkEquations(t, tabulate(9, grid(0, 1), func(x float64) float64 { return 1e12 + x/3 }), 1)
	checkEquations(t, tabulate(5, grid(0, 1), func(float64) float64 { return 3 }), 2)
	checkEquations(t, tabulate(9, grid(1e300, 1e300), func(x float64) float64 { return math.Sin(x / 1e300) }), 4)
	checkEquations(t, tabulate(9, grid(1e-300, 1e-300), func(x float64) float64 { return math.Sin(x * 1e300) }), 4)
	checkEquations(t, sineDemo(), 9)
	for _, d := range awkwardDesigns() {
		t.Run(d.name, func(t *testing.T) {
			data := d.data()
			for _, degree := range d.degrees {
				checkEquations(t, data, degree)
			}
		})
	}
}

func TestEquationsAreNoLongerThanNeeded(t *testing.T) {
	for _, c := range []struct {
		data   fit.Data
		degree int
		want   string
	}{
		{tabulate(11, grid(0, 1), func(x float64) float64 { return 1 + 2*x }), 1, "1 + 2*x"},
		{tabulate(7, grid(-3, 1), func(x float64) float64 { return x * x }), 2, "x^2"},
		{tabulate(21, grid(0, 5), func(x float64) float64 { return 1 + x - 0.01*x*x }), 4, "1 + x - 0.01*x^2"},
		{tabulate(4, grid(0, 1), func(float64) float64 { return 0 }), 1, "0"},
		{tabulate(61, grid(1.7e9, 60), func(x float64) float64 { return 2 + cube((x-1700001800)/1800) }), 3,
			"2 + ((x - 1700001800)/1800)^3"},
	} {
		if got := fitted(t, c.data, c.degree).Equation(fit.Plain, "x"); got != c.want {
			t.Errorf("got %s, want %s", strconv.Quote(got), c.want)
		}
	}
}

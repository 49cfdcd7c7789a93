package fit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/likely/likely/fit"
)

// Ten points of sin 2πx with noise of sd 0.2.
var wave = fit.Data{
	X: []float64{0, 1. / 9, 2. / 9, 3. / 9, 4. / 9, 5. / 9, 6. / 9, 7. / 9, 8. / 9, 1},
	Y: []float64{0.3528, 0.7228, 1.1806, 1.3142, 0.7155, -0.5375, -0.6760, -1.0151, -0.6634, 0.0821},
}

func wavePath() *fit.Path {
	path, err := fit.NewPath(context.Background(), wave, fit.MaxDegree)
	if err != nil {
		log.Fatal(err)
	}
	return path
}

func ExampleFit() {
	p, err := fit.Fit(context.Background(), wave, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("coefficients %.2f ± %.2f\n", p.Coefficients, p.StandardErrors)
	at := p.Predict(0.25, 0.9)
	fmt.Printf("y(0.25) = %.2f, a new point in %.2f\n", at.Mean, at.Prediction)
	// Output:
	// coefficients [0.18 11.39 -34.35 22.89] ± [0.25 2.28 5.48 3.60]
	// y(0.25) = 1.24, a new point in [0.62 1.85]
}

func ExampleNewPath() {
	path, err := fit.NewPath(context.Background(), wave, fit.MaxDegree)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("best of degrees 0 to", path.MaxDegree(), "is", path.Best())
	_, err = path.Fit(12)
	fmt.Println(err)
	// Output:
	// best of degrees 0 to 9 is 3
	// degree 12 needs 13 distinct x values, but there are only 10: use degree 9 or less
}

func ExamplePath_Ridge() {
	path := wavePath()
	for _, lambda := range []float64{0, 1e-3, 1} {
		p, err := path.Ridge(9, lambda)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("λ = %g: y(0.05) = %.2f\n", lambda, p.At(0.05))
	}
	// Output:
	// λ = 0: y(0.05) = -0.65
	// λ = 0.001: y(0.05) = 0.33
	// λ = 1: y(0.05) = 0.70
}

func ExamplePath_Bayes() {
	path := wavePath()
	p, err := path.Bayes(path.BestBayes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("degree %d, α = %.2f, β = %.1f, log evidence %.2f\n", p.Degree, p.Alpha, p.Beta, p.LogEvidence)
	// Output:
	// degree 3, α = 0.20, β = 13.1, log evidence -9.00
}

func ExamplePath_Diagnose() {
	ctx := context.Background()
	path, err := fit.NewPath(ctx, fit.Data{
		X: []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9},
		Y: []float64{0.1, 0.9, 2.1, 3.0, 40, 4.9, 6.1, 7.0, 7.9, 9.1},
	}, 1)
	if err != nil {
		log.Fatal(err)
	}
	p, err := path.Fit(1)
	if err != nil {
		log.Fatal(err)
	}
	d, err := path.Diagnose(ctx, p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("outlier at index", d.Outlier)
	// Output: outlier at index 4
}

func ExamplePredictor_Solve() {
	p, err := fit.Fit(context.Background(), wave, 3)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range p.Solve(0.5, 0.9) {
		fmt.Printf("x = %.2f in %.2f\n", s.X, s.Interval)
	}
	// Output:
	// x = 0.03 in [-0.04 0.12]
	// x = 0.44 in [0.30 0.54]
}

func ExamplePolynomial_Equation() {
	p, err := fit.Fit(context.Background(), fit.Data{X: []float64{0, 1, 2, 3}, Y: []float64{0, -1, -4, -9}}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Equation(fit.Spreadsheet, "A2"))
	fmt.Println(p.Equation(fit.Go, "x"))
	// Output:
	// =-1*A2^2
	// x*x*(-1.0)
}

func ExampleSums() {
	x, y := []float64{0, 1, 2, 3}, []float64{1, 3, 50, 7}
	basis, err := fit.NewBasis(x, 1)
	if err != nil {
		log.Fatal(err)
	}
	sums := basis.NewSums()
	sums.Add(x, y, []float64{1, 0.5, 0, 1})
	line, _, weight, err := sums.Solve()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f from weight %.1f\n", line.Powers(), weight)
	// Output: [1.00 2.00] from weight 2.5
}

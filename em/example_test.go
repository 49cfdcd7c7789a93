package em_test

import (
	"context"
	"fmt"
	"log"

	"github.com/likely/likely/em"
)

var heights = []float64{
	158.2, 161.9, 160.4, 163.1, 159.7, 162.6, 157.5, 164.3, 160.9, 161.2,
	181.4, 178.8, 183.5, 180.1, 179.3, 184.6, 182.2, 177.6, 180.7, 181.9,
}

func ExampleFit() {
	ctx := context.Background()
	data := em.Data{Columns: [][]float64{append([]float64{1790}, heights...)}}
	result, err := em.Fit(ctx, data, em.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Components {
		fmt.Printf("%.0f%% around %.1f ± %.1f\n", 100*c.Weight, c.Mean[0], c.SD[0])
	}
	_, odd, err := result.Anomalies(ctx, data, 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("odd rows:", odd)
	// Output:
	// 48% around 161.0 ± 2.0
	// 48% around 181.0 ± 2.0
	// odd rows: [0]
}

func ExampleFit_curves() {
	data := em.Data{
		Columns: [][]float64{{0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5}},
		Y:       []float64{1.1, 2.9, 5.1, 6.9, 9.0, 11.1, 8.1, 6.9, 5.9, 5.1, 4.1, 2.9},
	}
	result, err := em.Fit(context.Background(), data, em.Options{K: 2, Degree: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Components {
		fmt.Printf("%.1f\n", c.Curve.Powers())
	}
	// Output:
	// [1.0 2.0]
	// [8.0 -1.0]
}

func ExampleProblem_Step() {
	ctx := context.Background()
	problem, err := em.NewProblem(em.Data{Columns: [][]float64{heights}}, em.Options{})
	if err != nil {
		log.Fatal(err)
	}
	start, err := problem.Start([]em.Component{{Mean: []float64{150}}, {Mean: []float64{170}}})
	if err != nil {
		log.Fatal(err)
	}
	it, err := problem.Evaluate(ctx, start)
	for history := []em.Iterate{it}; err == nil && !problem.Settled(history); history = append(history, it) {
		it, err = problem.Step(ctx, it)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("means %.1f and %.1f\n", it.Components[0].Mean[0], it.Components[1].Mean[0])
	// Output: means 161.0 and 181.0
}

func ExampleMixture_Score() {
	ctx := context.Background()
	result, err := em.Fit(ctx, em.Data{Columns: [][]float64{heights}}, em.Options{})
	if err != nil {
		log.Fatal(err)
	}
	scores, err := result.Score(ctx, em.Data{Columns: [][]float64{{160, 183, 210}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scores.Owner, scores.Anomaly)
	// Output: [0 1 1] [false false true]
}

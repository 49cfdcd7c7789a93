//go:build unix

package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/likely/likely/em"
	"github.com/likely/likely/fit"
)

// iterations is the same in each peer's script.
const iterations = 6

// work is the Go libraries as a contender: TASK FILE COLUMNS NUMBER.
func work(arguments []string) {
	// A child's peak memory starts at its parent's, so a fresh parent measures it: peak PROGRAM ….
	if arguments[0] == "peak" {
		l := launch(arguments[1:])
		fmt.Println(l.seconds, l.peakBytes)
		return
	}
	content := must(os.ReadFile(arguments[1]))
	values := make([]float64, len(content)/8)
	must(binary.Decode(content, binary.LittleEndian, values))
	columns, n := slices.Collect(slices.Chunk(values, len(values)/must(strconv.Atoi(arguments[2])))), must(strconv.Atoi(arguments[3]))
	if arguments[0] == "polyfit" {
		fmt.Println(bestOf(func() float64 { return everyDegree(columns, n) }))
		return
	}
	problem, start := must(em.NewProblem(em.Data{Columns: columns}, em.Options{})), make([]em.Component, n)
	for k := range start {
		for _, column := range columns {
			start[k].Mean, start[k].SD = append(start[k].Mean, column[k]), append(start[k].SD, 1)
		}
	}
	first := must(problem.Evaluate(context.Background(), must(problem.Start(start))))
	seconds, answer := bestOf(func() float64 {
		it := first
		for range iterations {
			it = must(problem.Step(context.Background(), it))
		}
		return it.LogLikelihood
	})
	fmt.Println(seconds/iterations, answer)
}

func everyDegree(columns [][]float64, top int) (sigma float64) {
	path := must(fit.NewPath(context.Background(), fit.Data{X: columns[0], Y: columns[1]}, top))
	for degree := range top + 1 {
		sigma = must(path.Fit(degree)).Sigma
	}
	return sigma
}

func bestOf(task func() float64) (seconds, answer float64) {
	seconds = math.Inf(1)
	for range 3 {
		began := time.Now()
		answer = task()
		seconds = min(seconds, time.Since(began).Seconds())
	}
	return seconds, answer
}

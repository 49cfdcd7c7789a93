//go:build unix

package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/likely/likely/internal/text"
)

// draw fills columns a row at a time.
func draw(rows, columns int, row func(random *rand.Rand, values []float64)) [][]float64 {
	random, values := rand.New(rand.NewPCG(uint64(rows), uint64(columns))), make([]float64, columns)
	data := slices.Collect(slices.Chunk(make([]float64, rows*columns), rows))
	for i := range rows {
		row(random, values)
		for c, v := range values {
			data[c][i] = v
		}
	}
	return data
}

// clusters are k overlapping normals of different widths.
func clusters(rows, columns, k int) [][]float64 {
	return draw(rows, columns, func(random *rand.Rand, values []float64) {
		cluster := random.IntN(k)
		for c := range values {
			values[c] = 3.5*float64((cluster+c*cluster/2)%k) + (0.7+0.2*float64(cluster%3))*random.NormFloat64()
		}
	})
}

// overlapping is .5 N(0, 1) + .3 N(2, .7²) + .2 N(4.5, 1.5²), on which EM is slow.
func overlapping(rows int) [][]float64 {
	return draw(rows, 1, func(random *rand.Rand, values []float64) {
		switch u, z := random.Float64(), random.NormFloat64(); {
		case u < 0.5:
			values[0] = z
		case u < 0.8:
			values[0] = 2 + 0.7*z
		default:
			values[0] = 4.5 + 1.5*z
		}
	})
}

func wave(rows int) [][]float64 {
	return draw(rows, 2, func(random *rand.Rand, values []float64) {
		values[0] = 2*random.Float64() - 1
		values[1] = math.Sin(4*values[0]) + 0.2*random.NormFloat64()
	})
}

func (t *track) write(name string, content func(*bufio.Writer)) string {
	path := filepath.Join(t.folder, name)
	file := must(os.Create(path))
	buffer := bufio.NewWriter(file)
	content(buffer)
	check(buffer.Flush())
	check(file.Sync())
	check(file.Close())
	return path
}

// raw writes float64s column by column, and returns the path and the number of columns.
func (t *track) raw(data [][]float64) []string {
	return []string{t.write("data.f64", func(w *bufio.Writer) {
		check(binary.Write(w, binary.LittleEndian, slices.Concat(data...)))
	}), fmt.Sprint(len(data))}
}

const csvName = "data.csv"

// csv writes every digit.
func (t *track) csv(data [][]float64) string {
	return t.write(csvName, func(w *bufio.Writer) {
		fmt.Fprintln(w, "x,y"[:2*len(data)-1])
		for i := range data[0] {
			fmt.Fprintln(w, text.List(data, ",", func(column []float64) string { return text.Exact(column[i]) }))
		}
	})
}

package em

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// tallyColumn returns the distinct values in order, with their counts.
func tallyColumn(column, counts []float64) Data {
	values := slices.Clone(column)
	if counts == nil {
		slices.Sort(values)
		if !hasNeighbourTies(values) {
			return Data{Columns: [][]float64{values}}
		}
		counts = slices.Repeat([]float64{1}, len(values))
	} else {
		counts = slices.Clone(counts)
		stat.SortWeighted(values, counts)
	}
	last := 0
	for i := 1; i < len(values); i++ {
		if values[i] == values[last] {
			counts[last] += counts[i]
			continue
		}
		last++
		values[last], counts[last] = values[i], counts[i]
	}
	return Data{Columns: [][]float64{slices.Clone(values[:last+1])}, Counts: slices.Clone(counts[:last+1])}
}

func hasNeighbourTies(sorted []float64) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return true
		}
	}
	return false
}

// tallyRows merges equal rows, in order of first appearance. Past limit distinct rows it gives up, and
// returns the data as it is.
func tallyRows(data Data, limit int) Data {
	var (
		firsts     []int
		counts     []float64
		row, first []float64
	)
	places := map[uint64]int{}
	for i := range data.rows() {
		row = data.row(i, row)
		var key uint64
		for _, v := range row {
			key = (key>>32 ^ key ^ math.Float64bits(v)) * 0x9e3779b97f4a7c15
			key ^= key >> 29
		}
		if place, seen := places[key]; seen {
			if first = data.row(firsts[place], first); slices.Equal(first, row) {
				counts[place] += data.count(i)
				continue
			}
		}
		if len(firsts) == limit {
			return data
		}
		places[key] = len(firsts)
		firsts, counts = append(firsts, i), append(counts, data.count(i))
	}
	tally := data.pick(firsts)
	tally.Counts = counts
	return tally
}

package em

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// tallyColumn returns the distinct values in order, with their counts.
func tallyColumn(column, counts []float64) Data {
	var values []float64
	if counts == nil {
		values = sorted(column)
		if !hasNeighbourTies(values) {
			return Data{Columns: [][]float64{values}}
		}
		counts = slices.Repeat([]float64{1}, len(values))
	} else {
		values, counts = slices.Clone(column), slices.Clone(counts)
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

func hasNeighbourTies(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if values[i] == values[i-1] {
			return true
		}
	}
	return false
}

// sorted returns the values in order. Sorting a long column is most of its fit, so a radix sort of
// the leading 33 bits goes first, and leaves slices.Sort only the short runs that share them.
func sorted(values []float64) []float64 {
	const digit, ignored = 11, 31
	key := func(v float64) uint64 {
		bits := math.Float64bits(v)
		return (bits ^ (uint64(int64(bits)>>63) | 1<<63)) >> ignored
	}
	from, to := slices.Clone(values), make([]float64, len(values))
	for shift := 0; shift < 64-ignored; shift += digit {
		var places [1<<digit + 1]int
		for _, v := range from {
			places[key(v)>>shift%(1<<digit)+1]++
		}
		for i := range 1 << digit {
			places[i+1] += places[i]
		}
		for _, v := range from {
			place := &places[key(v)>>shift%(1<<digit)]
			to[*place] = v
			*place++
		}
		from, to = to, from
	}
	for start, end := 0, 1; start < len(from); start, end = end, end+1 {
		for end < len(from) && key(from[end]) == key(from[start]) {
			end++
		}
		if end-start > 1 {
			slices.Sort(from[start:end])
		}
	}
	return from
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

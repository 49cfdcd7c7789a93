package em

// A family is a kind of component. The driver knows components only through it.
type family interface {
	layout() layout
	// newEstimator returns an estimator for k components over data cut into that many chunks.
	newEstimator(k, chunks int) estimator
	// through sets a location to the one that fits the given rows best, if they determine one.
	through(location []float64, t *table, rows []int)
	// anchors is how many rows it takes to determine a location.
	anchors() int
	// export describes a component, without its weight, and load reads one back.
	export(location []float64, f factor) Component
	load(location []float64, f factor, c Component)
	// complete checks a component of an explicit start, and fills in what it leaves out.
	complete(location []float64, f factor, c Component, spread factor) error
}

// An estimator does the E and M steps of a family, a block at a time. Blocks of different chunks
// may be in work at once.
type estimator interface {
	// prepare takes the parameters of a pass, and clears the sums.
	prepare(s state)
	// logDensity sets dst to offset plus component c's log-density, and returns the value at its peak.
	logDensity(dst []float64, c int, offset float64, b *block) (peak float64)
	// accumulate adds the block, which logDensity has seen, to the chunk's sums, and returns Σr.
	accumulate(chunk, c int, r []float64, b *block) float64
	// refit merges the chunks in order, and writes into next every component that has a count.
	refit(next state, counts []float64)
}

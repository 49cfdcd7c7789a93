package em

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/likely/likely/internal/kernel"
	"github.com/likely/likely/internal/parallel"
)

// A model is the form of a mixture: all but its parameters.
type model struct {
	columns
	family family
	box    []Range // by column of the data; nil without a background
}

// backgroundDensity is the log-density of the flat background, on the fitted scale.
func (m model) backgroundDensity() float64 {
	density := 0.0
	for _, j := range m.kept {
		density -= math.Log(m.box[j].High - m.box[j].Low)
	}
	return density
}

// A driver makes passes over a table for mixtures of k components, reusing its memory. The rows are
// cut into chunks by their number alone, and the chunks' sums are added in order, so the number of
// cores cannot change a bit. A driver serves one goroutine.
type driver struct {
	table     *table
	k         int
	estimator estimator
	backdrop  series // the background's log-density
	overhang  series // to take from it, or nil

	chunks     int
	blocks     []*block  // by worker
	logWeights []float64 // of the components, and of the background if it has weight
	totals     []float64 // by chunk: each of those one's Σr, then the log-likelihood
}

func (m model) newDriver(t *table, k int) *driver {
	const mostChunks, workPerChunk = 64, 1 << 15
	blocks := (t.rows() + kernel.Block - 1) / kernel.Block
	chunks := max(1, min(t.rows()*k*len(m.kept)/workPerChunk, blocks, mostChunks))
	d := &driver{
		table: t, k: k, estimator: m.family.newEstimator(k, chunks),
		chunks: chunks, totals: make([]float64, chunks*(k+2)),
	}
	if m.box != nil {
		d.backdrop, d.overhang = constantSeries(m.backgroundDensity()), t.overhang
	}
	for range parallel.Workers(chunks) {
		d.blocks = append(d.blocks, newBlock(k, len(m.kept), m.rounded()))
	}
	return d
}

// against replaces the flat background with any log-density, given by row.
func (d *driver) against(backdrop series) { d.backdrop, d.overhang = backdrop, nil }

// pass calls visit for every block, in order within each chunk.
func (d *driver) pass(ctx context.Context, s state, visit func(chunk int, b *block)) error {
	d.estimator.prepare(s)
	d.logWeights = d.logWeights[:0]
	for c, weight := range s.weights() {
		if c < d.k || weight > 0 {
			d.logWeights = append(d.logWeights, math.Log(weight))
		}
	}
	rows := d.table.rows()
	blocks := (rows + kernel.Block - 1) / kernel.Block
	work := func(worker, chunk int) {
		b := d.blocks[worker]
		b.table = d.table
		for i := chunk * blocks / d.chunks; i < (chunk+1)*blocks/d.chunks && ctx.Err() == nil; i++ {
			b.from, b.to = i*kernel.Block, min((i+1)*kernel.Block, rows)
			visit(chunk, b)
		}
	}
	if d.chunks == 1 || len(d.blocks) < parallel.Workers(d.chunks) {
		for chunk := range d.chunks {
			work(0, chunk)
		}
		return ctx.Err()
	}
	return parallel.For(ctx, d.chunks, work)
}

// expect is the E-step of a block: it leaves weights·responsibility in p, and sets logSum.
// If distance is not nil, it is set to half the squared distance to the nearest component.
func (d *driver) expect(b *block, weights, distance []float64) {
	for c, logWeight := range d.logWeights[:d.k] {
		density := b.column(b.p, c)
		peak := d.estimator.logDensity(density, c, logWeight, b)
		for i := range distance {
			if drop := peak - density[i]; c == 0 || drop < distance[i] {
				distance[i] = drop
			}
		}
	}
	if len(d.logWeights) > d.k {
		kernel.Standardize(b.column(b.p, d.k), d.backdrop.window(b.from, b.to), -d.logWeights[d.k], 1)
		if d.overhang != nil {
			floats.Sub(b.column(b.p, d.k), d.overhang[b.from:b.to])
		}
	}
	kernel.Softmax(b.column(b.logSum, 0), b.p, len(d.logWeights), weights, b.spare)
}

// leastWeight keeps an emptied component, or an unused background, able to come back.
const leastWeight = 1e-12

// iterate is one iteration of EM in one pass. It writes the new parameters into next, and returns
// the log-likelihood of now, on the fitted scale.
func (d *driver) iterate(ctx context.Context, now, next state) (float64, error) {
	k := d.k
	clear(d.totals)
	err := d.pass(ctx, now, func(chunk int, b *block) {
		counts, totals := b.counts.window(b.from, b.to), d.totals[chunk*(k+2):]
		d.expect(b, counts, nil)
		for c := range k {
			totals[c] += d.estimator.accumulate(chunk, c, b.column(b.p, c), b)
		}
		if len(d.logWeights) > k {
			background, _, _ := kernel.Moments(b.column(b.p, k), counts)
			totals[k] += background
		}
		_, logLikelihood, _ := kernel.Moments(counts, b.logSum)
		totals[k+1] += logLikelihood
	})
	if err != nil {
		return 0, err
	}
	totals := d.totals[:k+2]
	for i, v := range d.totals[k+2:] {
		totals[i%(k+2)] += v
	}
	copy(next.values, now.values)
	d.estimator.refit(next, totals[:k])
	n := sum(totals[:k+1])
	for c := range d.logWeights {
		next.weights()[c] = max(totals[c]/n, leastWeight)
	}
	return totals[k+1], nil
}

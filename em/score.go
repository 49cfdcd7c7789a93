package em

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/likely/likely/internal/kernel"
)

// Scores tell, for each row, which component owns it and how odd the whole mixture finds it.
type Scores struct {
	// Owner is the index of the most probable component, or −1 for the background.
	Owner []int
	// P[c][row] is the probability that the row came from component c.
	P [][]float64
	// Background is the probability that it came from the background.
	Background []float64
	// Score is −ln density, in the data's units and without the background's spikes.
	Score []float64
	// Anomaly is true if the row came from the background with probability above 0.9, or is further than
	// AnomalyDistance from every component.
	Anomaly []bool
}

// model is enough to score with, and not to fit.
func (m Mixture) model() (model, error) {
	if err := m.Validate(); err != nil {
		return model{}, err
	}
	form := model{columns: m.columns()}
	if len(m.Box) > 0 {
		form.box = m.Box
	}
	form.family = gaussian{columns: form.columns}
	if m.Curves() {
		form.family = curves{columns: form.columns, form: m.Components[0].Curve}
	}
	return form, nil
}

// Score scores the rows of data, whose Counts it ignores. A row's numbers do not depend on the
// other rows, so batches of any size give the same bits. A value that the log scale cannot take
// gets a finite, very high score, and is an anomaly.
func (m Mixture) Score(ctx context.Context, data Data) (Scores, error) {
	form, err := m.modelFor(data)
	if err != nil {
		return Scores{}, err
	}
	return form.scores(ctx, form.newTable(data), form.load(m), m.AnomalyDistance)
}

func (m Mixture) modelFor(data Data) (model, error) {
	form, err := m.model()
	if err == nil {
		err = data.validate()
	}
	switch {
	case err != nil:
		return form, err
	case m.Curves() && data.Y == nil && data.rows() > 0:
		return form, errorf(BadData, "a mixture of curves scores rows of x and y")
	case !m.Curves() && data.Y != nil, len(data.Columns) != len(m.Log):
		return form, errorf(BadData, "the mixture was fitted to %d columns, and the data has others", len(m.Log))
	}
	return form, nil
}

func (m model) scores(ctx context.Context, t *table, s state, anomalyDistance float64) (Scores, error) {
	n := t.rows()
	out := Scores{Owner: make([]int, n), Background: make([]float64, n), Score: make([]float64, n), Anomaly: make([]bool, n)}
	for range s.k {
		out.P = append(out.P, make([]float64, n))
	}
	d := m.newDriver(t, s.k)
	err := d.judge(ctx, s, func(_ int, v verdicts) {
		for c, p := range out.P {
			copy(p[v.from:], v.column(v.p, c))
		}
		copy(out.Background[v.from:], v.background)
		for i, highest := range v.background {
			row := v.from + i
			out.Owner[row], out.Score[row], out.Anomaly[row] = -1, v.score(i), v.anomaly(i, anomalyDistance)
			for c, p := range out.P {
				if p[row] > highest {
					out.Owner[row], highest = c, p[row]
				}
			}
		}
	})
	if err != nil {
		return Scores{}, err
	}
	return out, nil
}

// verdicts is a block after an E-step that gives each row the weight 1.
type verdicts struct {
	*block
	k          int
	background []float64
	distance   []float64 // half the squared distance to the nearest component
}

// score leaves out any spike, which would make a pile the most ordinary of all rows.
func (v verdicts) score(i int) float64 {
	score := -v.logSum[i] - v.jacobian.at(v.from+i)
	if v.lift == nil || v.lift[v.from+i] == 0 {
		return score
	}
	share := v.background[i] * math.Exp(-v.lift[v.from+i])
	for c := range v.k {
		share += v.column(v.p, c)[i]
	}
	return score - math.Log(max(share, smallestSpread))
}

func (v verdicts) anomaly(i int, distance float64) bool {
	return v.background[i] > 0.9 || v.distance[i] > distance*distance/2
}

func (d *driver) judge(ctx context.Context, s state, visit func(chunk int, v verdicts)) error {
	ones, zeros := constantSeries(1), constantSeries(0)
	distances := make([]float64, d.chunks*kernel.Block)
	return d.pass(ctx, s, func(chunk int, b *block) {
		v := verdicts{block: b, k: d.k, background: zeros[:b.len()], distance: b.column(distances, chunk)}
		d.expect(b, ones, v.distance)
		if len(d.logWeights) > d.k {
			v.background = b.column(b.p, d.k)
		}
		visit(chunk, v)
	})
}

// Anomalies counts the rows that Score would flag, each as often as its count says, and returns the
// worst of them, highest score first. Its memory does not grow with the data.
func (m Mixture) Anomalies(ctx context.Context, data Data, worst int) (count int, rows []int, err error) {
	form, err := m.modelFor(data)
	if err != nil {
		return 0, nil, err
	}
	const batch = 1 << 16
	s, total, found := form.load(m), 0.0, podium{places: max(worst, 0)}
	for from := 0; from < data.rows(); from += batch {
		d := form.newDriver(form.newTable(data.window(from, min(from+batch, data.rows()))), s.k)
		totals, flagged := make([]float64, d.chunks), make([][]oddRow, d.chunks)
		err := d.judge(ctx, s, func(chunk int, v verdicts) {
			for i := range v.len() {
				if weight := v.counts.at(v.from + i); weight > 0 && v.anomaly(i, m.AnomalyDistance) {
					totals[chunk] += weight
					flagged[chunk] = append(flagged[chunk], oddRow{from + v.from + i, v.score(i), v.distance[i]})
				}
			}
		})
		if err != nil {
			return 0, nil, err
		}
		total += sum(totals)
		for _, odd := range slices.Concat(flagged...) {
			found.offer(odd)
		}
	}
	return int(min(total+0.5, 1<<62)), found.rows(), nil
}

type oddRow struct {
	row             int
	score, distance float64 // the distance parts the rows to which the background gives one score
}

// A podium keeps the oddest of the rows that it is offered.
type podium struct {
	places int
	best   []oddRow
	full   bool // best[places−1] is the row to beat
}

func (a oddRow) compare(b oddRow) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.distance, a.distance), cmp.Compare(a.row, b.row))
}

func (p *podium) offer(odd oddRow) {
	if p.places == 0 || (p.full && odd.score < p.best[p.places-1].score) {
		return
	}
	if p.best = append(p.best, odd); len(p.best)/2 >= p.places {
		p.trim()
	}
}

func (p *podium) trim() {
	slices.SortFunc(p.best, oddRow.compare)
	if p.full = len(p.best) >= p.places; p.full {
		p.best = p.best[:p.places]
	}
}

func (p *podium) rows() []int {
	p.trim()
	var rows []int
	for _, odd := range p.best {
		rows = append(rows, odd.row)
	}
	return rows
}

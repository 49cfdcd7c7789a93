package em_test

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/likely/likely/em"
)

func stored(m em.Mixture) (read em.Mixture) {
	err := json.Unmarshal(must(json.Marshal(m)), &read)
	return must(read, err)
}

func TestStoredMixtureScoresAlikeInAnyBatches(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		data, options := drawProblem(r)
		p, err := em.NewProblem(data, options)
		if err != nil {
			r.Skip(err)
		}
		m := last(walk(t, p, must(p.RandomStart(3, 0)), 2)).Mixture
		whole := must(m.Score(t.Context(), data))
		from := rapid.IntRange(0, len(whole.Score)-1).Draw(r, "from")
		to := rapid.IntRange(from, len(whole.Score)).Draw(r, "to")
		var batch em.Data
		for _, values := range data.Columns {
			batch.Columns = append(batch.Columns, values[from:to])
		}
		if data.Y != nil {
			batch.Y = data.Y[from:to]
		}
		want := em.Scores{
			Owner: whole.Owner[from:to], Background: whole.Background[from:to], Score: whole.Score[from:to],
			Anomaly: whole.Anomaly[from:to], P: [][]float64{whole.P[0][from:to], whole.P[1][from:to], whole.P[2][from:to]},
		}
		if got := must(stored(m).Score(t.Context(), batch)); !reflect.DeepEqual(got, want) {
			r.Fatal("the batch scores differently")
		}
	})
}

func TestFarRowsAreAnomalies(t *testing.T) {
	far := []float64{-1e306, -5, 0, 1e-300, 1e9, 1e306}
	values := mapped(quantiles(300, 5, 0.1), math.Exp)
	for _, options := range []em.Options{{}, {Background: em.On}, {Log: em.On}, {Log: em.On, Background: em.On, Resolution: 1}, {Resolution: 1}} {
		for _, c := range []struct{ data, far em.Data }{
			{column(values), column(far)},
			{columns(values, seeded(0).shuffled(slices.Clone(values))), columns(far, far)},
			{em.Data{Columns: [][]float64{seeded(0).uniform(300, 0, 1e-9)}, Y: values}, em.Data{Columns: [][]float64{far}, Y: far}},
		} {
			if options.K, options.Degree = 1, 3; c.data.Y != nil {
				options.Log = em.Off
			}
			scores := must(fitted(t, c.data, options).Score(t.Context(), c.far))
			for row, score := range scores.Score {
				near(t, "the sum of the probabilities", scores.P[0][row]+scores.Background[row], 1, 1e-15)
				if !scores.Anomaly[row] || math.IsNaN(score) || math.IsInf(score, 0) {
					t.Errorf("%+v: %g has the score %g, and anomaly %v", options, far[row], score, scores.Anomaly[row])
				}
			}
		}
	}
}

func TestAnomaliesAreTheWorstFlaggedRows(t *testing.T) {
	s := seeded(0)
	m := fitted(t, column(quantiles(500, 0, 1)), textbook(1)).Mixture
	data := column(s.normal(150_000, 0, 2))
	scores := must(m.Score(t.Context(), data))
	var want []int
	for row, flagged := range scores.Anomaly {
		if flagged {
			want = append(want, row)
		}
	}
	slices.SortFunc(want, func(a, b int) int { return cmp.Compare(scores.Score[b], scores.Score[a]) })
	for _, worst := range []int{0, 1, 25} {
		count, rows, err := m.Anomalies(t.Context(), data, worst)
		if err != nil || count != len(want) || !slices.Equal(rows, want[:worst]) {
			t.Errorf("got %d anomalies, %v (%v); want %d, %v", count, rows, err, len(want), want[:worst])
		}
	}

	data = column(quantiles(400, 0, 1), []float64{-70, 900, 50})
	data.Counts = append(slices.Repeat([]float64{1}, 400), 1, 1, 2)
	count, rows, _ := fittedK(t, data, 1).Anomalies(t.Context(), data, 9)
	if count != 4 || !slices.Equal(rows, []int{401, 400, 402}) {
		t.Errorf("under a background, got %d anomalies in the order %v", count, rows)
	}
}

func TestValidateRefusesDamage(t *testing.T) {
	data := seeded(0).clusters(100, 2, 2, 6)
	normals := fitted(t, data, em.Options{K: 2, Background: em.On}).Mixture
	curves := fitted(t, seeded(0).lines(100, 0.3), textbook(2)).Mixture
	for name, c := range map[string]struct {
		intact em.Mixture
		damage func(*em.Mixture)
	}{
		"no components":  {normals, func(m *em.Mixture) { m.Components = nil }},
		"weights":        {normals, func(m *em.Mixture) { m.Components[0].Weight += 0.1 }},
		"short mean":     {normals, func(m *em.Mixture) { m.Components[1].Mean = []float64{0} }},
		"singular":       {normals, func(m *em.Mixture) { m.Components[0].Cholesky[1][1] = 0 }},
		"ragged factor":  {normals, func(m *em.Mixture) { m.Components[0].Cholesky[1] = nil }},
		"no box":         {normals, func(m *em.Mixture) { m.Box = nil }},
		"empty box":      {normals, func(m *em.Mixture) { m.Box[0].High = m.Box[0].Low }},
		"no scales":      {normals, func(m *em.Mixture) { m.Log = nil }},
		"resolution":     {normals, func(m *em.Mixture) { m.Resolution[0] = -1 }},
		"ignored":        {normals, func(m *em.Mixture) { m.Ignored = []int{7} }},
		"all ignored":    {normals, func(m *em.Mixture) { m.Ignored = []int{0, 1} }},
		"no threshold":   {normals, func(m *em.Mixture) { m.AnomalyDistance = 0 }},
		"unequal curves": {curves, func(m *em.Mixture) { m.Components[1].Curve.Coefficients = []float64{1} }},
		"no scale of x":  {curves, func(m *em.Mixture) { m.Components[0].Curve.Scale = 0 }},
		"no sigma":       {curves, func(m *em.Mixture) { m.Components[0].Sigma = 0 }},
	} {
		t.Run(name, func(t *testing.T) {
			m := stored(c.intact)
			c.damage(&m)
			_, err := m.Score(t.Context(), data)
			wantCause(t, err, em.BadMixture)
			wantCause(t, m.Validate(), em.BadMixture)
		})
	}
	_, err := normals.Score(t.Context(), column([]float64{1}))
	wantCause(t, err, em.BadData)
	_, err = curves.Score(t.Context(), column([]float64{1}))
	wantCause(t, err, em.BadData)
}

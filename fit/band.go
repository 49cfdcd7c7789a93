package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Interval is a low and a high limit.
type Interval [2]float64

func around(center, halfWidth float64) Interval {
	return Interval{defined(center - halfWidth), defined(center + halfWidth)}
}

// Prediction is the curve at one x, with three intervals of the same probability.
type Prediction struct {
	X, Mean float64
	// Plugin is for a new point, taking the fitted curve and noise as the truth. It is too narrow.
	Plugin Interval
	// Prediction is for a new point, allowing for the error of the fit.
	Prediction Interval
	// Confidence is for the true curve.
	Confidence Interval
}

// Band gives predictions at one level.
type Band struct {
	predictor       *Predictor
	normal, student float64
}

// Band prepares predictions whose intervals have probability level. Unless level is strictly between
// 0 and 1, they are NaN.
func (p *Predictor) Band(level float64) Band {
	return Band{p, Noise{Known: true}.quantile(level), p.Noise.quantile(level)}
}

// Predict is p.Band(level).At(x).
func (p *Predictor) Predict(x, level float64) Prediction { return p.Band(level).At(x) }

// At predicts a new point of weight 1 or, after a fit with Data.SD, one whose sd is interpolated
// between its neighbours'.
func (b Band) At(x float64) Prediction {
	p := b.predictor
	if len(p.ErrorBars.X) > 0 {
		return b.AtSD(x, p.ErrorBars.At(x))
	}
	return b.predict(x, p.Noise.Plugin, p.Noise.SD)
}

// AtSD predicts a new point that has its own standard deviation.
func (b Band) AtSD(x, sd float64) Prediction { return b.predict(x, sd, sd) }

func (b Band) predict(x, plugin, sd float64) Prediction {
	mean, se := b.predictor.At(x), b.predictor.Noise.SD*b.predictor.spread(x)
	return Prediction{
		X: x, Mean: mean,
		Plugin:     around(mean, b.normal*plugin),
		Prediction: around(mean, b.student*math.Hypot(sd, se)),
		Confidence: around(mean, b.student*se),
	}
}

// ErrorBars outlines Data.SD along x. It holds every distinct x of up to 2048 rows, and a sample of
// more. Rows that share an x give their root mean square.
type ErrorBars struct {
	X  []float64 `json:"x"` // ascending
	SD []float64 `json:"sd"`
}

// At interpolates linearly, and holds the end values beyond the data. It is NaN without error bars.
func (e ErrorBars) At(x float64) float64 {
	i, found := slices.BinarySearch(e.X, x)
	switch {
	case len(e.X) == 0:
		return math.NaN()
	case found || i == 0:
		return e.SD[i]
	case i == len(e.X):
		return e.SD[i-1]
	}
	share := (x/2 - e.X[i-1]/2) / (e.X[i]/2 - e.X[i-1]/2)
	return e.SD[i-1] + share*(e.SD[i]-e.SD[i-1])
}

func (s *survey) outlineSD() (bars ErrorBars) {
	if s.SD == nil {
		return bars
	}
	sample := s.subset(s.sample)
	for from, to := 0, 0; from < len(sample.X); from = to {
		for to < len(sample.X) && sample.X[to] == sample.X[from] {
			to++
		}
		bars.X = append(bars.X, sample.X[from])
		bars.SD = append(bars.SD, floats.Norm(sample.SD[from:to], 2)/math.Sqrt(float64(to-from)))
	}
	return bars
}

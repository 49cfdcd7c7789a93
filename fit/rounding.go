package fit

import "math"

// dataRounding returns the scaled RSS that exact data can leave once it is held as float64: from the
// last digit of y, from the few operations that made it, and from the last digit of x.
func (path *Path) dataRounding() float64 {
	const largestFromX = 1e-11 // beyond this share of y's spread, x is taken as exact
	spread := math.Sqrt(path.qr.rss[0])
	size := math.Hypot(spread, path.qr.projection(0)+path.yOffset*path.qr.r[0][0])
	fromX := min(2*epsilon*max(-path.lo, path.hi)*path.xUnit, largestFromX)
	norm := epsilon*size + (16*epsilon+fromX)*spread
	return norm * norm
}

// cleanRSS returns the RSS of each degree, with 0 from the first that leaves only rounding. That of
// the factorisation is in proportion to the size of each term, and grows slowly with the rows.
func (path *Path) cleanRSS() []float64 {
	out, norms := make([]float64, path.basis.terms()), make([]float64, path.basis.terms())
	growth := 2 + math.Log2(float64(path.n))/2
	for degree, rss := range path.qr.rss {
		norms[degree] = path.qr.columnNorm(degree)
		size := math.Abs(path.qr.projection(0))
		for k, a := range path.qr.solve(degree) {
			size += math.Abs(a) * norms[k]
		}
		if degree+1 == path.n || math.Sqrt(rss) <= math.Sqrt(path.rounding)+growth*epsilon*size {
			break
		}
		out[degree] = rss
	}
	return out
}

func (path *Path) aboveRounding(rss float64) float64 {
	if rss <= path.rounding {
		return 0
	}
	return rss
}

// faint reports whether residuals are too small beside y's spread to have been measured. They are
// what is left of a formula or of printing ten digits, and neither is normal noise.
func (path *Path) faint(rss float64) bool {
	const share = 1e-9
	return rss <= share*share*path.rss[0]
}

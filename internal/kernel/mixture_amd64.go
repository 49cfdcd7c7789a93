//go:build !purego

package kernel

func standardize(dst, x []float64, center, inverse float64) {
	if vectorized {
		standardizeAVX2(dst, x, center, inverse)
		return
	}
	standardizeGo(dst, x, center, inverse)
}

func logNormal(dst, z []float64, d int, lower []float64, peak float64) {
	if vectorized {
		logNormalAVX2(dst, z, d, lower, peak)
		return
	}
	logNormalGo(dst, z, d, lower, peak)
}

func softmax(top, p []float64, k int, counts, total []float64) {
	if vectorized {
		softmaxAVX2(top, p, k, counts, total)
		return
	}
	softmaxGo(top, p, k, counts, total)
}

func moments(w, z []float64) (s0, s1, s2 float64) {
	if vectorized {
		return momentsAVX2(w, z)
	}
	return momentsGo(w, z)
}

func cross(w, x, a, b, c, d []float64) (sa, sb, sc, sd float64) {
	if vectorized {
		return crossAVX2(w, x, a, b, c, d)
	}
	return crossGo(w, x, a, b, c, d)
}

func interval(gain, shift, variance, center, half, scratch []float64) {
	if vectorized {
		intervalAVX2(gain, shift, variance, center, half, scratch)
		return
	}
	intervalGo(gain, shift, variance, center, half)
}

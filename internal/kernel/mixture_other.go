//go:build !amd64 || purego

package kernel

func standardize(dst, x []float64, center, inverse float64) {
	standardizeGo(dst, x, center, inverse)
}

func logNormal(dst, z []float64, d int, lower []float64, peak float64) {
	logNormalGo(dst, z, d, lower, peak)
}

func softmax(top, p []float64, k int, counts, total []float64) {
	softmaxGo(top, p, k, counts, total)
}

func moments(w, z []float64) (s0, s1, s2 float64) {
	return momentsGo(w, z)
}

func cross(w, x, a, b, c, d []float64) (sa, sb, sc, sd float64) {
	return crossGo(w, x, a, b, c, d)
}

func interval(gain, shift, variance, center, half, _ []float64) {
	intervalGo(gain, shift, variance, center, half)
}

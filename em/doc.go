// Package em fits mixtures of normal distributions, and of polynomial curves, by maximum likelihood.
//
// [Fit] is the way to an answer. It searches for the best optimum in which every component is a
// real population, and by default also chooses the number of components, the linear or the log
// scale, a flat background for outliers, and whether the values were rounded. The [Mixture] in its
// [Result] stands alone: store it as JSON, and score any rows with [Mixture.Score] and
// [Mixture.Anomalies].
//
// A [Problem] is the way to watch the algorithm. [Problem.Step] does one iteration of plain
// expectation–maximisation,
//
//	E:  rₖ(x) = πₖ pₖ(x) / Σₗ πₗ pₗ(x)
//	M:  πₖ = mean of rₖ;  pₖ = the fit to the rows weighted by rₖ
//
// and returns an [Iterate] that holds parameters and their own log-likelihood.
//
// Log-likelihoods are totals, in natural logs, of the density in the data's own units, also on the
// log scale and for rounded values. Nothing depends on the data's units, and nothing on the number
// of cores. Returned values are immutable and safe for concurrent use.
package em

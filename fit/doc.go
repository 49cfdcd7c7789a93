// Package fit finds the maximum-likelihood polynomial through points with normal noise, with its
// standard errors, intervals, diagnostics and degree.
//
// [Fit] gives one degree in one call. [NewPath] factors the data once for every degree; the [Path]
// then ranks the degrees and gives least-squares, ridge and Bayesian fits without reading the data
// again. [Basis] and [Sums] offer the same solver to code that refits under changing weights.
//
// Coefficients ascend: the constant comes first. A number that is undefined, or too large for a
// float64, is NaN. Inputs are neither copied nor modified, and must not change while a Path uses
// them. Results do not depend on the number of cores, and are safe for concurrent use as long as the
// caller does not write to their slices.
package fit

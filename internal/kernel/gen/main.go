// Command gen writes the AVX2/FMA kernels. Run it with go generate ./internal/kernel.
package main

import . "github.com/mmcloughlin/avo/build"

// kernels emit one function each. A file registers its own in an init function.
var kernels []func()

func main() {
	ConstraintExpr("!purego")
	for _, emit := range kernels {
		emit()
	}
	Generate()
}

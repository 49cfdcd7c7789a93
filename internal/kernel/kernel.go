// Package kernel holds the vector loops that the fits spend their time in. Each has a portable
// version, which defines it, and on amd64 an AVX2/FMA twin that is chosen at run time. The build tag
// purego leaves the twins out.
//
// A value that a kernel writes for one row never depends on the row's place in the slice.
package kernel

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg kernel

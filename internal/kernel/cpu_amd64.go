//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// vectorized reports whether the AVX2/FMA twins can run here.
var vectorized = cpu.X86.HasAVX2 && cpu.X86.HasFMA

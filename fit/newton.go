package fit

import "github.com/likely/likely/internal/kernel"

// newton is the basis N₀ = 1, Nₖ₊₁(t) = Nₖ(t)·(t−nodes[k])·scales[k], where t is scaled x and each
// scale is a power of two. As a product of differences, every Nₖ is accurate to its last digits
// wherever t lies.
type newton struct{ nodes, scales []float64 }

func (b newton) terms() int { return len(b.nodes) + 1 }

func (b newton) upTo(degree int) newton {
	return newton{b.nodes[:degree:degree], b.scales[:degree:degree]}
}

// values fills dst with Nₖ(t) and returns the part that it used.
func (b newton) values(dst []float64, t float64) []float64 {
	dst[0] = 1
	for k, node := range b.nodes {
		dst[k+1] = dst[k] * (t - node) * b.scales[k]
	}
	return dst[:b.terms()]
}

// at returns Σ (hi[k]+lo[k])·Nₖ(t) by a compensated Horner rule.
func (b newton) at(hi, lo []float64, t float64) wide {
	last := len(hi) - 1
	sum, lost := hi[last], lo[last]
	for k := last - 1; k >= 0; k-- {
		gap := wideSum(t, -b.nodes[k]).scaled(b.scales[k])
		product, low := kernel.TwoProduct(sum, lost, gap.hi, gap.lo)
		next := wideSum(product, hi[k])
		sum, lost = next.hi, low+lo[k]+next.lo
	}
	return wideSum(sum, lost)
}

// powers rewrites Σ a[k]·Nₖ in powers of (t−center)/scale.
func (b newton) powers(a []wide, center, scale float64) []wide {
	out := make([]wide, len(a))
	last := len(a) - 1
	out[0] = a[last]
	for k := last - 1; k >= 0; k-- {
		shift, slope := wideSum(center, -b.nodes[k]).scaled(b.scales[k]), wide{hi: scale * b.scales[k]}
		for j := last - k; j > 0; j-- {
			out[j] = out[j].times(shift).plus(out[j-1].times(slope))
		}
		out[0] = out[0].times(shift).plus(a[k])
	}
	return out
}

// timesLinear returns (t−root)·Σ a[k]·Nₖ in the same basis, which must have a term to spare.
func (b newton) timesLinear(a []wide, root float64) []wide {
	out := make([]wide, len(a)+1)
	for k, v := range a {
		out[k] = out[k].plus(v.times(wideSum(b.nodes[k], -root)))
		out[k+1] = v.scaled(1 / b.scales[k])
	}
	return out
}

// derivative differentiates Σ a[k]·Nₖ by N′ₖ₊₁ = scales[k]·(Nₖ + (t−nodes[k])·N′ₖ).
func (b newton) derivative(a []wide) []wide {
	out := make([]wide, len(a)-1)
	var slope []wide
	for k := range out {
		slope = b.timesLinear(slope, b.nodes[k])
		slope[k] = slope[k].plus(wide{hi: 1})
		for j := range slope {
			slope[j] = slope[j].scaled(b.scales[k])
			out[j] = out[j].plus(slope[j].times(a[k+1]))
		}
	}
	return out
}

func split(a []wide) (hi, lo []float64) {
	lo = make([]float64, len(a))
	for k, v := range a {
		lo[k] = v.lo
	}
	return narrow(a), lo
}

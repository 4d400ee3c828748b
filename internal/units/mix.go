package units

import (
	"maps"
	"math"
	"math/cmplx"
	"slices"
	"sync"
)

// Share is the fraction of items that have one size.
type Share struct {
	Size     Bytes
	Fraction float64
}

// Mix is a distribution of sizes, smallest first. Its fractions add up to 1.
type Mix []Share

// Only returns the mix in which every item has one size.
func Only(size Bytes) Mix { return Mix{{size, 1}} }

// MixOf makes a mix from sizes and their weights. It is nil if none has weight.
func MixOf(weights map[Bytes]float64) Mix {
	var mix Mix
	var total float64
	for _, size := range slices.Sorted(maps.Keys(weights)) {
		if w := weights[size]; w > 0 {
			mix = append(mix, Share{size, w})
			total += w
		}
	}
	for i := range mix {
		mix[i].Fraction /= total
	}
	return mix
}

// Mean returns the mean size in bytes.
func (m Mix) Mean() float64 {
	var mean float64
	for _, s := range m {
		mean += s.Fraction * float64(s.Size)
	}
	return mean
}

// Trimmed returns the mix with every size that is at most slack over a whole
// number of blocks cut back to it.
func (m Mix) Trimmed(block, slack Bytes) Mix {
	trimmed := slices.Clone(m)
	for i, s := range trimmed {
		if over := s.Size % block; s.Size > block && over > 0 && over <= slack {
			trimmed[i].Size -= over
		}
	}
	return trimmed
}

func (m Mix) average(cost func(Bytes) Units) Units {
	var mean Units
	for _, s := range m {
		mean += Units(s.Fraction) * cost(s.Size)
	}
	return mean
}

// blocksInSum returns the mean number of read blocks in n items drawn from the
// mix and rounded up together.
//
// That is their mean total plus the mean padding up to a whole block. Padding
// depends only on the total modulo the block size B, so with ω = e^(2πi/B) and
// φ(k) the mean of ω^(k·size), it is (B−1)/2 + Σ φ(k)ⁿ/(ωᵏ−1) over 0 < k < B.
func (m Mix) blocksInSum(n int) Units {
	switch {
	case len(m) == 1:
		return blocks(m[0].Size*Bytes(n), ReadBlock)
	case m[len(m)-1].Size*Bytes(n) <= ReadBlock:
		return 1
	}
	residues := map[Bytes]float64{}
	for _, s := range m {
		residues[s.Size%ReadBlock] += s.Fraction
	}
	folded, roots := MixOf(residues), rootsOfUnity()
	padding := float64(ReadBlock-1) / 2
	for k := Bytes(1); k <= ReadBlock/2; k++ {
		var phi complex128
		for _, s := range folded {
			phi += complex(s.Fraction, 0) * roots[k*s.Size&(ReadBlock-1)]
		}
		term := real(power(phi, n) / (roots[k] - 1))
		if k < ReadBlock/2 {
			term *= 2 // the term for B−k is its conjugate
		}
		padding += term
	}
	return Round(Units((float64(n)*m.Mean()+padding)/float64(ReadBlock)), 8)
}

var rootsOfUnity = sync.OnceValue(func() *[ReadBlock]complex128 {
	var roots [ReadBlock]complex128
	for k := range roots {
		roots[k] = cmplx.Rect(1, 2*math.Pi*float64(k)/float64(ReadBlock))
	}
	return &roots
})

func power(z complex128, n int) complex128 {
	result := complex(1, 0)
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			result *= z
		}
		z *= z
	}
	return result
}

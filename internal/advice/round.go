package advice

import (
	"slices"

	"terraform-provider-ddbcap/internal/units"
)

// roundUp rounds a capacity up to so many significant digits, within the quota.
func (s *subject) roundUp(c units.Capacity, digits int) units.Capacity {
	step := stepOf(c, digits)
	return min((c+step-1)/step*step, s.request.Model.Quota)
}

// stepOf returns the distance between numbers of so many significant digits from c up.
func stepOf(c units.Capacity, digits int) units.Capacity {
	step, limit := units.Capacity(1), units.Capacity(1)
	for range digits {
		limit *= 10
	}
	for c/step >= limit {
		step *= 10
	}
	return step
}

// rungs are the first two digits of the numbers that advice from history comes
// in. They are a fifth or so apart, which a day more or less seldom crosses.
var rungs = []units.Capacity{10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 100}

// rungBelow returns the highest rung that is not above a capacity.
func rungBelow(c units.Capacity) units.Capacity {
	step := stepOf(c, 2)
	if i, exact := slices.BinarySearch(rungs, c/step); c >= rungs[0] && !exact {
		return rungs[i-1] * step
	}
	return c / step * step
}

// rungAbove returns the lowest rung that is not below a capacity, within the quota.
func (s *subject) rungAbove(c units.Capacity) units.Capacity {
	if c < rungs[0] {
		return c
	}
	step := stepOf(c, 2)
	i, _ := slices.BinarySearch(rungs, (c+step-1)/step)
	return min(rungs[i]*step, s.request.Model.Quota)
}

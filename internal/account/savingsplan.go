package account

import (
	"maps"
	"slices"
	"sort"

	"github.com/shopspring/decimal"

	"terraform-provider-ddbcap/internal/prices"
	"terraform-provider-ddbcap/internal/table"
	"terraform-provider-ddbcap/internal/units"
)

// The discounts of a one-year Database Savings Plan. They are AWS's rates for
// ap-south-2, and assumed for every other region.
const (
	OnDemandDiscount    units.Percent = 18
	ProvisionedDiscount units.Percent = 12
)

// SavingsPlan is the Database Savings Plan that saves most, in place of new reservations.
type SavingsPlan struct {
	HourlyCommitment decimal.Decimal
	Saving           decimal.Decimal
}

// savingsPlan covers throughput in every region, mode and class that owned
// reservations and the free tier leave. An hour's commitment goes first to the
// deeper discount, and what is not used in the hour is lost.
func (f *fleet) savingsPlan() SavingsPlan {
	const step, mostSteps = 0.001, 1 << 40 // commitments come in tenths of a cent
	onDemand, provisioned := f.hourlySpend(table.PayPerRequest), f.hourlySpend(table.Provisioned)
	saving := func(steps int) float64 {
		commitment, covered := step*float64(steps), 0.0
		for hour := range f.hours {
			first := min(onDemand[hour], commitment/(1-OnDemandDiscount.Fraction()))
			left := commitment - first*(1-OnDemandDiscount.Fraction())
			covered += first + min(provisioned[hour], left/(1-ProvisionedDiscount.Fraction()))
		}
		return (covered/float64(f.hours) - commitment) * units.HoursPerMonth
	}
	limit := min((slices.Max(onDemand)+slices.Max(provisioned))/step, mostSteps)
	steps := sort.Search(int(limit)+1, func(n int) bool { return saving(n+1) <= saving(n) })
	return SavingsPlan{decimal.New(int64(steps), -3), units.Cents(saving(steps))}
}

func (f *fleet) hourlySpend(mode table.BillingMode) []float64 {
	spend := make([]float64, f.hours)
	for _, region := range slices.Sorted(maps.Keys(f.pools)) {
		p := f.pools[region]
		for _, meter := range prices.Catalog {
			if meter.Mode != mode {
				continue
			}
			paidFor := p.free(meter.Name, maxQuantity) / units.HoursPerMonth
			for _, d := range table.Directions {
				if meter.Name == reservable(d) {
					paidFor += float64(p.reserved[d])
				}
			}
			price := p.price(meter.Name)
			for hour, used := range p.hourly[meter.Name] {
				spend[hour] += max(0, used-paidFor) * price
			}
		}
	}
	return spend
}

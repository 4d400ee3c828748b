package account

import (
	"errors"
	"slices"
	"sort"

	"github.com/shopspring/decimal"

	"terraform-provider-ddbcap/internal/prices"
	"terraform-provider-ddbcap/internal/table"
	"terraform-provider-ddbcap/internal/units"
)

// Reservation is reserved capacity to buy in one region.
type Reservation struct {
	Reads, Writes units.Capacity
	Term          prices.Years
	Upfront       decimal.Decimal
	// Saving is a month's, after its share of the upfront fee.
	Saving          decimal.Decimal
	BreakEvenMonths float64
}

// offer is the price of one reserved unit. Both parts are owed, used or not.
type offer struct {
	upfront, hourly float64
	term            prices.Years
}

func (o offer) monthly() float64 {
	return o.upfront/(12*float64(o.term)) + o.hourly*units.HoursPerMonth
}

func (p *pool) offer(d table.Direction, term prices.Years) (offer, error) {
	upfront, hourly := prices.Reserved(d, term)
	_, noUpfront := p.sheet.Price(upfront)
	_, noHourly := p.sheet.Price(hourly)
	if noUpfront != nil {
		return offer{}, noUpfront
	}
	return offer{p.price(upfront), p.price(hourly), term}, noHourly
}

// offeredTerm returns the term asked for, one year where only that is sold, or 0.
func (p *pool) offeredTerm() prices.Years {
	for _, term := range []prices.Years{p.term, 1} {
		_, noReads := p.offer(table.Read, term)
		if _, noWrites := p.offer(table.Write, term); errors.Join(noReads, noWrites) == nil {
			return term
		}
	}
	return 0
}

// purchase returns the units that save most on top of what is owned, and the
// month's saving. Each block covers no more than the one before, so the best
// number is where the next stops paying.
func (p *pool) purchase(d table.Direction) (buy units.Capacity, saving float64, at offer) {
	const mostBlocks = 1 << 24
	at, err := p.offer(d, p.offeredTerm())
	hourly := p.hourly[reservable(d)]
	if err != nil || hourly == nil {
		return 0, 0, at
	}
	cost := func(blocks int) float64 {
		more := block * units.Capacity(blocks)
		left := p.uncovered(d, p.reserved[d]+more)
		return (left-p.free(reservable(d), left))*p.price(reservable(d)) + float64(more)*at.monthly()
	}
	blocks := sort.Search(int(min(slices.Max(hourly)/float64(block), mostBlocks))+1, func(n int) bool { return !units.Exceeds(cost(n), cost(n+1)) })
	return block * units.Capacity(blocks), cost(0) - cost(blocks), at
}

func (p *pool) reservation() *Reservation {
	reads, readSaving, readOffer := p.purchase(table.Read)
	writes, writeSaving, writeOffer := p.purchase(table.Write)
	if reads+writes == 0 {
		return nil
	}
	term, saving := p.offeredTerm(), readSaving+writeSaving
	upfront := float64(reads)*readOffer.upfront + float64(writes)*writeOffer.upfront
	return &Reservation{
		Reads: reads, Writes: writes, Term: term, Upfront: units.Cents(upfront), Saving: units.Cents(saving),
		BreakEvenMonths: upfront / (saving + upfront/(12*float64(term))),
	}
}

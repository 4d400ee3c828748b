package advice

import (
	"github.com/shopspring/decimal"

	"terraform-provider-ddbcap/internal/bill"
	"terraform-provider-ddbcap/internal/finding"
	"terraform-provider-ddbcap/internal/prices"
	"terraform-provider-ddbcap/internal/table"
	"terraform-provider-ddbcap/internal/units"
)

// ExtrasSpec declares the rest of the bill.
type ExtrasSpec struct {
	Storage, Backups             *units.GB
	Restored, Exported, Imported *units.GB
	StreamReads                  *float64
	PointInTimeRecovery, Kinesis bool
}

func (s *ExtrasSpec) check(es *finding.Errors) bill.Extras {
	const most = 1e15
	gb := func(name string, v *units.GB) units.GB { return finding.InRange(es, finding.At(name), v, 0, 0, most) }
	return bill.Extras{
		Storage: gb("storage_gb", s.Storage), Backups: gb("backup_gb", s.Backups),
		Restored: gb("restore_gb_per_month", s.Restored), Exported: gb("export_gb_per_month", s.Exported), Imported: gb("import_gb_per_month", s.Imported),
		StreamReads: finding.InRange(es, finding.At("stream_reads_per_month"), s.StreamReads, 0, 0, most),
	}
}

// CheckStorage checks the arguments about storage, given the name of the other
// argument from which storage can come, and whether that is set.
func (r *Request) CheckStorage(other finding.Arg) finding.Errors {
	var es finding.Errors
	if r.spec.Extras.Storage != nil || other.Set {
		return nil
	}
	for _, region := range r.Regions {
		if region.recoverable {
			es.Add(region.at.Attr("point_in_time_recovery"), "Missing table size", "point_in_time_recovery is true, but it is billed by the size of the table, which is not known. Set storage_gb or %s.",
				other.Name).Given("storage_gb", other.Name)
		}
	}
	return es
}

// extras returns each region's usage apart from throughput. Every region stores
// the table; the other extras are the home region's.
func (r *Request) extras(es *finding.Errors, d *table.Demand) []bill.Extras {
	home := r.spec.Extras.check(es)
	recoverable := home.Storage
	if r.spec.Extras.Storage == nil && d.Storage != nil {
		home.Storage, recoverable = d.Storage.Billed(r.replicated())
	}
	if r.spec.Extras.Kinesis {
		home.Captured = d.Changes
		if _, err := r.Regions[0].Prices.Price(prices.KinesisCapture); err != nil {
			es.Add(finding.At("kinesis_streaming"), "Missing price", "kinesis_streaming is true, but %v.", err)
		}
	}
	if _, err := r.Regions[0].Prices.Price(prices.StreamRead); err != nil && home.StreamReads > 0 {
		es.Add(finding.At("stream_reads_per_month"), "Missing price", "stream_reads_per_month is %s, but %v.", finding.Figure(home.StreamReads), err)
	}
	extras := make([]bill.Extras, len(r.Regions))
	extras[0] = home
	for i, region := range r.Regions {
		if extras[i].Storage = home.Storage; region.recoverable {
			extras[i].Recoverable = recoverable
		}
	}
	return extras
}

// Usage is what a load is billed for in one region.
type Usage struct {
	Rate   units.Rate
	Scaled bool
	// Unknown leaves the load out of the bill.
	Unknown bool
}

// Usage is the plan's UsageOf. An unmeasured load is billed for the capacity that it keeps, if any.
func (p *Plan) Usage(load int, copied bool) Usage {
	o := p.Outcomes[load]
	used := Usage{Rate: o.Billed, Scaled: o.Scaling != nil}
	if o.Unmeasured {
		used.Rate, used.Unknown = units.Rate(o.Capacity), o.Capacity == 0
	} else if copied {
		used.Rate = o.ReplicaBilled
	}
	return used
}

// measuredUsage is Usage without the unmeasured loads, which on demand has no figure for.
func (p *Plan) measuredUsage(load int, copied bool) Usage {
	used := p.Usage(load, copied)
	used.Unknown = p.Outcomes[load].Unmeasured
	return used
}

// Metered is a load in a region that bills it.
type Metered struct {
	Load   int
	Region *Region
	Usage
}

// UsageOf gives the usage of a load in its own region, or in one that its writes are copied to.
type UsageOf func(load int, copied bool) Usage

// Metered lists the loads that a region bills, of those whose usage is known.
func (a *Advice) Metered(region *Region, usage UsageOf) []Metered {
	var list []Metered
	for i := range a.Demand.Loads {
		if l := &a.Demand.Loads[i]; region.Serves(l) {
			if used := usage(i, l.Replica != region.Replica); !used.Unknown {
				list = append(list, Metered{i, region, used})
			}
		}
	}
	return list
}

// Charge returns the month's charge for a metered load at a mean rate.
func (a *Advice) Charge(m Metered, mode table.BillingMode, rate units.Rate) bill.Charge {
	return bill.Throughput(a.Demand.Loads[m.Load].Target, a.replicated(), mode, m.Region.Class, rate)
}

// Bill prices the table in its regions for any usage of its loads.
func (a *Advice) Bill(mode table.BillingMode, regions []Region, usage UsageOf) (bill.Lines, error) {
	var lines bill.Lines
	for i := range regions {
		var charges []bill.Charge
		scaled := 0
		for _, m := range a.Metered(&regions[i], usage) {
			if charges = append(charges, a.Charge(m, mode, m.Rate)); m.Scaled {
				scaled++
			}
		}
		if scaled > 0 {
			charges = append(charges, bill.Alarms(scaled))
		}
		priced, err := bill.Price(regions[i].Prices, append(charges, a.extras[i].Charges(regions[i].Class)...)...)
		if err != nil {
			return nil, err
		}
		lines = append(lines, priced...)
	}
	return lines, nil
}

// LoadCosts returns what each load costs a month in all regions under the
// chosen strategy, its alarms included.
func (a *Advice) LoadCosts() []decimal.Decimal {
	costs := make([]decimal.Decimal, len(a.Demand.Loads))
	for i := range a.Regions {
		for _, m := range a.Metered(&a.Regions[i], a.Chosen.Usage) {
			charges := []bill.Charge{a.Charge(m, a.Strategy.Mode(), m.Rate)}
			if m.Scaled {
				charges = append(charges, bill.Alarms(1))
			}
			lines, _ := bill.Price(m.Region.Prices, charges...) // the plan's own bill found these prices
			costs[m.Load] = costs[m.Load].Add(lines.Total())
		}
	}
	return costs
}

// weight returns what a unit of the subject's capacity costs an hour at home.
// Without a price there will be no bill, so any weight does.
func (s *subject) weight() float64 {
	home := s.request.Regions[0]
	usd := home.Prices.USD[prices.Throughput(bill.Work(s.Target, s.request.replicated()), table.Provisioned, home.Class)]
	return max(usd.InexactFloat64(), 1e-12)
}

// EventCost is what an event adds under the chosen strategy.
type EventCost struct {
	Name string
	Cost decimal.Decimal
	// PeakReads and PeakWrites are the table's own, in the home region.
	PeakReads, PeakWrites units.Rate
	Throttling            Throttling
}

func (a *Advice) eventCosts() []EventCost {
	var costs []EventCost
	for _, e := range a.events {
		during := func(s *table.Scenario) bool { return s.Name == e.scenarioName() }
		cost := EventCost{Name: e.name, Throttling: a.throttling(a.Chosen, during)}
		for i := range a.Regions {
			for _, m := range a.Metered(&a.Regions[i], a.Chosen.Usage) {
				added := a.Chosen.Outcomes[m.Load].added(during) / float64(units.Month)
				lines, _ := bill.Price(m.Region.Prices, a.Charge(m, a.Strategy.Mode(), units.Rate(max(0, added)))) // as in LoadCosts
				cost.Cost = cost.Cost.Add(lines.Total())
			}
		}
		for _, s := range a.Demand.Scenarios {
			if from, to := s.MinuteOf(e.start), s.MinuteOf(e.end()); during(&s) && !s.Baseline {
				cost.PeakReads, cost.PeakWrites = s.Traffic[0].All.Between(from, to).Peak(), s.Traffic[1].All.Between(from, to).Peak()
			}
		}
		costs = append(costs, cost)
	}
	return costs
}

// added returns the billed unit-minutes of some scenarios, less their baselines'.
func (o *Outcome) added(during func(*table.Scenario) bool) float64 {
	var added float64
	for _, p := range o.played {
		if !during(p.Scenario) {
			continue
		}
		billed := p.CapacityMinutes
		if p.trace == nil {
			billed = float64(p.traffic.All[p.LeadIn:].Total()-p.refusedUnits()) / 60
		}
		if p.Baseline {
			billed = -billed
		}
		added += billed
	}
	return added
}

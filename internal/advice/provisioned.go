package advice

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-ddbcap/internal/replay"
	"terraform-provider-ddbcap/internal/table"
	"terraform-provider-ddbcap/internal/units"
)

// family is the loads of the table or of one index: its reads at home, its
// writes, and its reads in each replica. They share a quota on decreases in each region.
type family []*subject

// member is a subject with the settings that it is given.
type member struct {
	*tuner
	choice
	table timetable
	// scheduled is set when the timetable includes what recurs.
	scheduled bool
}

// autoscaled tunes each subject of the family without a timetable.
func (f family) autoscaled(ctx context.Context) []member {
	members := make([]member, len(f))
	var groups [][]int // of members that share a target value
	for i, s := range f {
		members[i].tuner = s.tuner(ctx, timetable{})
		switch {
		case s.Unmeasured:
			members[i].settings = s.keptSettings()
		case i == 1 && s.request.spec.ModuleInputs && s.Target.Index != "" && len(groups) > 0:
			groups[0] = append(groups[0], i)
		default:
			groups = append(groups, []int{i})
		}
	}
	for _, group := range groups {
		var tuners []*tuner
		for _, i := range group {
			tuners = append(tuners, members[i].tuner)
		}
		for j, c := range tune(tuners) {
			members[group[j]].choice = c
		}
	}
	return members
}

// scheduled gives each member actions for its events, and for what recurs where
// that pays. It reports whether that changes anything.
func scheduled(ctx context.Context, autoscaled []member) ([]member, bool) {
	const worthActions = 0.98
	members, changed := slices.Clone(autoscaled), false
	for i, m := range members {
		if m.Unmeasured {
			continue
		}
		for _, recurs := range []bool{false, true} {
			table := m.timetable(m.lowest, recurs)
			if recurs && !table.recurs() || !recurs && len(table.events) == 0 {
				continue
			}
			t := m.subject.tuner(ctx, table)
			c := tune([]*tuner{t})[0]
			safer := t.givenBudget < members[i].givenBudget || t.stressedBudget < members[i].stressedBudget
			if !recurs || safer || c.mean < worthActions*members[i].mean {
				members[i], changed = member{tuner: t, choice: c, scheduled: recurs}, true
				members[i].replan()
			}
		}
	}
	return members, changed
}

// replan drops the actions that the member's minimum makes idle.
func (m *member) replan() {
	m.table = m.timetable(m.settings.Min, m.scheduled)
	m.follow(m.table)
}

// fixed holds each subject at the capacity that needs no scaling, or at today's if that will do.
func (f family) fixed(ctx context.Context) []member {
	members := make([]member, len(f))
	for i, s := range f {
		t, capacity, today := s.tuner(ctx, timetable{}), s.standing(), s.existing.Capacity
		switch {
		case s.Unmeasured:
			capacity = s.keptCapacity()
		case today >= max(1, s.pin.AtLeast) && s.pin.Capacity == 0 && !s.existing.Throttled && !s.request.worthChanging(float64(today), float64(capacity)):
			if _, safe := t.judge(replay.Fixed(today)); safe {
				capacity = today
			}
		}
		members[i] = member{tuner: t, choice: choice{settings: replay.Fixed(capacity)}}
	}
	return members
}

// keptCapacity returns the capacity of a target whose demand is not known, or 0.
func (s *subject) keptCapacity() units.Capacity {
	var minimum units.Capacity
	if s.existing.Scaling != nil {
		minimum = s.existing.Scaling.Min
	}
	return cmp.Or(s.pin.Capacity, max(s.existing.Capacity, minimum, s.pin.Settings.Min, s.pin.AtLeast))
}

// keptSettings returns the settings of a target whose demand is not known, or
// zero. Capacity that may be a moment of auto scaling is left room to grow.
func (s *subject) keptSettings() replay.Settings {
	capacity, pin := s.keptCapacity(), s.pin.Settings
	today := replay.Fixed(capacity)
	switch {
	case s.existing.Scaling != nil:
		today = *s.existing.Scaling
	case capacity == 0:
		return replay.Settings{}
	case !s.existing.Fixed:
		today.Max = s.covering(3 * units.Rate(capacity))
	}
	kept := replay.Settings{
		Bounds:          replay.Bounds{Min: cmp.Or(pin.Min, max(today.Min, s.pin.AtLeast))},
		Target:          cmp.Or(pin.Target, today.Target),
		ScaleInCooldown: cmp.Or(pin.ScaleInCooldown, today.ScaleInCooldown), ScaleOutCooldown: cmp.Or(pin.ScaleOutCooldown, today.ScaleOutCooldown),
	}
	kept.Max = cmp.Or(pin.Max, max(today.Max, kept.Min, s.pin.Capacity))
	kept.Min = min(kept.Min, kept.Max)
	return kept
}

// settle replays the members together, since sharing decreases changes both the
// bill and what is safe. One that was safe only alone gets a higher minimum.
func settle(members []member, strategy Strategy) []*Outcome {
	for {
		outcomes, settled := replayTogether(members), true
		for i, o := range outcomes {
			m := &members[i]
			if strategy.Scales() && m.settings.Min < m.highest && (o.avoidable() > m.givenBudget || o.stressed > m.stressedBudget) {
				m.settings = m.with(min(m.roundUp(m.settings.Min+1+m.settings.Min/8, 2), m.highest), m.settings.Target)
				if settled = false; strategy == Scheduled {
					m.replan()
				}
			}
		}
		if !settled {
			continue
		}
		for i, o := range outcomes {
			members[i].describe(o, strategy)
		}
		return outcomes
	}
}

func (m *member) describe(o *Outcome, strategy Strategy) {
	if o.Capacity, o.provisioned = m.settings.Min, true; !strategy.Scales() {
		return
	}
	o.Scaling, o.Actions = new(m.settings), m.table.actions(m.Target, m.settings.Bounds)
	capacity := m.standing()
	if m.Unmeasured {
		capacity = m.keptCapacity()
	}
	o.Capacity = min(max(capacity, m.settings.Min), m.settings.Max)
}

// replayTogether replays each region's reads beside the writes. The writes are
// reported as they fare at home.
func replayTogether(members []member) []*Outcome {
	outcomes := make([]*Outcome, len(members))
	for i := range members {
		outcomes[i] = members[i].outcome()
	}
	for i := range members {
		if members[i].Target.Direction == table.Write {
			continue
		}
		writes := outcomes[1]
		if i > 0 {
			writes = members[1].outcome()
		}
		for _, stressed := range []bool{false, true} {
			replayPair([2]*member{&members[i], &members[1]}, [2]*Outcome{outcomes[i], writes}, stressed)
		}
	}
	return outcomes
}

func replayPair(pair [2]*member, outcomes [2]*Outcome, stressed bool) {
	model := pair[0].request.model(stressed)
	prepare := func(side, play int) replay.Run {
		run := pair[side].run(play, pair[side].settings, stressed)
		if !stressed {
			run.Trace = &replay.Trace{}
		}
		return run
	}
	for side, m := range pair {
		for i, p := range m.plays {
			other := slices.IndexFunc(pair[1-side].plays, func(q play) bool { return q.position == p.position })
			switch run := prepare(side, i); {
			case stressed && p.Baseline, m.ctx.Err() != nil:
			case other < 0:
				outcomes[side].record(i, run, model.Replay(run))
			case side == 0:
				writes := prepare(1, other)
				read, write := model.ReplayPair(run, writes)
				outcomes[0].record(i, run, read)
				outcomes[1].record(other, writes, write)
			}
		}
	}
}

// record notes a play's result. Only a replay of the traffic as given has a trace.
func (o *Outcome) record(play int, run replay.Run, result replay.Result) {
	if run.Trace == nil {
		o.stressed += result.Throttled
		return
	}
	p := &o.played[play]
	p.Result, p.trace = result, run.Trace
	if len(run.Trace.Throttles) > 0 {
		p.refused = append(p.refused, replay.Refusals{By: replay.ByCapacity, Throttles: run.Trace.Throttles})
	}
	o.Billed += p.monthly(result.CapacityMinutes)
	o.ReplicaBilled = o.Billed
}

package replay

import (
	"math"

	"terraform-provider-ddbcap/internal/units"
)

// lane is one target in the course of a replay. It visits only the minutes in
// which something can happen, and settles the quiet ones between in one step.
type lane struct {
	Run
	result Result

	delay                   units.Minutes
	burst, quota            float64
	scale, unscale          float64
	target, lowTarget       float64
	inCooldown, outCooldown units.Minutes
	giveUp                  units.Units

	now, end           units.Minutes
	min, max, capacity float64
	bucket             float64
	// last and beforeLast are the rates served in the two minutes just past.
	last, beforeLast float64
	// changedAt is when capacity last landed; the alarms count from there.
	changedAt units.Minutes
	// wanted is the capacity asked for, which lands at landsAt.
	wanted  float64
	landsAt units.Minutes
	// nextAction is when Actions[0] fires.
	nextAction units.Minutes
	// quotaFreeAt is the first minute at which a refused decrease can succeed.
	quotaFreeAt units.Minutes
	// The cooldowns, and the size of the scale-out that began the second.
	inCoolsAt, outCoolsAt units.Minutes
	lastStep              float64
	byPolicy              bool
}

func (m Model) start(run Run) lane {
	s := run.Settings
	l := lane{
		Run: run, delay: m.Delay, burst: float64(m.Burst), quota: float64(m.Quota),
		scale: 1 + run.Extra, unscale: 1 / (1 + run.Extra),
		target: s.Target.Fraction(), lowTarget: (s.Target - lowGap).Fraction(),
		inCooldown: units.Minutes(s.ScaleInCooldown+59) / 60, outCooldown: units.Minutes(s.ScaleOutCooldown+59) / 60,
		giveUp: units.Units(math.Inf(1)),
		end:    units.Minutes(len(run.Demand.minutes)), landsAt: never,
		min: float64(s.Min), max: float64(s.Max),
	}
	if run.GiveUp != nil {
		l.giveUp = *run.GiveUp
	}
	l.fire(warmUp - 1)
	l.capacity = l.sized(l.demand(0))
	l.bucket = l.burst * l.capacity
	l.Trace.begin(l.capacity, l.Demand.judgedFrom, l.end)
	return l
}

// fire applies the actions that are due by a minute.
func (l *lane) fire(by units.Minutes) {
	for ; len(l.Actions) > 0; l.Actions = l.Actions[1:] {
		if l.nextAction = l.Actions[0].At + warmUp; l.nextAction > by {
			return
		}
		l.min, l.max = float64(l.Actions[0].Min), float64(l.Actions[0].Max)
	}
	l.nextAction = never
}

func (l *lane) demand(at units.Minutes) float64 {
	return lower(l.scale*l.Demand.minutes[at].rate, l.quota)
}

// sized returns the capacity that the policy wants for a served rate.
func (l *lane) sized(served float64) float64 {
	return lower(l.max, higher(l.min, units.Ceil(served/l.target)))
}

// advance plays on until the end, or until the lane wants a decrease, which it
// reports: only there does it depend on the other lane.
func (l *lane) advance() bool {
	for l.now < l.end {
		if l.now >= l.nextAction {
			l.fire(l.now)
		}
		if l.now == l.landsAt {
			l.land()
		}
		if l.landsAt == never && (l.now >= l.changedAt+highMinutes || l.capacity < l.min || l.capacity > l.max) {
			if l.decide(); l.wanted < l.capacity {
				return true
			} else if l.wanted > l.capacity {
				l.request()
			}
		}
		l.pass()
	}
	l.bill(l.end)
	return false
}

// decide sets the capacity that the bounds or the alarms call for now. Within
// the bounds, it needs two minutes at this capacity to go by.
func (l *lane) decide() {
	l.wanted, l.byPolicy = l.capacity, true
	switch {
	case l.capacity < l.min:
		l.wanted, l.byPolicy = l.min, false
	case l.capacity > l.max:
		if l.now >= l.quotaFreeAt {
			l.wanted, l.byPolicy = l.max, false
		}
	case units.Exceeds(lower(l.last, l.beforeLast), l.capacity*l.target):
		// Within the cooldown only a larger step than the last goes ahead.
		if want := l.sized(higher(l.last, l.beforeLast)); l.now >= l.outCoolsAt || want-l.capacity > l.lastStep {
			l.wanted = want
		}
	case l.now >= l.scaleInFrom():
		// Minutes under the low alarm were served in full, so demand stands in for them.
		if recent := lower(l.scale*l.Demand.minutes[l.now].recent, l.quota); units.Exceeds(l.capacity*l.lowTarget, recent) {
			l.wanted = l.sized(recent)
		}
	}
}

func (l *lane) scaleInFrom() units.Minutes {
	return max(l.changedAt+lowMinutes, l.inCoolsAt, l.quotaFreeAt)
}

// decrease asks the quota for the decrease that advance stopped at, and plays that minute.
func (l *lane) decrease(quota *decreases) {
	clock := l.Demand.clock
	if l.quotaFreeAt = quota.take(clock+l.now) - clock; l.quotaFreeAt == l.now {
		l.request()
	}
	l.pass()
}

func (l *lane) request() {
	if l.landsAt = l.now + l.delay; l.delay == 0 {
		l.land()
	}
}

func (l *lane) land() {
	l.bill(l.now)
	switch {
	case !l.byPolicy:
	case l.wanted > l.capacity:
		l.outCoolsAt, l.lastStep, l.inCoolsAt = l.now+l.outCooldown, l.wanted-l.capacity, 0
	default:
		l.inCoolsAt = l.now + l.inCooldown
	}
	l.capacity, l.changedAt, l.landsAt = l.wanted, l.now, never
	l.bucket = lower(l.bucket, l.burst*l.capacity)
	if l.Trace != nil {
		l.Trace.change(l.now, l.capacity)
	}
}

// bill charges the capacity from when it landed up to a minute.
func (l *lane) bill(until units.Minutes) {
	if minutes := until - max(l.changedAt, l.Demand.judgedFrom); minutes > 0 {
		l.result.CapacityMinutes += l.capacity * float64(minutes)
	}
}

// pass serves this minute, and then every following one in which neither an
// alarm nor the bucket can come into play.
func (l *lane) pass() {
	l.serve()
	waiting, high, low := l.landsAt != never, l.capacity*(1+units.Tolerance/2), 0.0
	if !waiting && l.capacity < l.max {
		high *= l.target
	}
	if l.last > high || !waiting && (l.capacity < l.min || l.capacity > l.max) {
		return
	}
	until := min(l.end, l.nextAction, l.landsAt)
	if !waiting && l.capacity > l.min {
		if from := l.scaleInFrom(); l.now < from {
			until = min(until, from)
		} else {
			// Under the low alarm, and low enough to want a whole unit less.
			low = lower(l.capacity*l.lowTarget, (l.capacity-1)*l.target*(1+2*units.Tolerance))
		}
	}
	if l.now >= until {
		return
	}
	next, sum := l.Demand.quiet(l.now, until, high*l.unscale, low*l.unscale)
	if next == l.now {
		return
	}
	spare := float64(next-l.now)*l.capacity - l.scale*sum
	l.bucket = min(l.burst*l.capacity, l.bucket+60*max(0, spare))
	if l.beforeLast = l.last; next-l.now > 1 {
		l.beforeLast = l.demand(next - 2)
	}
	l.last, l.now = l.demand(next-1), next
}

// serve plays one minute. Demand is constant within it, so the bucket only
// fills or only drains.
func (l *lane) serve() {
	served := l.demand(l.now)
	switch lack := 60 * (served - l.capacity); {
	case lack <= 0:
		l.bucket = lower(l.burst*l.capacity, l.bucket-lack)
	case !units.Exceeds(served, l.capacity):
	case !units.Exceeds(60*served, 60*l.capacity+l.bucket):
		l.bucket = max(0, l.bucket-lack)
		if l.now >= l.Demand.judgedFrom {
			l.result.BurstMinutes++
		}
	default:
		refused := lack - l.bucket
		served, l.bucket = l.capacity+l.bucket/60, 0
		if l.now >= l.Demand.judgedFrom {
			l.throttle(units.Units(refused), 60*refused/lack)
		}
	}
	l.beforeLast, l.last = l.last, served
	l.now++
}

func (l *lane) throttle(refused units.Units, seconds float64) {
	if l.result.Throttled += refused; l.result.Throttled > l.giveUp {
		l.end = l.now
	}
	if l.Trace != nil {
		l.Trace.Throttles = append(l.Trace.Throttles, Throttle{l.now - l.Demand.judgedFrom, refused, seconds})
	}
}

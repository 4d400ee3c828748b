package schedule

import (
	"strings"
	"time"

	"terraform-provider-ddbcap/internal/units"
)

// Weekdays is a set of days of the week. Bit 0 is Monday.
type Weekdays uint8

// Common sets of days.
const (
	EveryDay Weekdays = 0b1111111
	Workdays Weekdays = 0b0011111
	Weekend  Weekdays = 0b1100000
)

// DayOf returns the day that holds a minute of the week.
func DayOf(minute units.Minutes) Weekdays { return 1 << (minute.Mod(units.Week) / units.Day) }

// Midnights returns the minute of the week at which each of the days begins.
func (w Weekdays) Midnights() []units.Minutes {
	var starts []units.Minutes
	for m := units.Minutes(0); m < units.Week; m += units.Day {
		if w&DayOf(m) != 0 {
			starts = append(starts, m)
		}
	}
	return starts
}

// String writes the days as a cron field, by name: AWS numbers them from Sunday.
func (w Weekdays) String() string {
	switch w {
	case EveryDay:
		return "*"
	case Workdays:
		return "MON-FRI"
	}
	var names []string
	for _, m := range w.Midnights() {
		names = append(names, dayNames[(m/units.Day+1)%7])
	}
	return strings.Join(names, ",")
}

var dayNames = [7]string{"SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"}

// MinuteOfWeek returns the minutes since Monday midnight on a zone's clocks.
func MinuteOfWeek(t time.Time, zone *time.Location) units.Minutes {
	const epochIsThursday = 3 * units.Day
	return (units.Minutes(t.Unix()/60) + Offset(t, zone) + epochIsThursday).Mod(units.Week)
}

// Offset returns how far a zone's clocks are ahead of UTC at a time.
func Offset(t time.Time, zone *time.Location) units.Minutes {
	_, seconds := t.In(zone).Zone()
	return units.Minutes(seconds / 60)
}

// Unroll lays a local day or week of values out over the minutes from start,
// following the zone's changes of clock.
func Unroll[S ~[]T, T any](cycle S, zone *time.Location, start time.Time, length units.Minutes) S {
	const stride = 15 // clocks change on a quarter of an hour
	out := make(S, length)
	for at := units.Minutes(0); at < length; {
		t := start.Add(at.Duration())
		from := int(MinuteOfWeek(t, zone)) % len(cycle)
		at += units.Minutes(copy(out[at:], cycle[from:min(len(cycle), from+stride-from%stride)]))
	}
	return out
}

// At returns the times, from one up to another, at which a zone's clocks show a
// minute of the day on one of the days.
func (w Weekdays) At(minute units.Minutes, zone *time.Location, from, to time.Time) []time.Time {
	var times []time.Time
	year, month, day := from.In(zone).Date()
	for ; ; day++ {
		t := time.Date(year, month, day, 0, int(minute), 0, 0, zone)
		if !t.Before(to) {
			return times
		}
		if !t.Before(from) && w&DayOf(MinuteOfWeek(t, zone)) != 0 {
			times = append(times, t)
		}
	}
}

package schedule

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"terraform-provider-ddbcap/internal/units"
)

// Once returns the expression of an action that fires at one time, on the
// clocks of that time's zone.
func Once(t time.Time) string { return t.Format("at(2006-01-02T15:04:05)") }

// EveryWeek returns few schedules that together fire at exactly these minutes
// of the local week.
func EveryWeek(minutes []units.Minutes, zone *time.Location) []Cron {
	daysAt := map[units.Minutes]Weekdays{}
	for _, m := range minutes {
		daysAt[m.Mod(units.Day)] |= DayOf(m)
	}
	timesOn := map[Weekdays][]units.Minutes{}
	for at, days := range daysAt {
		timesOn[days] = append(timesOn[days], at)
	}
	var crons []Cron
	for _, days := range slices.Sorted(maps.Keys(timesOn)) {
		dates := "? * " + days.String() + " *"
		if days == EveryDay {
			dates = "* * ? *"
		}
		crons = append(crons, compose(timesOn[days], dates, zone)...)
	}
	return crons
}

// Earlier returns schedules that fire so many minutes before this one, which
// must be less than a day. It reports false where that crosses a midnight and
// cron cannot name the day before, as for the first Monday of a month.
func (c Cron) Earlier(by units.Minutes) ([]Cron, bool) {
	var sameDay, dayBefore []units.Minutes
	for _, t := range c.times {
		if t >= by {
			sameDay = append(sameDay, t-by)
		} else {
			dayBefore = append(dayBefore, t-by+units.Day)
		}
	}
	crons := compose(sameDay, c.dates(), c.Zone)
	if len(dayBefore) == 0 {
		return crons, true
	}
	days, months := members(c.days.Dom, 32), members(c.days.Month, 13)
	if len(c.days.DomConstraints) > 0 || c.days.Year != nil || slices.Max(days) > 28 {
		return nil, false
	}
	if days[0] == 1 {
		before := "*"
		if len(months) < 12 {
			before = list(months, func(m int) int { return (m+10)%12 + 1 })
		}
		crons = append(crons, compose(dayBefore, "L "+before+" ? *", c.Zone)...)
		days = days[1:]
	}
	if len(days) > 0 {
		dates := list(days, func(d int) int { return d - 1 }) + " " + c.fields[monthField] + " ? *"
		crons = append(crons, compose(dayBefore, dates, c.Zone)...)
	}
	return crons, true
}

// Later returns schedules that fire so many minutes after this one, or in the
// last minute of the same day if that comes first.
func (c Cron) Later(by units.Minutes) []Cron {
	times := make([]units.Minutes, len(c.times))
	for i, t := range c.times {
		times[i] = min(t+by, units.Day-1)
	}
	return compose(times, c.dates(), c.Zone)
}

func (c Cron) dates() string { return strings.Join(c.fields[dayOfMonthField:], " ") }

// compose covers times of day with products of minutes and hours, on the dates
// that the last four fields give.
func compose(times []units.Minutes, dates string, zone *time.Location) []Cron {
	var hoursAt [60]uint64
	for _, t := range times {
		hoursAt[t%60] |= 1 << (t / 60)
	}
	minutesIn := map[uint64][]int{}
	for minute, hours := range hoursAt {
		if hours != 0 {
			minutesIn[hours] = append(minutesIn[hours], minute)
		}
	}
	same := func(n int) int { return n }
	var crons []Cron
	for _, hours := range slices.Sorted(maps.Keys(minutesIn)) {
		hourList := "*"
		if hours != 1<<24-1 {
			hourList = list(members(hours, 24), same)
		}
		// Every field comes from a valid schedule or is a list of numbers in range.
		if c, err := Parse(fmt.Sprintf("%s %s %s", list(minutesIn[hours], same), hourList, dates), zone); err == nil {
			crons = append(crons, c)
		}
	}
	return crons
}

func list(numbers []int, change func(int) int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(change(n))
	}
	return strings.Join(texts, ",")
}

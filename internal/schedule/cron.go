// Package schedule reads and writes AWS's cron expressions, and keeps local time.
package schedule

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"terraform-provider-ddbcap/internal/units"
)

// Cron is a schedule in AWS's six fields, in a time zone.
type Cron struct {
	Zone *time.Location
	// fields are minute, hour, day of month, month, day of week and year.
	fields [6]string
	// times are the minutes of the day at which it fires.
	times []units.Minutes
	// days fires at UTC midnight of each date on which it does.
	days *cron.SpecSchedule
}

// Positions in Cron.fields.
const (
	minuteField = iota
	hourField
	dayOfMonthField
	monthField
	dayOfWeekField
	yearField
)

var (
	parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Year | cron.Extended).
		WithMaxSearchYears(lastYear - firstYear + 1)
	cronCharacters = regexp.MustCompile(`^[A-Z0-9*?,/#\s-]*$`)
	dayItem        = regexp.MustCompile(`^(\*|[1-7]|[A-Z]{3})(?:-([1-7]|[A-Z]{3}))?(?:/([1-7])|(L|#[1-5]))?$`)
	yearList       = regexp.MustCompile(`^((\*|YEAR(-YEAR)?)(/\d{1,3})?,)+$`)
	year           = regexp.MustCompile(`19[7-9]\d|2[01]\d\d`)
)

// Parse reads an expression such as "cron(0 2 ? * MON-FRI *)". The cron( )
// around it is optional.
func Parse(expression string, zone *time.Location) (Cron, error) {
	const longest = 1600 // AWS's limit
	text := strings.ToUpper(strings.TrimSpace(expression))
	if inner, ok := strings.CutPrefix(text, "CRON("); ok {
		text = strings.TrimSuffix(inner, ")")
	}
	fields := strings.Fields(text)
	switch {
	case len(text) > longest:
		return Cron{}, fmt.Errorf("it is longer than %d characters", longest)
	case !cronCharacters.MatchString(text):
		return Cron{}, errors.New("it is not a cron expression; at() and rate() name no repeating time of day")
	case len(fields) != 6:
		return Cron{}, fmt.Errorf("it has %d fields, and AWS's cron has six: minute, hour, day of month, month, day of week and year", len(fields))
	case (fields[dayOfMonthField] == "?") == (fields[dayOfWeekField] == "?"):
		return Cron{}, errors.New("exactly one of day of month and day of week must be ?")
	case strings.Count(text, "?") > 1:
		return Cron{}, errors.New("only day of month or day of week can be ?")
	case !yearList.MatchString(year.ReplaceAllString(fields[yearField], "YEAR") + ","):
		return Cron{}, fmt.Errorf("the year must be * or from %d to %d", firstYear, lastYear)
	}
	c := Cron{Zone: zone, fields: [6]string(fields)}
	var err error
	if fields[dayOfWeekField], err = weekdaysFromZero(fields[dayOfWeekField]); err != nil {
		return Cron{}, err
	}
	fields[yearField] = boundedYears(fields[yearField])
	parsed, err := parser.Parse(strings.Join(fields, " "))
	if err != nil {
		return Cron{}, err
	}
	spec, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return Cron{}, errors.New("it names no time of day")
	}
	for _, hour := range members(spec.Hour, 24) {
		for _, minute := range members(spec.Minute, 60) {
			c.times = append(c.times, units.Minutes(60*hour+minute))
		}
	}
	spec.Hour, spec.Minute, spec.Location = 1, 1, time.UTC
	c.days = spec
	if _, runs := c.YearFrom(firstYear); !runs || len(c.times) == 0 {
		return Cron{}, errors.New("it never runs: no date matches it")
	}
	return c, nil
}

// weekdaysFromZero rewrites AWS's day of week, where 1 is Sunday and a lone L
// is Saturday, as the parser counts it, from 0.
func weekdaysFromZero(field string) (string, error) {
	if field == "?" {
		return field, nil
	}
	lower := func(day string) string {
		if n, err := strconv.Atoi(day); err == nil {
			return dayNames[n-1]
		}
		return day
	}
	items := strings.Split(field, ",")
	for i, item := range items {
		if item == "L" {
			item = "7"
		}
		m := dayItem.FindStringSubmatch(item)
		if m == nil {
			return "", fmt.Errorf("%q is not a day of the week: use SUN to SAT, or 1 for Sunday to 7 for Saturday", item)
		}
		first, last, step, nth := lower(m[1]), lower(m[2]), m[3], m[4]
		if step != "" && last == "" {
			first, last = strings.Replace(first, "*", "SUN", 1), "SAT"
		}
		items[i] = first
		if last != "" {
			items[i] += "-" + last
		}
		if step != "" {
			items[i] += "/" + step
		}
		items[i] += strings.Replace(nth, "L", "#L", 1)
	}
	return strings.Join(items, ","), nil
}

// boundedYears ends open ranges of years where AWS does. The parser would list
// two billion of them.
func boundedYears(field string) string {
	if field == "*" {
		return field
	}
	items := strings.Split(field, ",")
	for i, item := range items {
		from, step, stepped := strings.Cut(item, "/")
		if from == "*" {
			from = fmt.Sprintf("%d-%d", firstYear, lastYear)
		} else if stepped && !strings.Contains(from, "-") {
			from += fmt.Sprintf("-%d", lastYear)
		}
		items[i] = strings.TrimSuffix(from+"/"+step, "/")
	}
	return strings.Join(items, ",")
}

// members lists the bits of a set that lie below a limit.
func members(set uint64, limit int) []int {
	var list []int
	for set &= 1<<limit - 1; set != 0; set &= set - 1 {
		list = append(list, bits.TrailingZeros64(set))
	}
	return list
}

// String returns the expression as a scheduled action takes it.
func (c Cron) String() string { return "cron(" + strings.Join(c.fields[:], " ") + ")" }

// Times returns the minutes of the day at which the schedule fires.
func (c Cron) Times() []units.Minutes { return c.times }

// Weekly returns the days on which the schedule fires, if every week is the same.
func (c Cron) Weekly() (Weekdays, bool) {
	d := c.days
	if len(members(d.Dom, 32)) < 31 || len(members(d.Month, 13)) < 12 || d.Year != nil || len(d.DowConstraints) > 0 {
		return 0, false
	}
	var days Weekdays
	for _, fromSunday := range members(d.Dow, 7) {
		days |= DayOf(units.Minutes(fromSunday-1) * units.Day)
	}
	return days, true
}

// OnAnyWeekday reports whether the schedule names dates that fall on other days
// of the week from year to year.
func (c Cron) OnAnyWeekday() bool {
	return c.fields[dayOfWeekField] == "?" && !strings.Contains(c.fields[dayOfMonthField], "W") && c.days.Year == nil
}

// YearFrom returns the first year, from the given one on, in which the schedule fires.
func (c Cron) YearFrom(year int) (int, bool) {
	next := c.days.Next(time.Date(year, 1, 1, 0, 0, -1, 0, time.UTC))
	return next.Year(), !next.IsZero()
}

// Runs returns the times at which the schedule fires, from one time up to another.
func (c Cron) Runs(from, to time.Time) []time.Time {
	const zoneMargin = 48 * time.Hour
	var runs []time.Time
	for day := c.days.Next(from.UTC().Add(-zoneMargin)); !day.IsZero() && day.Before(to.Add(zoneMargin)); day = c.days.Next(day) {
		y, m, d := day.Date()
		for _, minute := range c.times {
			if t := time.Date(y, m, d, 0, int(minute), 0, 0, c.Zone); !t.Before(from) && t.Before(to) {
				runs = append(runs, t)
			}
		}
	}
	return runs
}

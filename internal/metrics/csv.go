package metrics

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// parseCSV reads a download of the CloudWatch console, of Grafana, or any table
// with a column for each series or a row for each point.
func parseCSV(data []byte) ([]*Series, error) {
	g, err := findGrid(data)
	if err != nil {
		return nil, err
	}
	if len(g.lines) == 0 {
		return nil, errNoTable
	}
	times, wallClock, err := g.times()
	if err != nil {
		return nil, err
	}
	if value, keys := g.longForm(); len(keys) > 0 {
		return g.seriesByRow(value, keys, times, wallClock)
	}
	var all []*Series
	for i := range g.columns {
		if i == g.time || g.split && i == g.time+1 {
			continue
		}
		s := g.describe(i)
		values, err := g.numbers(i)
		if s.rows, s.problem = times, cmp.Or(checkStatus(s.Names[0], g.headCell("StatusCode", i), false), err); err == nil {
			s.add(times, values, wallClock)
		}
		all = append(all, s)
	}
	return all, nil
}

func (g *grid) numbers(column int) ([]float64, error) {
	return readNumbers(g.columns[column], g.separator, func(row int) int { return g.lines[row] })
}

// header returns the cell above a column's data.
func (g *grid) header(column int) string {
	if len(g.head) == 0 || column >= len(g.head[len(g.head)-1]) {
		return ""
	}
	return g.head[len(g.head)-1][column]
}

// headCell returns a column's cell in one of the console's header rows.
func (g *grid) headCell(row string, column int) string {
	for _, cells := range g.head {
		if column < len(cells) && g.time < len(cells) && strings.EqualFold(strings.ReplaceAll(cells[g.time], "_", " "), row) {
			return cells[column]
		}
	}
	return ""
}

func (g *grid) describe(column int) *Series {
	s := &Series{Label: g.header(column)}
	if full := g.headCell("Full label", column); full != "" {
		s.Names, s.Label = []string{g.headCell("Id", column), full, g.header(column)}, full
	} else {
		for _, row := range slices.Backward(g.head) { // a row of units may stand under the headings
			if column < len(row) {
				s.Names = append(s.Names, row[column])
			}
		}
	}
	s.Names = append(slices.DeleteFunc(s.Names, func(name string) bool { return name == "" }), strconv.Itoa(column+1))
	return s
}

// longForm returns the column of values and those that name their series, if
// the table has a row for each point.
func (g *grid) longForm() (value int, keys []int) {
	value = -1
	for i := range g.columns {
		switch strings.ToLower(g.header(i)) {
		case "value":
			value = i
		case "series", "metric", "query", "group", "name", "label":
			keys = append(keys, i)
		}
	}
	if value < 0 {
		return value, nil
	}
	return value, keys
}

func (g *grid) seriesByRow(value int, keys []int, times []int64, wallClock bool) ([]*Series, error) {
	values, err := g.numbers(value)
	if err != nil {
		return nil, err
	}
	var all []*Series
	byLabel, names := map[string]*Series{}, make([]string, len(keys))
	for row := range times {
		for i, key := range keys {
			names[i] = g.columns[key][row]
		}
		label := strings.Join(names, " ")
		if byLabel[label] == nil {
			byLabel[label] = &Series{Names: append(slices.Clone(names), g.header(value)), Label: label}
			if all = append(all, byLabel[label]); len(all) > MaxSeries {
				return nil, errTooManySeries
			}
		}
		byLabel[label].add(times[row:row+1], values[row:row+1], wallClock)
	}
	return all, nil
}

package metrics

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// numberStyle is one way to write a number.
type numberStyle struct {
	shape *regexp.Regexp
	plain *strings.Replacer
}

var (
	pointStyle = numberStyle{
		regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}([,'’ \x{a0}\x{202f}]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?([eE][+-]?\d+)?$`),
		strings.NewReplacer(",", "", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", ""),
	}
	commaStyle = numberStyle{
		regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}([.'’ \x{a0}\x{202f}]\d{3})+)(,\d*)?([eE][+-]?\d+)?$`),
		strings.NewReplacer(".", "", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "", ",", "."),
	}
	withUnit = regexp.MustCompile(`^[\d.,]+\s*[A-Za-z][A-Za-z/]*$`)
)

func absent(cell string) bool {
	if cell != "" && cell[0] >= '0' && cell[0] <= '9' {
		return false
	}
	return slices.Contains([]string{"", "null", "nan", "na", "n/a", "#n/a", "none", "undefined", "-", "–", "—"}, strings.ToLower(cell))
}

// read returns the cells' values, NaN where absent, or the position of the first that is no number.
func (s *numberStyle) read(cells []string) (values []float64, bad int) {
	values = make([]float64, len(cells))
	for i, cell := range cells {
		if absent(cell) {
			values[i] = math.NaN()
			continue
		}
		var err error
		if values[i], err = strconv.ParseFloat(cell, 64); err == nil && (s == &pointStyle || !strings.Contains(cell, ".")) {
			continue
		}
		cell = strings.TrimSpace(strings.TrimSuffix(cell, "%"))
		if values[i], err = strconv.ParseFloat(s.plain.Replace(cell), 64); err != nil || !s.shape.MatchString(cell) {
			return nil, i
		}
	}
	return values, -1
}

// readNumbers reads a column in the one style that fits all of it. Where both
// do and they differ, as for 1,234, only a comma between the columns settles it.
func readNumbers(cells []string, separator rune, line func(int) int) ([]float64, error) {
	values, bad := pointStyle.read(cells)
	if bad < 0 && separator == ',' {
		return values, nil
	}
	others, otherBad := commaStyle.read(cells)
	switch {
	case bad < 0 && otherBad < 0:
		for i, v := range values {
			if v != others[i] && !math.IsNaN(v) {
				return nil, fmt.Errorf("the number on line %d can be read with a decimal point or a decimal comma, a thousandfold apart; save the file without thousands separators, with commas between the columns", line(i))
			}
		}
		return values, nil
	case bad < 0:
		return values, nil
	case otherBad < 0:
		return others, nil
	case withUnit.MatchString(cells[max(bad, otherBad)]):
		return nil, errors.New("its values are rounded and carry a unit, as in \"166 K\"; download it from Grafana again with \"Formatted data\" turned off")
	default:
		return nil, fmt.Errorf("the value on line %d is not a number, or not written like the others; correct it or leave the cell empty", line(max(bad, otherBad)))
	}
}

// Package item measures DynamoDB items to the byte. No error of it quotes an
// item's names or values.
package item

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-ddbcap/internal/units"
)

// What DynamoDB allows and charges inside an item.
const (
	maxDepth  = 32
	maxDigits = 38

	flagSize        units.Bytes = 1 // a boolean or a null
	containerSize   units.Bytes = 3 // a list or a map
	elementOverhead units.Bytes = 1
)

var (
	errTooDeep  = fmt.Errorf("it is nested more than %d levels deep, which DynamoDB refuses; flatten it", maxDepth)
	errEmptySet = errors.New("it holds an empty set, which DynamoDB refuses; leave the attribute out or use a list")
)

// Kind is a kind of Value.
type Kind int

// The kinds of value.
const (
	Flag Kind = iota // a boolean or a null
	String
	Number
	Set
	List
	Map
)

// Value is a value that is not written as DynamoDB JSON.
type Value struct {
	Kind Kind
	// Name is the attribute's, in an item or a map.
	Name string
	// Text is a string, or the digits of a number.
	Text     string
	Elements []Value
}

// Size returns the size of an item with these attributes: for each, the bytes
// of its name and of its value.
func Size(attributes []Value) (units.Bytes, error) { return sum(attributes, 0, 1) }

func sum(values []Value, overhead units.Bytes, depth int) (units.Bytes, error) {
	var total units.Bytes
	for _, v := range values {
		size, err := v.size(depth)
		if err != nil {
			return 0, err
		}
		total += overhead + units.Bytes(len(v.Name)) + size
	}
	return total, nil
}

func (v Value) size(depth int) (units.Bytes, error) {
	if depth > maxDepth {
		return 0, errTooDeep
	}
	switch v.Kind {
	case String:
		return units.Bytes(len(v.Text)), nil
	case Number:
		return numberSize(v.Text)
	case Set:
		if len(v.Elements) == 0 {
			return 0, errEmptySet
		}
		for _, member := range v.Elements {
			if member.Kind != String && member.Kind != Number {
				return 0, errors.New("it holds a set of something other than strings or numbers, which DynamoDB does not have; use a list")
			}
		}
		return sum(v.Elements, 0, depth)
	case List, Map:
		size, err := sum(v.Elements, elementOverhead, depth+1)
		return containerSize + size, err
	default:
		return flagSize, nil
	}
}

// numberSize cuts the digits into pairs outward from the decimal point, drops
// the pairs of zeros at both ends, and adds a byte, or two if negative. So 15
// is 2 bytes, 1.5 (01|50) is 3 and -42 is 3. Zero is 1, and none is over 21.
func numberSize(text string) (units.Bytes, error) {
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	var exponent int64
	var err error
	if i := strings.IndexAny(digits, "eE"); i >= 0 {
		exponent, err = strconv.ParseInt(digits[i+1:], 10, 32)
		digits = digits[:i]
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	digits = whole + fraction
	if err != nil || digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return 0, errors.New("it holds a number that is not written in decimal digits")
	}
	significant := strings.TrimLeft(digits, "0")
	// The powers of ten of the first and the last digit that is not zero.
	first := exponent + int64(len(significant)-len(fraction)) - 1
	significant = strings.TrimRight(significant, "0")
	last := first - int64(len(significant)) + 1
	switch {
	case significant == "":
		return 1, nil
	case len(significant) > maxDigits || first > 125 || first < -130:
		return 0, fmt.Errorf("it holds a number that DynamoDB refuses, with over %d significant digits or outside 1E-130 to 9.9E+125; round it", maxDigits)
	}
	size := units.Bytes(2 + first>>1 - last>>1)
	if negative {
		size++
	}
	return min(size, 21), nil
}

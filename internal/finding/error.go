package finding

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Error is a mistake in the input, tied to the argument that holds it.
type Error struct {
	Field Field
	// Summary is short and holds no values.
	Summary string
	// Detail gives the value, the rule and the way out.
	Detail string
	// Consulted names the other arguments and blocks that the rule looked at.
	// While one of them is still unknown, the error may not be one.
	Consulted []string
}

func (e *Error) Error() string {
	if len(e.Field) == 0 {
		return e.Detail
	}
	return e.Field.String() + ": " + e.Detail
}

// Given records the other arguments that the rule consulted.
func (e *Error) Given(names ...string) {
	e.Consulted = append(e.Consulted, names...)
}

// DependsOn reports whether the value of a field could undo the error.
func (e *Error) DependsOn(f Field) bool {
	return e.Field.Within(f) || slices.ContainsFunc(f, func(s Step) bool {
		return s.Kind == Attribute && slices.Contains(e.Consulted, s.Name)
	})
}

// Errors collects mistakes so that all of them are reported together.
type Errors []*Error

// Add records a mistake at a field.
func (es *Errors) Add(at Field, summary, format string, args ...any) *Error {
	e := &Error{Field: at, Summary: summary, Detail: fmt.Sprintf(format, args...)}
	*es = append(*es, e)
	return e
}

// String lists the mistakes, one to a line.
func (es Errors) String() string {
	lines := make([]string, len(es))
	for i, e := range es {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Number is any numeric argument.
type Number interface {
	~int | ~int64 | ~float64
}

// InRange returns an optional argument, or its default when it is absent. A
// value outside lo to hi is recorded as a mistake and also gives the default,
// so that checking can go on.
func InRange[N Number](es *Errors, at Field, v *N, fallback, lo, hi N) N {
	if v == nil {
		return fallback
	}
	if *v >= lo && *v <= hi {
		return *v
	}
	es.Add(at, "Value out of range", "%s is %s, but it must be from %s to %s. Choose a value in that range.",
		at.Name(), plain(*v), plain(lo), plain(hi))
	return fallback
}

func plain[N Number](n N) string {
	format := byte('f')
	if size := math.Abs(float64(n)); size >= 1e18 || size != 0 && size < 1e-9 {
		format = 'g'
	}
	return strconv.FormatFloat(float64(n), format, -1, 64)
}

// OneOf returns the choice that an optional argument names in any letter case,
// or the default when it is absent or names none.
func OneOf[S ~string](es *Errors, at Field, v *string, fallback S, choices ...S) S {
	if v == nil {
		return fallback
	}
	for _, c := range choices {
		if strings.EqualFold(*v, string(c)) {
			return c
		}
	}
	es.Add(at, "Unknown choice", "%s is %s, which is not a choice here. Use %s.", at.Name(), Quote(*v), List(choices, "or"))
	return fallback
}

// ExactlyOneOf is OneOf for an argument that is also an output. Such a value
// cannot be rewritten, so a near miss is a mistake that gives the spelling.
func ExactlyOneOf[S ~string](es *Errors, at Field, v *string, fallback S, choices ...S) S {
	if v == nil {
		return fallback
	}
	loose := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	for _, c := range choices {
		if *v != string(c) && strings.EqualFold(loose(*v), loose(string(c))) {
			es.Add(at, "Wrong spelling", "%s is %s, but it is also an output and must be spelled exactly. Write %q.", at.Name(), Quote(*v), c)
			return c
		}
	}
	return OneOf(es, at, v, fallback, choices...)
}

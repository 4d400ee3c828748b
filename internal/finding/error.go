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

func (e *Error) String() string {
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

// Has reports whether there is a mistake at or within a field.
func (es Errors) Has(at Field) bool {
	return slices.ContainsFunc(es, func(e *Error) bool { return e.Field.Within(at) })
}

// String lists the mistakes, one to a line.
func (es Errors) String() string {
	lines := make([]string, len(es))
	for i, e := range es {
		lines[i] = e.String()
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

// AtMost checks how many blocks or elements a top-level argument has.
func AtMost(es *Errors, name string, count, limit int) bool {
	if count > limit {
		es.Add(At(name), "Too many values", "%s is given %s times, and the limit is %s. Merge or remove some.", name, Figure(count), Figure(limit))
	}
	return count <= limit
}

// Names keeps track of values that must differ from block to block.
type Names map[string]Field

// Claim takes a value for a field, and reports whether it was free. The
// consulted arguments are the others that the value is made from.
func (n Names) Claim(es *Errors, at Field, name string, consulted ...string) bool {
	first, taken := n[name]
	switch {
	case name == "":
		es.Add(at, "Empty value", "%s is empty. Give it a value.", at.Name())
		return false
	case taken:
		es.Add(at, "Repeated value", "%s is %s here and in %s. Each may be used once: change or remove one.", at.Name(), Quote(name), first).Given(consulted...)
	default:
		n[name] = at
	}
	return !taken
}

// Arg is an optional argument, and whether it is set.
type Arg struct {
	Name string
	Set  bool
}

// Is describes an optional argument.
func Is[T any](name string, v *T) Arg { return Arg{name, v != nil} }

// Forbid reports each of a block's arguments that is set although it does not
// apply. The reason completes "name is set, but"; it rests on the consulted arguments.
func Forbid(es *Errors, block Field, args []Arg, reason string, consulted ...string) {
	for _, a := range args {
		if a.Set {
			es.Add(block.Attr(a.Name), "Argument does not apply", "%s is set, but %s. Remove it.", a.Name, reason).Given(consulted...)
		}
	}
}

// Exclusive reports every argument after the first that is set, and returns whether any is.
func Exclusive(es *Errors, block Field, args ...Arg) bool {
	first := slices.IndexFunc(args, func(a Arg) bool { return a.Set })
	if first >= 0 {
		Forbid(es, block, args[first+1:], "so is "+args[first].Name+", and only one of them can be")
	}
	return first >= 0
}

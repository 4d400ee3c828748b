package provider

import (
	"context"
	"math"
	"math/big"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/shopspring/decimal"

	"terraform-provider-ddbcap/internal/units"
)

// output declares one computed attribute of a T. Schema and encoding both come from it.
type output[T any] struct {
	name      string
	attribute schema.Attribute
	encode    func(T) tftypes.Value
}

// codec writes one kind of value.
type codec[V any] struct {
	wire   tftypes.Type
	encode func(V) tftypes.Value
	// nested has the attributes of an object.
	nested    *schema.NestedAttributeObject
	attribute func(description string) schema.Attribute
}

func out[T, V any](name string, c codec[V], get func(T) V, description string) output[T] {
	return output[T]{name, c.attribute(description), func(from T) tftypes.Value { return c.encode(get(from)) }}
}

// from makes the outputs of a part into outputs of the whole.
func from[T, V any](part func(T) V, outputs []output[V]) []output[T] {
	lifted := make([]output[T], len(outputs))
	for i, o := range outputs {
		lifted[i] = output[T]{o.name, o.attribute, func(whole T) tftypes.Value { return o.encode(part(whole)) }}
	}
	return lifted
}

func plainCodec[V, W any](typ attr.Type, convert func(V) W) codec[V] {
	wire := typ.TerraformType(context.Background())
	return codec[V]{
		wire: wire, encode: func(v V) tftypes.Value { return tftypes.NewValue(wire, convert(v)) },
		attribute: func(description string) schema.Attribute {
			return attribute(typ, description, presence{computed: true})
		},
	}
}

var (
	boolean = plainCodec(types.BoolType, func(b bool) bool { return b })
	money   = plainCodec(types.NumberType, func(usd decimal.Decimal) *big.Float { return exactly(usd.String()) })
)

func text[S ~string]() codec[S] {
	return plainCodec(types.StringType, func(s S) string { return string(s) })
}

func whole[N ~int | ~int64]() codec[N] {
	return plainCodec(types.NumberType, func(n N) int64 { return int64(n) })
}

// rounded writes a measure to so many decimal places. One that is not zero
// keeps at least three significant digits, and so never reads as zero.
func rounded[N ~float64](places int) codec[N] {
	return plainCodec(types.NumberType, func(n N) *big.Float {
		if size := math.Abs(float64(n)); size < units.Tolerance {
			return new(big.Float)
		} else if size < math.Pow10(2-places) {
			return exactly(strconv.FormatFloat(float64(n), 'g', 3, 64))
		}
		return exactly(strconv.FormatFloat(float64(n), 'f', places, 64))
	})
}

// exactly makes a number that reaches Terraform as these decimal digits, so that
// 47.45 times 12 is 569.4 there too. A float64 would arrive as binary.
func exactly(digits string) *big.Float {
	const precision = 128 // any more only makes printing it slower
	number, _, _ := big.ParseFloat(digits, 10, precision, big.ToNearestEven)
	return number
}

// nullIf writes null in place of some values.
func nullIf[V any](c codec[V], absent func(V) bool) codec[V] {
	encode := c.encode
	c.encode = func(v V) tftypes.Value {
		if absent(v) {
			return tftypes.NewValue(c.wire, nil)
		}
		return encode(v)
	}
	return c
}

// nullIfZero writes null for the zero value.
func nullIfZero[V comparable](c codec[V]) codec[V] {
	return nullIf(c, func(v V) bool { return v == *new(V) })
}

// pointer writes null for nil.
func pointer[V any](c codec[V]) codec[*V] {
	return nullIfZero(codec[*V]{wire: c.wire, attribute: c.attribute, encode: func(v *V) tftypes.Value { return c.encode(*v) }})
}

func object[V any](outputs ...output[V]) codec[V] {
	nested := &schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{}}
	for _, o := range outputs {
		nested.Attributes[o.name] = o.attribute
	}
	nested.CustomType = nested.Type() // as for a block
	describe := func(description string) schema.Attribute {
		return schema.SingleNestedAttribute{Attributes: nested.Attributes, CustomType: nested.CustomType, MarkdownDescription: description, Computed: true}
	}
	wire := nested.CustomType.TerraformType(context.Background())
	return codec[V]{wire: wire, nested: nested, attribute: describe, encode: func(v V) tftypes.Value {
		values := make(map[string]tftypes.Value, len(outputs))
		for _, o := range outputs {
			values[o.name] = o.encode(v)
		}
		return tftypes.NewValue(wire, values)
	}}
}

// mapOf writes a map, which is empty and not null for nil.
func mapOf[K ~string, V any](element codec[V]) codec[map[K]V] {
	c := plainCodec(types.MapType{ElemType: element.elementType()}, func(m map[K]V) map[string]tftypes.Value {
		values := make(map[string]tftypes.Value, len(m))
		for key, v := range m {
			values[string(key)] = element.encode(v)
		}
		return values
	})
	if element.nested != nil {
		c.attribute = func(description string) schema.Attribute {
			return schema.MapNestedAttribute{NestedObject: *element.nested, MarkdownDescription: description, Computed: true}
		}
	}
	return c
}

// listOf writes a list, which is empty and not null for nil.
func listOf[V any](element codec[V]) codec[[]V] {
	c := plainCodec(types.ListType{ElemType: element.elementType()}, func(list []V) []tftypes.Value {
		values := make([]tftypes.Value, len(list))
		for i, v := range list {
			values[i] = element.encode(v)
		}
		return values
	})
	if element.nested != nil {
		c.attribute = func(description string) schema.Attribute {
			return schema.ListNestedAttribute{NestedObject: *element.nested, MarkdownDescription: description, Computed: true}
		}
	}
	return c
}

func (c codec[V]) elementType() attr.Type { return c.attribute("").GetType() }

// keyed makes a map of a list.
func keyed[K ~string, V any](list []V, key func(V) K) map[K]V {
	m := make(map[K]V, len(list))
	for _, v := range list {
		m[key(v)] = v
	}
	return m
}

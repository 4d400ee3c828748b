package item

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"terraform-provider-ddbcap/internal/datafile"
	"terraform-provider-ddbcap/internal/units"
)

var errNotTyped = errors.New(`it is not DynamoDB JSON, in which every value is wrapped in its type, as in {"id": {"S": "a"}, "count": {"N": "1"}}`)

// SizeOfJSON returns the size of one item written as DynamoDB JSON.
func SizeOfJSON(text string) (units.Bytes, error) {
	data := []byte(text)
	r := newReader(data)
	size, err := r.item(func([]byte, units.Bytes) {})
	if err == nil {
		if _, rest := r.ReadToken(); !errors.Is(rest, io.EOF) {
			err = errors.New("there is more after the item; give one item")
		}
	}
	return size, datafile.JSONError(data, err)
}

// reader measures DynamoDB JSON as it streams by.
type reader struct {
	*jsontext.Decoder
	// name and scratch are reused for the attribute at hand and for its strings.
	name, scratch []byte
}

func newReader(data []byte) *reader {
	return &reader{Decoder: jsontext.NewDecoder(bytes.NewBuffer(data), datafile.JSONOptions)}
}

// each reads an object or an array, calling visit for every member or element.
func (r *reader) each(open jsontext.Kind, visit func() error) error {
	if token, err := r.ReadToken(); err != nil && !errors.Is(err, io.EOF) {
		return err
	} else if token.Kind() != open {
		return errNotTyped
	}
	for kind := r.PeekKind(); kind != '}' && kind != ']'; kind = r.PeekKind() {
		if err := visit(); err != nil {
			return err
		}
	}
	_, err := r.ReadToken()
	return err
}

// text reads a string, which stays valid until the next read.
func (r *reader) text() ([]byte, error) {
	raw, err := r.ReadValue()
	switch {
	case err != nil:
		return nil, err
	case raw.Kind() != '"':
		return nil, errNotTyped
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1], nil
	}
	if r.scratch, err = jsontext.AppendUnquote(r.scratch[:0], raw); err != nil {
		return nil, errors.New("it holds a string that is not valid Unicode")
	}
	return r.scratch, nil
}

// item reads an item and shows each attribute's name and size, name included.
func (r *reader) item(show func(name []byte, size units.Bytes)) (units.Bytes, error) {
	var total units.Bytes
	err := r.each('{', func() error {
		name, err := r.text()
		if err != nil {
			return err
		}
		r.name = append(r.name[:0], name...)
		size, err := r.typed(1)
		size += units.Bytes(len(r.name))
		show(r.name, size)
		total += size
		return err
	})
	return total, err
}

// typed reads a value such as {"S": "text"}.
func (r *reader) typed(depth int) (size units.Bytes, err error) {
	if depth > maxDepth {
		return 0, errTooDeep
	}
	types := 0
	err = r.each('{', func() error {
		tag, err := r.text()
		if err != nil {
			return err
		}
		if r.PeekKind() == 'n' { // some SDKs write every type, the unused ones as null
			return r.SkipValue()
		}
		types++
		size, err = r.content(tag, depth)
		return err
	})
	if err == nil && types != 1 {
		err = errNotTyped
	}
	return size, err
}

func (r *reader) content(tag []byte, depth int) (size units.Bytes, err error) {
	add := func(more units.Bytes, err error) error {
		size += more
		return err
	}
	switch string(tag) {
	case "S", "N", "B":
		return r.scalar(tag[0])
	case "BOOL", "NULL":
		if kind := r.PeekKind(); kind != 't' && kind != 'f' {
			return 0, errNotTyped
		}
		return flagSize, r.SkipValue()
	case "SS", "NS", "BS":
		kind, members := tag[0], 0
		err = r.each('[', func() error { members++; return add(r.scalar(kind)) })
		if err == nil && members == 0 {
			err = errEmptySet
		}
	case "L":
		size = containerSize
		err = r.each('[', func() error { size += elementOverhead; return add(r.typed(depth + 1)) })
	case "M":
		size = containerSize
		err = r.each('{', func() error {
			name, err := r.text()
			if err != nil {
				return err
			}
			size += elementOverhead + units.Bytes(len(name))
			return add(r.typed(depth + 1))
		})
	default:
		err = errNotTyped
	}
	return size, err
}

func (r *reader) scalar(kind byte) (units.Bytes, error) {
	read := r.text
	if kind == 'N' && r.PeekKind() == '0' {
		read = func() ([]byte, error) { return r.ReadValue() }
	}
	text, err := read()
	switch {
	case err != nil:
		return 0, err
	case kind == 'N':
		return numberSize(string(text))
	case kind == 'B':
		if text, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "=")); err != nil {
			return 0, errors.New("it holds a binary value that is not base64")
		}
	}
	return units.Bytes(len(text)), nil
}

package datafile

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DecodeJSON fills a value from JSON, matching names in any letter case.
func DecodeJSON[T any](data []byte, into *T) error {
	return JSONError(data, json.Unmarshal(data, into, JSONOptions))
}

// JSONOptions are the options with which users' JSON is read.
var JSONOptions = json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// JSONError rewords a decoder's error to give the line, and nothing of the
// file's content or of Go's types. Other errors pass unchanged.
func JSONError(data []byte, err error) error {
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if e.ByteOffset >= int64(len(bytes.TrimSpace(data))) {
			return errors.New("its JSON is cut short; save it again in full")
		}
		return fmt.Errorf("line %d is not valid JSON; use the file as it was exported, without comments or edits", Line(data, e.ByteOffset))
	}
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		if own, ok := errors.AsType[Problem](e.Err); ok {
			return fmt.Errorf("line %d: %w", Line(data, e.ByteOffset), own)
		}
		return fmt.Errorf("line %d holds a kind of value that does not belong there; use the file as it was exported", Line(data, e.ByteOffset))
	}
	return err
}

// Problem is an error from a type's own JSON decoding that is fit to show.
type Problem string

func (p Problem) Error() string { return string(p) }

// Line returns the number of the line that holds a byte.
func Line(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(max(offset, 0), int64(len(data)))], []byte("\n"))
}

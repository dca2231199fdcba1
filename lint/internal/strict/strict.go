// Package strict reads the files in which any fault stops the run, such as the config and the baseline.
package strict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Reader takes the values of one file apart, and keeps the first fault that it meets.
type Reader struct {
	Path, Text string
	// Err starts with the file, the line and the column.
	Err error
}

// Fail records a fault, unless there is one already.
func (r *Reader) Fail(span source.Span, format string, arguments ...any) {
	if r.Err != nil {
		return
	}
	at := source.NewLines(r.Text).Position(span.Start)
	r.Err = &Error{Path: r.Path, At: at, Message: fmt.Sprintf(format, arguments...)}
}

// FailKind records that a value is not of the kind wanted. Blank text does not count as text.
func (r *Reader) FailKind(value *document.Value, wanted document.Kind) {
	if wanted == document.Text {
		r.Fail(value.Place(), "%s has to be some text", cmp.Or(value.Key, "this item"))
		return
	}
	example := document.Value{Kind: wanted}
	r.Fail(value.Place(), "expected %s, found %s", example.Shape(), value.Shape())
}

// FailMissing records that a mapping lacks a key.
func (r *Reader) FailMissing(mapping *document.Value, key string) {
	r.Fail(mapping.Place(), "this entry has no %q", key)
}

func (r *Reader) items(value *document.Value, kind document.Kind) []document.Value {
	if value == nil || value.Kind == document.Null {
		return nil
	}
	if value.Kind != kind {
		r.FailKind(value, kind)
		return nil
	}
	return value.Items
}

// List returns the items of an optional list.
func (r *Reader) List(value *document.Value) []document.Value { return r.items(value, document.List) }

// Fields returns the items of an optional mapping.
func (r *Reader) Fields(value *document.Value) []document.Value { return r.items(value, document.Map) }

// Keys refuses a mapping with any other key.
func (r *Reader) Keys(mapping *document.Value, known ...string) {
	for _, field := range r.Fields(mapping) {
		r.OneOf(field.Key, field.KeySpan, "key", known)
	}
}

// Require returns the value of a key, and refuses a mapping that lacks it.
func (r *Reader) Require(mapping *document.Value, key string) *document.Value {
	value := mapping.Get(key)
	if value == nil {
		r.FailMissing(mapping, key)
		return &document.Value{}
	}
	return value
}

// String returns a value that has to be text, and not blank.
func (r *Reader) String(value *document.Value) string {
	if value.Kind != document.Text || value.Blank() {
		r.FailKind(value, document.Text)
	}
	return value.Text
}

// OneOf returns a name that has to be one of those known.
func (r *Reader) OneOf(name string, span source.Span, what string, known []string) string {
	if !slices.Contains(known, name) {
		r.Fail(span, "%s", lint.Unknown(what, name, known))
	}
	return name
}

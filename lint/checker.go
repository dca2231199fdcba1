package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Checker reads one of wisk-lint's own files, and keeps its first fault with the file, the line and the nearest valid name.
type Checker struct {
	Path, Text string
	Err        error
}

// Fail records a fault.
func (c *Checker) Fail(span source.Span, format string, arguments ...any) {
	if c.Err == nil {
		at := source.NewLines(c.Text).Position(span.Start)
		c.Err = fmt.Errorf("%s:%d:%d: %s", c.Path, at.Line, at.Column, fmt.Sprintf(format, arguments...))
	}
}

func (c *Checker) items(value *document.Value, kind document.Kind) []document.Value {
	if value == nil || value.Kind == document.Null {
		return nil
	}
	if value.Kind != kind {
		c.Fail(value.Place(), "expected %s, found %s", (&document.Value{Kind: kind}).Shape(), value.Shape())
		return nil
	}
	return value.Items
}

// List returns the items of an optional list.
func (c *Checker) List(value *document.Value) []document.Value { return c.items(value, document.List) }

// Fields returns the items of an optional mapping.
func (c *Checker) Fields(value *document.Value) []document.Value { return c.items(value, document.Map) }

// Keys refuses a mapping with any other key.
func (c *Checker) Keys(mapping *document.Value, known ...string) {
	for _, field := range c.Fields(mapping) {
		c.OneOf(field.Key, field.KeySpan, "key", known)
	}
}

// Require refuses a mapping that lacks one of the keys, and returns the value of the last.
func (c *Checker) Require(mapping *document.Value, keys ...string) (value *document.Value) {
	for _, key := range keys {
		if value = mapping.Get(key); value == nil {
			c.Fail(mapping.Place(), "this entry has no %q", key)
			value = &document.Value{}
		}
	}
	return value
}

// String returns a value that has to be text, and not blank.
func (c *Checker) String(value *document.Value) string {
	if value.Kind != document.Text || value.Blank() {
		c.Fail(value.Place(), "%s has to be some text", cmp.Or(value.Key, "this item"))
		return "?"
	}
	return value.Text
}

// OneOf returns a name that has to be one of those known.
func (c *Checker) OneOf(name string, span source.Span, what string, known []string) string {
	if !slices.Contains(known, name) {
		c.Fail(span, "%s", Unknown(what, name, known))
	}
	return name
}

// Unknown words the complaint about a name that is not one of those known.
func Unknown(what, name string, known []string) string {
	complaint := fmt.Sprintf("unknown %s %s", what, Quote(name))
	const fewEnoughToList = 8
	limit := max(len(name)/2, 2)
	if len(known) > fewEnoughToList {
		limit = 1 << 10
	}
	nearest, found := suggest.Nearest(name, known, limit)
	if at := slices.IndexFunc(known, func(k string) bool {
		return name != "" && (strings.HasPrefix(k, name) || strings.HasSuffix(k, "/"+name))
	}); at >= 0 {
		if nearest, found = known[at], true; slices.Contains(known, name+"/*") {
			nearest = name + "/*"
		}
	}
	if found {
		return fmt.Sprintf("%s; did you mean %q?", complaint, nearest)
	}
	return complaint + "; use " + Choices(known)
}

package lint

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Checker checks the shape of a pre-commit config for lint/setup, and keeps its first fault.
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

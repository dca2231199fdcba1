package forge

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Fault is one thing that is wrong in a text. Key and Value tell it from the others, wherever its line moves.
type Fault struct {
	Span          source.Span
	Key, Value    string
	Message, Help string
	Fix           []source.Edit
}

// Finding returns the fault as a finding in a file.
func (f Fault) Finding(path string) lint.Finding {
	return lint.Finding{Place: lint.AtSpan(path, f.Key, f.Span), Value: f.Value, Message: f.Message, Help: f.Help, Fix: lint.Edits(f.Fix)}
}

// Unreadable returns the one fault of a file that does not parse.
func Unreadable(problem *document.Problem) Fault {
	return Fault{Span: problem.Span, Value: problem.Message, Message: problem.Message, Help: problem.Help}
}

var quote = lint.Quote

// judge collects the faults of one JSON value.
type judge struct {
	faults []Fault
	// help is for the faults that have no better one.
	help string
}

// add reports a value. Its message reads "<key> is <value>, but <why>".
func (j *judge) add(key string, value *document.Value, why, help string) {
	j.faults = append(j.faults, Fault{Span: brief(value), Key: key, Value: shown(value), Message: key + " is " + shown(value) + ", but " + why, Help: cmp.Or(help, j.help)})
}

// want reports a value, if it is there, that is not the text; "" stands for null.
func (j *judge) want(key string, value *document.Value, text, why string) {
	if value == nil || value.Text == text {
		return
	}
	switch {
	case text == "":
		text = "null"
	case !schema.IsDigits(text):
		text = quote(text)
	}
	j.add(key, value, why, "it should be "+text)
}

// lacks reports a key that a mapping should have.
func (j *judge) lacks(key string, mapping *document.Value, why string) {
	j.faults = append(j.faults, Fault{Span: brief(mapping), Key: key, Message: key + " is missing" + why, Help: j.help})
}

// fits checks a value's shape. What holds between its fields is worth checking only after that.
func (j *judge) fits(shape *jsonschema.Schema, root *document.Value) bool {
	violations := schema.Validate(shape, root, schema.Typed(root))
	for _, v := range violations {
		switch key := cmp.Or(v.Field(), "the value"); {
		case v.Missing != "":
			j.lacks(key, v.Value, "")
		case v.Keyword == "additionalProperties":
			j.faults = append(j.faults, Fault{Span: v.Value.KeySpan, Key: key, Message: v.Message, Help: "delete the key"})
		default:
			j.faults = append(j.faults, Fault{Span: brief(v.Value), Key: key, Value: shown(v.Value), Message: key + " is " + shown(v.Value) + ": " + lint.Shorten(v.Message), Help: j.help})
		}
	}
	return len(violations) == 0
}

// brief is the place of a value: of a list or mapping, only its key or its opening bracket.
func brief(value *document.Value) source.Span {
	switch {
	case value.Kind == document.Text || value.Kind == document.Null:
		return value.Span
	case value.Key != "":
		return value.KeySpan
	default:
		return source.Span{Start: value.Span.Start, End: value.Span.Start + 1}
	}
}

func shown(value *document.Value) string {
	switch {
	case value.Kind == document.Text && value.Style == document.Plain:
		return lint.Shorten(value.Text)
	case value.Kind == document.Text:
		return quote(value.Text)
	case value.Kind == document.List && len(value.Items) == 0:
		return "empty"
	default:
		return value.Shape()
	}
}

func item(list string, index int, key string) string {
	return fmt.Sprintf("%s[%d].%s", list, index, key)
}

// HasKeys reports whether a mapping has all the keys, whatever their values.
func HasKeys(mapping *document.Value, keys ...string) bool {
	return countKeys(mapping, keys) == len(keys)
}

func countKeys(mapping *document.Value, keys []string) (count int) {
	for _, key := range keys {
		if mapping.Get(key) != nil {
			count++
		}
	}
	return count
}

// recordShape returns one of the definitions in the schema of Skill Forge's records.
func recordShape(name string) func() *jsonschema.Schema {
	return sync.OnceValue(func() *jsonschema.Schema { return embeddedSchema("forge-records.schema.json#/$defs/" + name) })
}

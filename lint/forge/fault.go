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
	Span       source.Span
	Key, Value string
	// FormerValue is lint.Finding.FormerValue.
	FormerValue   string
	Message, Help string
	Fix           []source.Edit
}

// Finding returns the fault as a finding in a file.
func (f Fault) Finding(path string) lint.Finding {
	return lint.Finding{
		Place:       lint.AtSpan(path, f.Key, f.Span),
		Value:       f.Value,
		FormerValue: f.FormerValue,
		Message:     f.Message,
		Help:        f.Help,
		Fix:         lint.Edits(f.Fix),
	}
}

// Unreadable returns the one fault of a text that does not parse.
func Unreadable(text string, problem *document.Problem) Fault {
	fault := Fault{Span: problem.Span, FormerValue: problem.Message, Message: problem.Message, Help: problem.Help}
	if problem.Kind == document.Absent {
		fault.Value = "absent"
		return fault
	}
	// The text of the line tells one syntax error from the next, wherever lines move.
	fault.Value = "unreadable " + source.LineAt(text, min(problem.Span.Start, len(text))).Of(text) + problem.Digest
	return fault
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
	j.faults = append(j.faults, Fault{
		Span:    brief(value),
		Key:     key,
		Value:   shown(value).Code,
		Message: key + " is " + shown(value).Text + ", but " + why,
		Help:    cmp.Or(help, j.help),
	})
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

// rootKey is the Key of a fault of the whole JSON value. It is frozen: users' baselines depend on it.
const rootKey = "the value"

// fits checks a value's shape. What holds between its fields is worth checking only after that.
func (j *judge) fits(shape *jsonschema.Schema, root *document.Value) bool {
	violations := schema.Validate(shape, root, schema.Typed(root))
	for _, v := range violations {
		key := cmp.Or(v.Field(), rootKey)
		switch {
		case v.Missing != "":
			j.lacks(key, v.Value, "")
		case v.Keyword == "additionalProperties":
			fault := Fault{Span: v.Value.KeySpan, Key: key, Message: v.Message, Help: "delete the key"}
			j.faults = append(j.faults, fault)
		default:
			j.faults = append(j.faults, Fault{
				Span:    brief(v.Value),
				Key:     key,
				Value:   shown(v.Value).Code,
				Message: cmp.Or(v.Field(), "the value") + " is " + shown(v.Value).Text + ": " + lint.Shorten(v.Message),
				Help:    j.help,
			})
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

func shown(value *document.Value) lint.Phrase {
	switch {
	case value.Kind == document.Text && value.Style == document.Plain:
		return lint.Phrase{Text: lint.Shorten(value.Text), Code: lint.ShortenCode(value.Text)}
	case value.Kind == document.Text:
		return lint.Phrase{Text: quote(value.Text), Code: lint.QuoteCode(value.Text)}
	case value.Kind == document.List && len(value.Items) == 0:
		return lint.Phrase{Text: "empty", Code: "empty"}
	default:
		return lint.Phrase{Text: value.Shape(), Code: value.ShapeCode()}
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
	address := "forge-records.schema.json#/$defs/" + name
	return sync.OnceValue(func() *jsonschema.Schema { return embeddedSchema(address) })
}

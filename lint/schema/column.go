package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/sql"
)

// Typed returns a value as JSON data in which the unquoted numbers and booleans are such.
func Typed(value *document.Value) any {
	return toData(value, func(scalar *document.Value) bool {
		return scalar.Style == document.Plain || scalar.Style == document.Shared
	})
}

func toData(value *document.Value, isTyped func(*document.Value) bool) any {
	switch {
	case value.Is(document.List):
		items := make([]any, len(value.Items))
		for i := range items {
			items[i] = toData(&value.Items[i], isTyped)
		}
		return items
	case value.Is(document.Map):
		fields := make(map[string]any, len(value.Items))
		for i := range value.Items {
			fields[value.Items[i].Key] = toData(&value.Items[i], isTyped)
		}
		return fields
	case value.Is(document.Text) && isTyped(value):
		return scalarData(value.Text)
	default:
		return value.Data()
	}
}

func scalarData(text string) any {
	const longestNumber = 64
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return strings.EqualFold(text, "true")
	}
	// ParseFloat refuses the huge exponents that would make jsonschema's exact arithmetic hang.
	if number, err := strconv.ParseFloat(text, 64); err == nil && len(text) <= longestNumber && json.Valid([]byte(text)) && (number != 0 || !strings.ContainsAny(text, "eE")) {
		return json.Number(text)
	}
	return text
}

// validateEitherWay lets each scalar be the text or the number or boolean that it spells, whichever the
// schema wants: OKF has only text, and Wisk quotes every number when it rewrites a file.
func validateEitherWay(schema *jsonschema.Schema, front *document.Value) []Violation {
	typed := map[*document.Value]bool{}
	validate := func() []Violation {
		return Validate(schema, front, toData(front, func(scalar *document.Value) bool { return typed[scalar] }))
	}
	violations := validate()
	for {
		before := len(typed)
		for _, violation := range violations {
			if violation.Keyword == "type" || violation.Keyword == "enum" || violation.Keyword == "const" || strings.HasSuffix(violation.Keyword, "Of") {
				markTypable(violation.Value, typed, violation.Keyword != "type")
			}
		}
		if len(typed) == before {
			return violations
		}
		violations = validate()
	}
}

func markTypable(value *document.Value, typed map[*document.Value]bool, deep bool) {
	if _, isText := scalarData(value.Text).(string); !isText {
		typed[value] = true
	}
	for i := 0; deep && i < len(value.Items); i++ {
		markTypable(&value.Items[i], typed, deep)
	}
}

type columnKind struct {
	names    string
	expected string
	accepts  func(text string) bool
}

var columnKinds = []columnKind{
	{"BOOLEAN BOOL LOGICAL", "true or false", func(text string) bool {
		return slices.Contains(strings.Fields("true false t f yes no y n 1 0"), strings.ToLower(text))
	}},
	{"TINYINT SMALLINT INTEGER INT BIGINT HUGEINT INT2 INT4 INT8 LONG", "an integer", func(text string) bool {
		digits := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "+")
		return digits != "" && strings.Trim(digits, "0123456789") == ""
	}},
	{"UTINYINT USMALLINT UINTEGER UBIGINT", "an integer that is not negative", func(text string) bool { return strings.Trim(text, "0123456789") == "" }},
	{"DOUBLE FLOAT REAL DECIMAL NUMERIC FLOAT4 FLOAT8", "a number", func(text string) bool {
		_, err := strconv.ParseFloat(text, 64)
		return err == nil
	}},
	{"DATE", "a date, such as 2026-09-07", func(text string) bool {
		_, err := time.Parse(time.DateOnly, text)
		return err == nil
	}},
	{"TIMESTAMP TIMESTAMPTZ DATETIME", "a date and time, such as 2026-09-07T19:25:51Z", isTimestamp},
	{"VARCHAR TEXT STRING CHAR CHARACTER UUID", "text", func(string) bool { return true }},
}

var columnKindByName = func() map[string]columnKind {
	kinds := map[string]columnKind{}
	for _, kind := range columnKinds {
		maps.Insert(kinds, func(yield func(string, columnKind) bool) {
			for name := range strings.FieldsSeq(kind.names) {
				yield(name, kind)
			}
		})
	}
	return kinds
}()

// misfit returns the value, or the item of it, that a column cannot hold, and what the column takes.
// A column of a type that is not known here takes anything.
func misfit(column sql.Type, value *document.Value) (bad *document.Value, expected string) {
	kind, known := columnKindByName[column.Name]
	switch {
	case value.Blank():
		return nil, ""
	case column.Dimensions > 0 && value.Kind != document.List:
		return value, "a list"
	case column.Dimensions > 0:
		column.Dimensions--
		for i := range value.Items {
			if bad, expected = misfit(column, &value.Items[i]); bad != nil {
				return bad, expected
			}
		}
	case known && (value.Kind != document.Text || !kind.accepts(strings.TrimSpace(value.Text))):
		return value, kind.expected
	}
	return nil, ""
}

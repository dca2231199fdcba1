package schema

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/sql"
)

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
		return IsDigits(strings.TrimPrefix(text, "-")) || IsDigits(strings.TrimPrefix(text, "+"))
	}},
	{"UTINYINT USMALLINT UINTEGER UBIGINT", "an integer that is not negative", func(text string) bool {
		return IsDigits(strings.TrimPrefix(text, "+"))
	}},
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

// IsDigits reports whether a text is one or more ASCII digits.
func IsDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

var columnKindByName = sync.OnceValue(func() map[string]columnKind {
	kinds := map[string]columnKind{}
	for _, kind := range columnKinds {
		for name := range strings.FieldsSeq(kind.names) {
			kinds[name] = kind
		}
	}
	return kinds
})

// misfit returns the value, or the item of it, that a column cannot hold, and what the column takes.
// A column of a type that is not known here takes anything.
func misfit(column sql.Type, value *document.Value) (bad *document.Value, expected string) {
	kind, known := columnKindByName()[column.Name]
	switch {
	case value.Blank():
		return nil, ""
	case column.Dimensions > 0 && value.Kind != document.List:
		return value, "a list"
	case column.Dimensions > 0:
		column.Dimensions--
		for i := range value.Items {
			bad, expected = misfit(column, &value.Items[i])
			if bad != nil {
				return bad, expected
			}
		}
	case known && (value.Kind != document.Text || !kind.accepts(strings.TrimSpace(value.Text))):
		return value, kind.expected
	}
	return nil, ""
}

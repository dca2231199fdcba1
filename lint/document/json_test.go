package document_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func decodeJSON(t *testing.T, text string) (data any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&data); err != nil || !json.Valid([]byte(text)) {
		t.Fatalf("%q is not one JSON value: %v", text, err)
	}
	return data
}

// rebuildJSON returns a value as encoding/json would, and demands that every span holds just what it stands for.
func rebuildJSON(t *testing.T, text string, value *document.Value) (data any) {
	switch {
	case value.Kind == document.List:
		items := []any{}
		for i := range value.Items {
			items = append(items, rebuildJSON(t, text, &value.Items[i]))
		}
		data = items
	case value.Kind == document.Map:
		fields := map[string]any{}
		for i := range value.Items {
			fields[decodeJSON(t, value.Items[i].KeySpan.Of(text)).(string)] = rebuildJSON(t, text, value.Get(value.Items[i].Key))
		}
		data = fields
	case value.Style == document.DoubleQuoted:
		offsets := value.JSONOffsets(text)
		if data = value.Text; len(offsets) != len(value.Text)+1 || offsets[len(value.Text)] != value.Span.End-1 {
			t.Fatalf("%q has the offsets %v", value.Span.Of(text), offsets)
		}
	case value.Kind == document.Text:
		data = decodeJSON(t, value.Text)
	}
	if written := value.Span.Of(text); !reflect.DeepEqual(data, decodeJSON(t, written)) || strings.TrimSpace(written) != written {
		t.Fatalf("%q is read as %#v", written, data)
	}
	return data
}

func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{
		"", "1", " null ", "\ufeff{}\r\n", `{"a": [1e3, true, null, {}], "b": "x\"\\", "a": -0.5}`, `["\ud83d\ude00 é\n\ud83d\u0041"]`, `{"a": é}`, `["é`,
		strings.Repeat(`{"a":`, 101) + "1" + strings.Repeat("}", 101),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, problem := document.ParseJSON(text)
		content := strings.TrimPrefix(text, source.BOM)
		switch {
		case problem == nil:
			if !reflect.DeepEqual(rebuildJSON(t, text, value), decodeJSON(t, content)) {
				t.Fatalf("%q is read as %v", text, value)
			}
		case problem.Kind != document.OverLimit && utf8.ValidString(text) && (json.Valid([]byte(content)) || !utf8.ValidString(problem.Span.Of(text))):
			t.Fatalf("%q has the problem %+v", text, problem)
		}
	})
}

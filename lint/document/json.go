package document

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ParseJSON reads a whole JSON file. A string has style DoubleQuoted; a number or boolean is Plain text.
// Of a repeated key, the last value counts.
func ParseJSON(text string) (*Value, *Problem) {
	return ParseJSONAt(text, source.Span{Start: source.LineAt(text, 0).Start, End: len(text)})
}

// ParseJSONAt reads the JSON value that fills a span of a text.
func ParseJSONAt(text string, span source.Span) (*Value, *Problem) {
	if problem := encodingProblem(span.Of(text)); problem != nil {
		problem.Span = source.Span{Start: span.Start + problem.Span.Start, End: span.Start + problem.Span.End}
		return nil, problem
	}
	// Only a whole scan gives the true offset of a syntax error.
	if err := json.Unmarshal([]byte(span.Of(text)), new(json.RawMessage)); err != nil {
		problem := &Problem{Message: "invalid JSON: " + err.Error(), Help: "correct the syntax here"}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			problem.Span = source.Span{Start: span.Start + max(int(syntax.Offset)-1, 0), End: span.Start + int(syntax.Offset)}
		}
		if strings.Contains(err.Error(), "exceeded max depth") {
			problem.Kind, problem.Message, problem.Help = OverLimit, tooDeep, "flatten the value"
		}
		return nil, problem
	}
	r := jsonReader{Decoder: json.NewDecoder(strings.NewReader(span.Of(text))), text: text, base: span.Start}
	r.UseNumber()
	value := r.value(0)
	if r.problem != nil {
		return nil, r.problem
	}
	return &value, nil
}

type jsonReader struct {
	*json.Decoder
	text    string
	base    int
	problem *Problem
}

func (r *jsonReader) offset() int { return r.base + int(r.InputOffset()) }

func (r *jsonReader) value(depth int) (value Value) {
	value.Span.Start = len(r.text) - len(strings.TrimLeft(r.text[r.offset():], yamlSpace+",:"))
	token, err := r.Token()
	if err != nil && !errors.Is(err, io.EOF) || depth > MaxDepth {
		r.problem = &Problem{Kind: OverLimit, Span: source.Span{Start: value.Span.Start, End: r.offset()}, Message: tooDeep, Help: "flatten the value"}
		return value
	}
	switch token := token.(type) {
	case nil:
	case string:
		value.Kind, value.Style, value.Text = Text, DoubleQuoted, token
	case json.Delim:
		value.Kind, value.Style = List, Flow
		if token == '{' {
			value.Kind = Map
		}
		r.items(&value, depth+1)
	default:
		value.Kind, value.Text = Text, r.text[value.Span.Start:r.offset()]
	}
	value.Span.End = r.offset()
	return value
}

func (r *jsonReader) items(parent *Value, depth int) {
	places := map[string]int{}
	for r.problem == nil && r.More() {
		item := r.value(depth)
		if parent.Kind == Map {
			key := item
			item = r.value(depth)
			item.Key, item.KeySpan = key.Text, key.Span
			if at, repeated := places[key.Text]; repeated {
				parent.Items[at] = item
				continue
			}
			places[key.Text] = len(parent.Items)
		}
		parent.Items = append(parent.Items, item)
	}
	_, _ = r.Token() // the closing bracket, which the scan has found
}

// JSONOffsets returns, for each byte of a JSON string's value and for its end, where that is written in the text.
func (v *Value) JSONOffsets(text string) []int {
	offsets := make([]int, 0, len(v.Text)+1)
	at := v.Span.Start + 1
	for _, r := range v.Text {
		size := utf8.RuneLen(r)
		for range size {
			offsets = append(offsets, at)
		}
		switch {
		case text[at] != '\\':
			at += size
		case text[at+1] == 'u':
			at += len(`\u0000`) * utf16.RuneLen(r)
		default:
			at += len(`\n`)
		}
	}
	return append(offsets, at)
}

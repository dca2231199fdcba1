package document

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// ParseJSON reads a whole JSON file. A string has style DoubleQuoted; a number or boolean is Plain text.
// Of a repeated key, the last value counts.
func ParseJSON(text string) (*Value, *Problem) {
	return parseJSON(text, source.Span{Start: source.LineAt(text, 0).Start, End: len(text)}, math.MaxInt)
}

// ParseJSONAt reads the JSON value that fills a span of a text. It is for what other programs wrote,
// and so refuses more than MaxJSONValues.
func ParseJSONAt(text string, span source.Span) (*Value, *Problem) {
	return parseJSON(text, span, MaxJSONValues)
}

func parseJSON(text string, span source.Span, mostValues int) (*Value, *Problem) {
	if problem := EncodingProblem(span.Of(text)); problem != nil {
		problem.Span = source.Span{Start: span.Start + problem.Span.Start, End: span.Start + problem.Span.End}
		return nil, problem
	}
	// encoding/json judges the syntax. Its tokens would cost several times as much as the walk below.
	if data := []byte(span.Of(text)); !json.Valid(data) {
		return nil, jsonProblem(json.Unmarshal(data, new(json.RawMessage)), text, span)
	}
	r := jsonReader{text: text[:span.End], at: span.Start, valuesLeft: mostValues}
	value := r.value(0)
	if r.problem != nil {
		return nil, r.problem
	}
	value.indexKeys()
	return &value, nil
}

func jsonProblem(err error, text string, span source.Span) *Problem {
	problem := &Problem{Message: "invalid JSON: " + err.Error(), Help: "correct the syntax here"}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		start := span.Start + max(int(syntax.Offset)-1, 0)
		for start > span.Start && !utf8.RuneStart(text[start]) {
			start--
		}
		r, size := utf8.DecodeRuneInString(text[start:span.End])
		problem.Span = source.Span{Start: start, End: start + size}
		// encoding/json shows the first byte as if it were the character.
		if size > 1 {
			firstByte := strconv.QuoteRune(rune(text[start]))
			problem.Message = strings.Replace(problem.Message, firstByte, strconv.QuoteRune(r), 1)
		}
	}
	if strings.Contains(err.Error(), "exceeded max depth") {
		problem.Kind, problem.Message, problem.Help = OverLimit, tooDeep, "flatten the value"
	}
	return problem
}

// jsonReader walks text that is known to be valid JSON.
type jsonReader struct {
	text    string
	at      int
	problem *Problem
	// valuesLeft is how many more items of lists and mappings may be read.
	valuesLeft int
	// open holds the items of the lists and mappings that are not closed yet, so that each is allocated once.
	open []Value
}

// next skips to the next value or closing bracket, and returns its first byte.
func (r *jsonReader) next() byte {
	for ; ; r.at++ {
		if c := r.text[r.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
}

func (r *jsonReader) value(depth int) (value Value) {
	first := r.next()
	value.Span.Start = r.at
	switch {
	case depth > MaxDepth:
		span := source.Span{Start: r.at, End: r.at + 1}
		r.problem = &Problem{Kind: OverLimit, Span: span, Message: tooDeep, Help: "flatten the value"}
	case first == '"':
		value.Kind, value.Style, value.Text = Text, DoubleQuoted, r.quoted()
	case first == '[':
		value.Kind, value.Style, value.Items = List, Flow, r.items(false, depth+1)
	case first == '{':
		value.Kind, value.Style, value.Items = Map, Flow, withoutRepeatedKeys(r.items(true, depth+1))
	default:
		for r.at < len(r.text) && r.text[r.at] > ' ' && strings.IndexByte(",]}", r.text[r.at]) < 0 {
			r.at++
		}
		if first != 'n' {
			value.Kind, value.Text = Text, r.text[value.Span.Start:r.at]
		}
	}
	value.Span.End = r.at
	return value
}

func (r *jsonReader) quoted() string {
	start, escaped := r.at, false
	for r.at++; r.text[r.at] != '"'; r.at++ {
		if r.text[r.at] == '\\' {
			r.at, escaped = r.at+1, true
		}
	}
	if r.at++; !escaped {
		return r.text[start+1 : r.at-1]
	}
	var text string
	_ = json.Unmarshal([]byte(r.text[start:r.at]), &text) // it is valid
	return text
}

func (r *jsonReader) items(haveKeys bool, depth int) (items []Value) {
	start := len(r.open)
	for r.at++; r.problem == nil && r.next() != ']' && r.next() != '}'; {
		item := r.value(depth)
		if key := item; haveKeys {
			item = r.value(depth)
			item.Key, item.KeySpan = key.Text, key.Span
		}
		r.open = append(source.WithRoom(r.open, 1), item)
		r.valuesLeft--
		if r.valuesLeft < 0 && r.problem == nil {
			const message = "the JSON has more than 500,000 values"
			r.problem = &Problem{Kind: OverLimit, Span: item.Span, Message: message, Help: "shorten it"}
		}
	}
	if r.problem != nil {
		return nil
	}
	r.at++
	items, r.open = append(items, r.open[start:]...), r.open[:start]
	return items
}

func withoutRepeatedKeys(fields []Value) []Value {
	places, kept := map[string]int{}, fields[:0]
	for _, field := range fields {
		if at, repeated := places[field.Key]; repeated {
			kept[at] = field
		} else {
			places[field.Key], kept = len(kept), append(kept, field)
		}
	}
	return kept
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

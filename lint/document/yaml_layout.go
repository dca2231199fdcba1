package document

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// layoutProblem finds what yaml.v3 lets pass and Wisk's parser does not: a value that goes on at too
// little indentation, or a comment that touches a value. It looks at the items of a block list or mapping.
func layoutProblem(text string, block *Value) *Problem {
	for i := 0; block.Style == Plain && i < len(block.Items); i++ {
		item, start := &block.Items[i], block.Span.Start
		if block.Kind == Map {
			start = item.KeySpan.Start
		}
		before := strings.TrimRight(text[:start], " -")
		if !strings.HasSuffix(before, "\n") {
			continue // merged from elsewhere
		}
		problem := layoutProblem(text, item)
		if item.Style != Plain && item.Style != Shared {
			problem = valueLayoutProblem(text, item, start-len(before), block.Kind == Map || item.Style == Flow)
		}
		if problem != nil {
			return problem
		}
	}
	return nil
}

// valueLayoutProblem checks a value whose key or dash stands at a column. If deeper is set, its lines have to start
// past that column. Wisk's parser relaxes that after the first unquoted scalar, for all but another one.
func valueLayoutProblem(text string, value *Value, column int, deeper bool) *Problem {
	end := value.Span.End
	if value.Style == Block {
		before := strings.TrimRight(text[:value.Span.Start], " ")
		startsLine := strings.HasSuffix(before, "\n")
		indent := value.Span.Start - len(before)
		if deeper && startsLine && indent <= column {
			return shallowLineProblem(text, value.Span.Start)
		}
		end = len(text) - len(strings.TrimLeft(text[value.Span.Start:], "|>+-123456789"))
	}
	if strings.HasPrefix(text[end:], "#") {
		space := source.Edit{Span: source.Span{Start: end, End: end}, Text: " "}
		return &Problem{
			Span:    source.Span{Start: end, End: end + 1},
			Message: "Wisk's parser refuses a comment with no space before it",
			Help:    "add a space",
			Fix:     []source.Edit{space},
		}
	}
	if item := markInFlow(text, value); item != nil {
		return &Problem{
			Span:    item.Span,
			Message: "Wisk's parser refuses this value between brackets, where it ends in a mark of YAML",
			Help:    "put it in quotes",
		}
	}
	return continuationProblem(text, value, column, deeper)
}

func shallowLineProblem(text string, at int) *Problem {
	return &Problem{
		Span:    source.LineAt(text, at),
		Message: "Wisk's parser refuses this line, which goes on with a value and is not indented",
		Help:    "indent it further than the value's key",
	}
}

// continuationProblem checks the indentation of a value's lines after the first, for valueLayoutProblem.
func continuationProblem(text string, value *Value, column int, deeper bool) *Problem {
	first, _, multiline := strings.Cut(value.Span.Of(text), "\n")
	if !multiline || value.Style == Block {
		return nil
	}
	unquoted := unquotedSpans(text, value, nil)
	for at := value.Span.Start + len(first) + 1; at < value.Span.End; {
		line, next := cutLine(text, at)
		content := strings.TrimLeft(line, " ")
		if value.Style == Flow {
			content, _, _ = strings.Cut(strings.TrimLeft(line, " \t"), "#")
		}
		indent := strings.Index(line, content)
		if len(unquoted) > 0 && unquoted[0].Start < at && unquoted[0].End > at {
			indent = unquoted[0].End - at // only what follows an unquoted scalar counts
		}
		for len(unquoted) > 0 && unquoted[0].End <= at+indent {
			unquoted, deeper = unquoted[1:], false
		}
		startsUnquoted := len(unquoted) > 0 && unquoted[0].Start == at+indent
		isShallow := indent < column || indent == column && (deeper || startsUnquoted)
		if isShallow && strings.TrimSpace(content) != "" {
			return shallowLineProblem(text, at)
		}
		at = next
	}
	return nil
}

// markInFlow returns an unquoted scalar such as those of `{a: b:}` and `[-]`.
func markInFlow(text string, flow *Value) *Value {
	for i := 0; flow.Style == Flow && i < len(flow.Items); i++ {
		item := &flow.Items[i]
		if item.Style == Plain {
			endsInColon := flow.Kind == Map && strings.HasSuffix(item.Text, ":")
			isLoneDash := item.Text == "-" && strings.IndexAny(text[item.Span.End:], ",]}") == 0
			if endsInColon || isLoneDash {
				return item
			}
		}
		if found := markInFlow(text, item); found != nil {
			return found
		}
	}
	return nil
}

// unquotedSpans appends the places of the unquoted keys and scalars in a flow list or mapping.
func unquotedSpans(text string, flow *Value, spans []source.Span) []source.Span {
	for i := range flow.Items {
		item := &flow.Items[i]
		if key := item.KeySpan.Of(text); key != "" && key[0] != '"' && key[0] != '\'' {
			spans = append(spans, item.KeySpan)
		}
		switch {
		case item.Style == Flow:
			spans = unquotedSpans(text, item, spans)
		case item.Style == Plain && item.Span.End > item.Span.Start:
			spans = append(spans, item.Span)
		}
	}
	return spans
}

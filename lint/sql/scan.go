package sql

import (
	"strings"
	"unicode"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

type tokenKind uint8

const (
	word tokenKind = iota
	quotedName
	literal
	mark
)

type token struct {
	text string
	kind tokenKind
	span source.Span
}

type tokens []token

func scan(text string) (all tokens, unread *Error) {
	for at := source.LineAt(text, 0).Start; at < len(text); {
		rest := text[at:]
		next := token{kind: mark, text: rest[:1]}
		length := 1
		switch c := rest[0]; {
		case c <= ' ':
			at++
			continue
		case strings.HasPrefix(rest, "--"):
			at = source.LineAt(text, at).End
			continue
		case strings.HasPrefix(rest, "/*"):
			if length = strings.Index(rest[2:], "*/"); length < 0 {
				return all, &Error{source.Span{Start: at, End: at + 2}, "open-comment", "this comment is never closed"}
			}
			at += length + len("/**/")
			continue
		case c == '"' || c == '\'':
			if length = quotedLength(rest); length < 0 {
				return all, &Error{source.Span{Start: at, End: at + 1}, "open-quote", "this quote is never closed"}
			}
			next.kind, next.text = literal, strings.ReplaceAll(rest[1:length-1], rest[:1]+rest[:1], rest[:1])
			if c == '"' {
				next.kind = quotedName
			}
		case isNameRune(rune(c)):
			if length = strings.IndexFunc(rest, func(r rune) bool { return !isNameRune(r) }); length < 0 {
				length = len(rest)
			}
			next.kind, next.text = word, rest[:length]
		}
		next.span = source.Span{Start: at, End: at + length}
		all, at = append(all, next), at+length
	}
	return all, nil
}

func isNameRune(r rune) bool {
	return r == '_' || r >= 0x80 || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func quotedLength(text string) int {
	for at := 1; at < len(text); at++ {
		if text[at] != text[0] {
			continue
		}
		at++
		if at == len(text) || text[at] != text[0] {
			return at
		}
	}
	return -1
}

func (t tokens) startsWith(words ...string) bool {
	for i, expected := range words {
		if i >= len(t) || t[i].kind == quotedName || t[i].kind == literal || !strings.EqualFold(t[i].text, expected) {
			return false
		}
	}
	return true
}

func (t *tokens) take(words ...string) bool {
	found := t.startsWith(words...)
	if found {
		*t = (*t)[len(words):]
	}
	return found
}

func (t *tokens) name() string {
	if len(*t) == 0 || (*t)[0].kind > quotedName {
		return ""
	}
	name := (*t)[0].text
	*t = (*t)[1:]
	return name
}

func (t *tokens) qualifiedName() string {
	name := t.name()
	for t.take(".") {
		name = t.name()
	}
	return name
}

// names takes a list of names in parentheses.
func (t *tokens) names() (names []string) {
	list, _ := t.group()
	for _, item := range list.split(",") {
		if name := item.name(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (t tokens) nesting(at int) int {
	if t[at].kind != mark {
		return 0
	}
	switch t[at].text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	default:
		return 0
	}
}

// group takes what stands between a pair of parentheses. An unclosed one takes everything, and is not found.
func (t *tokens) group() (inside tokens, found bool) {
	if !t.startsWith("(") {
		return nil, false
	}
	depth := 0
	for at := range *t {
		if depth += t.nesting(at); depth == 0 {
			inside, *t = (*t)[1:at], (*t)[at+1:]
			return inside, true
		}
	}
	*t = (*t)[len(*t)-1:]
	return nil, false
}

// split cuts at each separator. A comma does not count inside brackets of any kind.
func (t tokens) split(separator string) (parts []tokens) {
	start, depth := 0, 0
	for at := range t {
		if depth += t.nesting(at); t[at:].startsWith(separator) && (depth == 0 || separator == ";") {
			parts, start = append(parts, t[start:at]), at+1
		}
	}
	return append(parts, t[start:])
}

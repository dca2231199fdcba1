package ecma

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// unsupported names something that ECMA-262 allows, and this package does not. It is an errors.ErrUnsupported.
type unsupported string

func (u unsupported) Error() string { return string(u) + " is not supported" }
func (unsupported) Unwrap() error   { return errors.ErrUnsupported }

func explain(err error) error {
	fault, isSyntax := errors.AsType[*syntax.Error](err)
	switch {
	case !isSyntax:
		return err
	case fault.Code == syntax.ErrInvalidRepeatSize:
		return unsupported("a count above 1000, or out of order, as in " + fault.Expr + ",")
	case strings.HasPrefix(strings.ToLower(fault.Expr), `\p`):
		return unsupported("the Unicode property " + fault.Expr)
	}
	return errors.New(string(fault.Code))
}

// Compile reads a pattern. Its error names the construct that is at fault.
func Compile(pattern string) (*Pattern, error) {
	const mostLookarounds = 100
	t := translator{rest: pattern, lookaroundsLeft: mostLookarounds}
	p := &Pattern{}
	if err := t.fill(p); err != nil {
		return nil, err
	}
	if t.rest != "" {
		return nil, errors.New(string(syntax.ErrUnexpectedParen))
	}
	return p, nil
}

type translator struct {
	rest            string
	lookaroundsLeft int
	inClass         bool
}

// token matches the longest start of a pattern that has one meaning.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:` + strings.Join([]string{
		`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`, `\\u[[:xdigit:]]{4}`, `\\[upP]\{[\w=]+\}`,
		`\\c[A-Za-z]`, `\\k<\w+>`, `\\.`, `\(\?<?[=!]`, `\(\?P?<\w+>`, `\(\?`, `\[\^?\]`, `.`,
	}, "|") + `)`)
})

// fill translates and compiles up to the end of the pattern, or up to a parenthesis that it did not open.
func (t *translator) fill(p *Pattern) error {
	var inGo strings.Builder
	for depth := 0; t.rest != "" && (t.inClass || depth > 0 || t.rest[0] != ')'); {
		next := token().FindString(t.rest)
		if t.inClass && next[0] != '\\' {
			_, size := utf8.DecodeRuneInString(next)
			next = next[:size]
		}
		t.rest = t.rest[len(next):]
		var err error
		switch {
		case next[0] == '\\':
			next, err = t.escape(next)
		case t.inClass:
			t.inClass = next != "]"
			next = strings.ReplaceAll(next, "[", `\[`)
		case next == "(?=" || next == "(?!" || next == "(?<=" || next == "(?<!":
			err = t.lookaround(p, next)
			next = "()"
		case next[0] == '(':
			depth++
			if next != "(?" {
				next = "(?:"
			}
		case next == ")":
			depth--
		default:
			t.inClass = next == "["
			next = plain(next)
		}
		if err != nil {
			return err
		}
		inGo.WriteString(next)
	}
	p.inGo = inGo.String()
	return p.compile()
}

func (t *translator) lookaround(outer *Pattern, opening string) error {
	t.lookaroundsLeft--
	if t.lookaroundsLeft < 0 {
		return unsupported("a pattern with more than 100 lookaheads and lookbehinds")
	}
	inner := &Pattern{isAhead: !strings.Contains(opening, "<"), isNegated: strings.HasSuffix(opening, "!")}
	outer.lookarounds = append(outer.lookarounds, inner)
	if err := t.fill(inner); err != nil {
		return err
	}
	var isClosed bool
	t.rest, isClosed = strings.CutPrefix(t.rest, ")")
	if !isClosed {
		return errors.New(string(syntax.ErrMissingParen))
	}
	return nil
}

func plain(token string) string {
	switch token {
	case "[]":
		return `[^\x00-\x{10FFFF}]`
	case "[^]":
		return `(?s:.)`
	case ".":
		return `[^\n\r\x{2028}\x{2029}]`
	}
	return token
}

// spaces is what \s means in ECMA-262.
const spaces = `\t-\r\x{FEFF}\p{Z}`

func (t *translator) escape(escape string) (string, error) {
	letter, _ := utf8.DecodeRuneInString(escape[1:])
	hasArgument := len(escape) > len(`\x`)
	switch {
	case letter >= '1' && letter <= '9', letter == 'k' && hasArgument:
		return "", unsupported("the backreference " + escape)
	case letter == 'u' && hasArgument:
		return codePoint(escape), nil
	case letter == 'c' && hasArgument:
		return fmt.Sprintf(`\x%02x`, escape[2]%32), nil
	case (letter == 'p' || letter == 'P') && strings.Contains(escape, "="):
		_, value, _ := strings.Cut(escape, "=") // Go tells a script from a category by its name
		return escape[:len(`\p{`)] + value, nil
	case letter == 'b' && t.inClass:
		return `\x08`, nil
	case letter == 's' && t.inClass:
		return spaces, nil
	case letter == 's':
		return "[" + spaces + "]", nil
	case letter == 'S' && !t.inClass:
		return "[^" + spaces + "]", nil
	case letter >= utf8.RuneSelf && hasArgument:
		return escape[1:], nil
	}
	return escape, nil
}

// codePoint translates \uXXXX, a surrogate pair of those, or \u{X}.
func codePoint(escape string) string {
	high, low, isPair := strings.Cut(strings.Trim(escape[len(`\u`):], "{}"), `\u`)
	if !isPair {
		return `\x{` + high + `}`
	}
	first, _ := strconv.ParseUint(high, 16, 16) // token has matched four digits
	second, _ := strconv.ParseUint(low, 16, 16)
	return fmt.Sprintf(`\x{%X}`, utf16.DecodeRune(rune(first), rune(second)))
}

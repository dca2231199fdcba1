package forge

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Citation names the source of a claim, as in [AST:src/app.ts:L12].
type Citation struct {
	Span source.Span
	// Path is set if source code is cited, and First and Last if its lines are too.
	Path        string
	First, Last int
	// Fault is set if the citation is malformed.
	Fault *Fault
}

const tagLength = len("[AST:")

var citationTags = []string{"[AST:", "[SRC:", "[QMD:", "[EXT:"}

// FindCitations returns the citations of a text. They often stand in code spans, so those are searched too.
func FindCitations(text string) (citations []Citation) {
	for at := 0; ; {
		next := strings.IndexByte(text[at:], '[')
		if next < 0 || at+next+tagLength > len(text) {
			return citations
		}
		start := at + next
		at = start + 1
		if !startsCitation(text[start:]) {
			continue
		}
		end, closed := citationEnd(text, start)
		at = end
		citation := Citation{Span: source.Span{Start: start, End: end}}
		body := strings.TrimSuffix(text[start+tagLength:end], "]")
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		isSlice := isWordRune(before) && !strings.ContainsAny(body, "./:")
		if isSlice || isPlaceholder(body) {
			continue
		}
		tag := text[start+len("[") : start+tagLength-len(":")]
		if message, help, fix := citation.read(tag, body, closed); message != "" {
			written := citation.Span.Of(text)
			citation.Fault = &Fault{
				Span: citation.Span, Key: "citation", Value: written,
				Message: "the citation " + quote(written) + " " + message, Help: help, Fix: fix,
			}
		}
		citations = append(citations, citation)
	}
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func startsCitation(text string) bool {
	return len(text) >= tagLength && text[tagLength-1] == ':' && slices.Contains(citationTags, text[:tagLength])
}

// citationEnd counts brackets, since a path may hold some: app/[id]/page.tsx.
func citationEnd(text string, start int) (end int, closed bool) {
	depth := 1
	for end = start + tagLength; end < len(text); end++ {
		switch text[end] {
		case '`', '\r', '\n':
			return end, false
		case '[':
			if startsCitation(text[end:]) {
				return end, false
			}
			depth++
		case ']':
			depth--
			if depth == 0 {
				return end + 1, true
			}
		}
	}
	return end, false
}

// isPlaceholder recognises prose about citations: [AST:...], [SRC:<path>:L<n>], [SRC:file:Lnn].
func isPlaceholder(body string) bool {
	startsBody := func(start string) bool { return strings.HasPrefix(body, start) }
	return body == "..." || body == "…" || body == "*" ||
		slices.ContainsFunc([]string{"<", "{", "file:L", "path:L"}, startsBody)
}

// attemptPattern finds what was meant as a line number.
var attemptPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`:L|:$|(?i:: *(?:l|line ?)?\d|#l\d)`)
})

func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)], rest
}

// cutLines takes "path:L12-L34" apart. More lines, or a remark, may follow. first is "" if it has another form.
func cutLines(body string) (path, first, dash, last string) {
	rest := body
	for found := true; found && first == ""; {
		_, rest, found = strings.Cut(rest, ":L")
		if found {
			path = body[:len(body)-len(rest)-len(":L")]
			first, rest = cutDigits(rest)
		}
	}
	last = first
	if spaced := strings.TrimLeft(rest, " "); spaced != "" {
		mark, size := utf8.DecodeRuneInString(spaced)
		after := strings.TrimLeft(spaced[size:], " ")
		digits, beyond := cutDigits(strings.TrimPrefix(after, "L"))
		if digits != "" && strings.ContainsRune("-–—−‑", mark) {
			dash, last, rest = rest[:len(rest)-len(after)], digits, beyond
		}
	}
	if rest != "" && strings.IndexByte(" ,;+", rest[0]) < 0 {
		first = ""
	}
	return path, first, dash, last
}

// read fills in the citation, and says what is wrong with it.
func (c *Citation) read(tag, body string, closed bool) (message, help string, fix []source.Edit) {
	const form = "write the source as `path:L12` or `path:L12-L34`"
	collection, name, _ := strings.Cut(body, ":")
	switch {
	case !closed:
		return "is not closed", "end it with `]` on the same line", nil
	case strings.TrimSpace(body) == "":
		return "names no source", "name one, or delete the citation", nil
	case tag == "QMD" && (strings.TrimSpace(collection) == "" || strings.TrimSpace(name) == ""):
		return "does not name both a collection and a document", "write it as `[QMD:collection:document]`", nil
	case tag == "QMD" || tag == "EXT":
		return "", "", nil
	}
	path, firstDigits, dash, lastDigits := cutLines(body)
	if firstDigits == "" {
		c.Path = strings.TrimSpace(body)
		if attemptPattern().MatchString(body) {
			return "has a malformed line number", form, nil
		}
		return "", "", nil // it cites a whole file
	}
	first, _ := strconv.Atoi(firstDigits) // too large a number becomes the largest
	last, _ := strconv.Atoi(lastDigits)
	c.Path = strings.TrimSpace(path)
	switch {
	case c.Path == "":
		return "names no file", form, nil
	case first == 0:
		return "names line 0", "lines count from 1", nil
	case last < first:
		return "has a range that ends before it starts", "put the lower line first", nil
	}
	c.First, c.Last = first, last
	if dash != "" && dash != "-" {
		start := c.Span.Start + tagLength + len(path) + len(":L") + len(firstDigits)
		fix = []source.Edit{{Span: source.Span{Start: start, End: start + len(dash)}, Text: "-"}}
		return "has " + quote(dash) + " in its range, so Skill Forge does not verify it", "write a plain hyphen", fix
	}
	return "", "", nil
}

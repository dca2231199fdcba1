package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Slip is a way in which what is meant as a link fails to be one.
type Slip uint8

// The values of Slip.
const (
	// Undefined is [text][label] without a definition of the label.
	Undefined Slip = iota + 1
	// Empty is [text]().
	Empty
	// Spaced is [text](a b.md).
	Spaced
	// Trailed is [text](a.md and more), where the rest is no title.
	Trailed
	// Apart is [text] (a.md).
	Apart
	// Reversed is (text)[a.md].
	Reversed
	// Unclosed is [text](a.md without its parenthesis, or with the full-width ones.
	Unclosed
	// InHTML is a Markdown link in a block of HTML, where Markdown is not read.
	InHTML
)

// MisspelledLink is what is plainly meant as a link, and leads nowhere on GitHub.
type MisspelledLink struct {
	Slip Slip
	Span source.Span
	// Text is the text to show, and Target the destination or the label.
	Text, Target string
	// closer is the offset of its "]".
	closer int
}

// MisspelledLinks parses the body only if it has something that looks like one.
func (d *Document) MisspelledLinks() []MisspelledLink {
	var found []MisspelledLink
	var offsets []int
	mayHaveHTML := strings.Contains(d.Body(), "<")
	blocks := htmlLikeBlocks{text: d.Text, next: d.BodyStart}
	for after := range occurrences(d.Body(), "]") {
		closer := d.BodyStart + after - 1
		link := d.misspelledAt(closer)
		if link.Slip == InHTML && (!mayHaveHTML || !blocks.hold(closer)) {
			continue
		}
		if link.Slip != 0 {
			found = append(found, link)
			offsets = append(offsets, link.Span.Start, link.closer, link.Span.End-1)
		}
	}
	if found == nil {
		return nil
	}
	slices.Sort(offsets)
	parsed := d.markdownAt(offsets)
	found = slices.DeleteFunc(found, func(link MisspelledLink) bool { return !parsed.confirms(link) })
	return slices.Concat(found) // nil if none is left
}

func (m *Markdown) confirms(link MisspelledLink) bool {
	_, isLink := slices.BinarySearch(m.linkClosers, link.closer)
	switch link.Slip {
	case InHTML:
		return covered(m.htmlProse, link.closer)
	case Empty:
		return isLink
	default:
		return !isLink && m.InProse(link.Span.Start) && m.InProse(link.closer) && m.InProse(link.Span.End-1)
	}
}

// htmlLikeBlocks follows, for rising offsets, the lines from one that starts with "<" to the next blank one.
type htmlLikeBlocks struct {
	text string
	// next is the start of the first line that has not been looked at.
	next     int
	isInside bool
}

func (b *htmlLikeBlocks) hold(offset int) bool {
	if blank := strings.LastIndex(b.text[min(b.next, offset):offset], "\n\n"); blank >= 0 {
		b.next += blank + len("\n") // nothing before a blank line counts
	}
	for b.next <= offset {
		var line string
		line, b.next = cutLine(b.text, b.next)
		content := strings.TrimLeft(line, " \t>-*+")
		b.isInside = strings.HasPrefix(content, "<") || b.isInside && strings.TrimSpace(line) != ""
	}
	return b.isInside
}

// misspelledAt judges the text around a "]". It gives InHTML for any sound link, which is a slip only in HTML.
func (d *Document) misspelledAt(closer int) MisspelledLink {
	const reach = 300
	after := d.Text[closer+1 : min(len(d.Text), closer+reach)]
	before := d.Text[max(d.BodyStart, closer-reach):closer]
	opener := strings.LastIndexByte(before, '[')
	if opener < 0 {
		return MisspelledLink{}
	}
	link := MisspelledLink{Text: before[opener+1:], closer: closer}
	link.Span.Start = closer - len(link.Text) - 1
	before = before[:opener]
	if strings.IndexByte(link.Text, ']') >= 0 || strings.HasSuffix(before, `\`) || strings.HasSuffix(link.Text, `\`) {
		return MisspelledLink{}
	}
	if strings.HasSuffix(before, ")") && !strings.HasPrefix(after, "(") {
		return reversed(link, before)
	}

	var length int
	link.Slip, link.Target, length = slipAfter(link.Text, after)
	link.Span.End = closer + 1 + length
	if link.Slip != InHTML && (followsCode(before) || strings.Contains(link.Text, "\n\n")) {
		return MisspelledLink{}
	}
	return link
}

// followsCode reports whether a "[" indexes what stands before it, as in a[i][j]. Scripts without spaces do not count.
func followsCode(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	if last >= utf8.RuneSelf {
		return false
	}
	return unicode.IsLetter(last) || unicode.IsDigit(last) || strings.ContainsRune(`_])"'[{`, last)
}

// slipAfter judges what follows the text of a link, and says how much of that belongs to it.
func slipAfter(text, after string) (slip Slip, target string, length int) {
	switch {
	case strings.HasPrefix(after, "("):
		return slipInDestination(after)
	case strings.HasPrefix(after, "["):
		label, rest, isClosed := strings.Cut(after[1:], "]")
		if isClosed && !strings.HasPrefix(rest, "(") && !strings.HasPrefix(rest, "[") && isReference(text, label) {
			return Undefined, label, len(label) + len("[]")
		}
	case strings.HasPrefix(after, " ("):
		target, _, isClosed := strings.Cut(after[len(" ("):], ")")
		// "[1] (https://example.com)" is a way to cite, and "[x] (a.md)" may be a task.
		if isClosed && strings.HasSuffix(target, ".md") && isAddress(target) && hasWords(text) {
			return Apart, target, len(target) + len(" ()")
		}
	case strings.HasPrefix(after, "（"):
		target, _, isClosed := strings.Cut(after[len("（"):], "）")
		if isClosed && isAddress(target) && hasWords(text) {
			return Unclosed, target, len(target) + len("（）")
		}
	}
	return 0, "", 0
}

func slipInDestination(after string) (slip Slip, target string, length int) {
	line, _, _ := strings.Cut(after[1:], "\n")
	inner, _, isClosed := strings.Cut(line, ")")
	if target, _, isWide := strings.Cut(inner, "）"); isWide && !strings.Contains(target, "（") && isAddress(target) {
		return Unclosed, target, len(target) + len("(）")
	}
	destination := strings.TrimSpace(inner)
	first, _, hasSpace := strings.Cut(destination, " ")
	_, afterFirst, _ := strings.Cut(line, first)
	hasTitle := startsWithTitle(afterFirst) || strings.HasPrefix(first, "<")
	switch {
	case isClosed && (first == "" || first == "<>"):
		return Empty, "", len(inner) + len("()")
	case isClosed && (!hasSpace || hasTitle):
		return InHTML, first, len(inner) + len("()")
	case isClosed && isOneAddress(destination, first):
		return Spaced, destination, len(inner) + len("()")
	case isClosed && (isAddress(first) || isAddress(strings.ReplaceAll(destination, " ", "%20"))):
		return Trailed, destination, len(inner) + len("()")
	case !isClosed && isAddress(first) && strings.HasPrefix(inner, first):
		return Unclosed, first, len(first) + len("(")
	default:
		return 0, "", 0
	}
}

// startsWithTitle reports whether a text starts with a title in quotes, and the parenthesis that ends its link.
func startsWithTitle(text string) bool {
	text = withoutIndent(text)
	if !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") {
		return false
	}
	quote := text[:1]
	_, afterTitle, _ := strings.Cut(strings.ReplaceAll(text[1:], `\`+quote, ""), quote)
	return strings.HasPrefix(withoutIndent(afterTitle), ")")
}

// isOneAddress reports whether the spaces of a destination are a part of it. first is its first word.
func isOneAddress(destination, first string) bool {
	encoded := strings.ReplaceAll(destination, " ", "%20")
	if fileAddress().MatchString(first) || strings.ContainsAny(destination, `"“”[]`) {
		return false
	}
	// Nothing checks a URL afterwards, so it has to go on past its host, and end in the name of a file.
	if _, afterScheme, isURL := strings.Cut(first, "://"); isURL {
		return strings.Contains(afterScheme, "/") && fileAddress().MatchString(encoded)
	}
	return isAddress(encoded)
}

// reversed takes a link whose Text is what stands in the brackets.
func reversed(link MisspelledLink, before string) MisspelledLink {
	opener := strings.LastIndexAny(before, "(\n")
	if opener < 0 || before[opener] != '(' || followsCode(before[:opener]) || !isAddress(link.Text) {
		return MisspelledLink{}
	}
	link.Slip, link.Target, link.Text = Reversed, link.Text, before[opener+1:len(before)-1]
	link.Span = source.Span{Start: link.Span.Start - len(before) + opener, End: link.closer + 1}
	return link
}

const filePattern = `[^\s<>{}$]+\.(md|png|jpe?g|gif|svg|webp|pdf|html)(#\S*)?`

var fileAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + filePattern + `$`) })

var address = sync.OnceValue(func() *regexp.Regexp {
	const (
		web      = `https?://\S+`
		path     = `\.{0,2}/\S+`
		fragment = `#\S+`
	)
	return regexp.MustCompile(`^(` + web + `|` + path + `|` + fragment + `|` + filePattern + `)$`)
})

func isAddress(text string) bool { return address().MatchString(text) }

func hasWords(text string) bool {
	isFootnote := strings.HasPrefix(text, "^")
	return !isFootnote && utf8.RuneCountInString(text) > 1 && strings.ContainsFunc(text, unicode.IsLetter)
}

// isPattern reports whether what stands in brackets has a range of characters or an escape.
func isPattern(text string) bool {
	has := func(mark string) bool { return strings.Contains(text, mark) }
	return slices.ContainsFunc([]string{"a-z", "A-Z", "0-9", "a-f", "A-F", `\`}, has)
}

// isReference tells [the guide][soil] from indexes, citations, patterns, options, and tags such as [Bug][UI].
func isReference(text, label string) bool {
	isOption := strings.HasPrefix(text, "-") || strings.HasPrefix(label, "-")
	if isOption || !hasWords(text) || strings.ContainsAny(label, "[^\n<|") {
		return false
	}
	if isPattern(text) || isPattern(label) {
		return false
	}
	if strings.Contains(strings.TrimSpace(text), " ") {
		// Two phrases side by side are placeholders or citations, as in [Smith 2019][Jones 2020].
		isPhrase := strings.Contains(label, " ")
		return !isPhrase || label == strings.ToLower(label) && !strings.ContainsAny(label, "0123456789")
	}
	// Chat programs write their emoji as [Rose][Rose] or [玫瑰][玫瑰].
	isPlainLabel := !strings.ContainsFunc(label, func(r rune) bool { return r >= utf8.RuneSelf || unicode.IsUpper(r) })
	isShouted := text == strings.ToUpper(text) && text != strings.ToLower(text)
	return isPlainLabel && (!isShouted || strings.EqualFold(text, label))
}

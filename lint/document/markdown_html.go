package document

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// addressAttributes holds, by tag, the attribute that GitHub keeps and takes for an address.
var addressAttributes = map[string]string{"a": "href", "img": "src", "source": "srcset", "video": "src"}

// attribute matches one of a tag, since the tokenizer does not say where they stand.
var attribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s"'<>/=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))`)
})

// htmlState is what one piece of raw HTML leaves open for the next.
type htmlState struct {
	// heading is the open <h1> to <h6>, with its text so far.
	heading *Piece
	// codeDepth counts the open elements whose text is shown as it is.
	codeDepth int
}

// readHTML notes the links, anchors and headings of raw HTML, and the text between its tags.
func (w *bodyWalker) readHTML(lines []text.Segment) {
	if len(lines) == 0 {
		return
	}
	// What stands between the lines, such as the ">" of a quote, is no part of the HTML.
	start := lines[0].Start
	raw := bytes.Repeat([]byte(" "), lines[len(lines)-1].Stop-start)
	for _, line := range lines {
		copy(raw[line.Start-start:], w.body[line.Start:line.Stop])
	}
	w.HTML = append(w.HTML, w.span(start, start+len(raw)))

	if plainTagLength(raw) == len(raw) {
		w.readTag(Piece{string(raw), w.span(start, start+len(raw))})
		return
	}
	tokens := html.NewTokenizer(bytes.NewReader(raw))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		written := Piece{Text: string(tokens.Raw())}
		written.Span = w.span(start, start+len(written.Text))
		start += len(written.Text)
		name, _ := tokens.TagName()
		switch kind {
		case html.StartTagToken, html.SelfClosingTagToken:
			w.startTag(string(name), written)
		case html.EndTagToken:
			w.endTag(string(name))
		case html.TextToken:
			w.htmlText(written)
		}
	}
}

func (w *bodyWalker) readTag(tag Piece) {
	name := tagName(tag.Text[len("<"):])
	if strings.HasPrefix(tag.Text, "</") {
		w.endTag(name)
	} else {
		w.startTag(name, tag)
	}
}

func isHeadingTag(name string) bool {
	return len(name) == 2 && name[0] == 'h' && '1' <= name[1] && name[1] <= '6'
}

func isRawTextTag(name string) bool {
	return name == "pre" || name == "script" || name == "style" || name == "textarea"
}

func isCodeTag(name string) bool { return name == "code" || isRawTextTag(name) }

// tagName returns, in lower case, the letters and digits that follow a "<" or a "</".
func tagName(afterBracket string) string {
	rest := strings.TrimPrefix(afterBracket, "/")
	return strings.ToLower(rest[:wordLength(rest)])
}

// mayHaveTag looks for the start of a tag whose name passes a test.
func mayHaveTag(text string, isWanted func(name string) bool) bool {
	for at := range occurrences(text, "<") {
		if isWanted(tagName(text[at:])) {
			return true
		}
	}
	return false
}

// mayHaveHTMLLink looks for the start of a tag that has one of the addressAttributes.
func mayHaveHTMLLink(text string) bool {
	hasAddress := func(name string) bool { return addressAttributes[name] != "" }
	return mayHaveTag(text, hasAddress) && mayHaveAttribute(text, "href", "src", "srcset")
}

func mayHaveHTMLAnchor(text string) bool {
	return strings.Contains(text, "<") && mayHaveAttribute(text, "id", "name")
}

// mayHaveAttribute looks for one of some names before an "=".
func mayHaveAttribute(text string, names ...string) bool {
	for at := range occurrences(text, "=") {
		// On its way to the "=", a tag may go on to the next line of a quote.
		before := strings.TrimRight(text[:at-1], "> \t\r\n\f")
		for _, name := range names {
			if len(before) >= len(name) && strings.EqualFold(before[len(before)-len(name):], name) {
				return true
			}
		}
	}
	return false
}

func (w *bodyWalker) startTag(name string, tag Piece) {
	if isHeadingTag(name) {
		w.html.heading = &Piece{Span: tag.Span}
	}
	if isCodeTag(name) {
		w.html.codeDepth++
	}
	if !strings.Contains(tag.Text, "=") {
		return
	}
	isSeen := map[string]bool{} // a browser takes the first of two
	for _, match := range attribute().FindAllStringSubmatchIndex(tag.Text, -1) {
		key := strings.ToLower(tag.Text[match[2]:match[3]])
		start, end := max(match[4], match[6], match[8]), max(match[5], match[7], match[9])
		value := Piece{tag.Text[start:end], source.Span{Start: tag.Span.Start + start, End: tag.Span.Start + end}}
		switch {
		case isSeen[key]:
		case key == "id" || key == "name":
			w.htmlAnchors = append(w.htmlAnchors, Piece{html.UnescapeString(value.Text), tag.Span})
		case key == addressAttributes[name]:
			w.addresses(value, key == "srcset")
		}
		isSeen[key] = true
	}
}

// addresses notes an attribute's value as a link. A srcset is a list such as "a.png 1x, b.png 2x".
func (w *bodyWalker) addresses(value Piece, isList bool) {
	items := []string{value.Text}
	if isList {
		items = strings.SplitAfter(value.Text, ", ")
	}
	at := value.Span.Start
	for _, item := range items {
		address := strings.TrimSpace(item)
		if isList {
			address, _, _ = strings.Cut(address, " ")
			address = strings.TrimSuffix(address, ",")
		}
		start := at + strings.Index(item, address)
		if address != "" {
			span := source.Span{Start: start, End: start + len(address)}
			w.Links = append(w.Links, Piece{html.UnescapeString(address), span})
		}
		at += len(item)
	}
}

func (w *bodyWalker) endTag(name string) {
	if isCodeTag(name) {
		w.html.codeDepth = max(w.html.codeDepth-1, 0)
	}
	if heading := w.html.heading; isHeadingTag(name) && heading != nil {
		w.headingTexts = append(w.headingTexts, *heading)
		w.html.heading = nil
	}
}

func (w *bodyWalker) htmlText(written Piece) {
	w.addToHTMLHeading(html.UnescapeString(written.Text))
	if w.html.codeDepth == 0 {
		w.htmlProse = append(w.htmlProse, written.Span)
	}
}

func (w *bodyWalker) addToHTMLHeading(text string) {
	const longest = 1000 // a heading that is never closed would take in all that follows
	if heading := w.html.heading; heading != nil && len(heading.Text) < longest {
		heading.Text += text
	}
}

package document

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	footnote "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Piece is some text of a body, with where it is written.
type Piece struct {
	Text string
	Span source.Span
}

// Heading is a heading's plain text and level.
type Heading struct {
	Piece
	Level int
}

// Markdown is what CommonMark, with GitHub's tables, footnotes and mathematics, finds in a body.
// Each list is in file order.
type Markdown struct {
	// Links are the destinations of links and images, unescaped, in Markdown or in HTML.
	// A reference link is placed at its definition.
	Links     []Piece
	Headings  []Heading
	CodeSpans []Piece
	// CodeBlocks are the lines of code blocks.
	CodeBlocks []source.Span
	// HTML is the raw HTML, comments included.
	HTML []source.Span
	// Footnotes are the labels that have a definition.
	Footnotes []string
	// OverLimit is set, and nothing else, for a body that is past a limit.
	OverLimit *Problem

	notProse []source.Span
	// headingTexts are the texts of all headings, HTML's too, with any space at their ends.
	headingTexts, htmlAnchors []Piece
	// htmlProse is the text in blocks of HTML, outside comments and code.
	htmlProse []source.Span
	// linkClosers are the offsets of the "]" that end the texts of links and images.
	linkClosers []int
}

// Markdown parses the body, once. That costs many times as much as reading the file: see Outline.
func (d *Document) Markdown() *Markdown {
	d.markdownOnce.Do(func() { d.markdown = d.parseBody(markdownParser()) })
	return d.markdown
}

func (d *Document) parseBody(with parser.Parser) *Markdown {
	body := withoutBlankEnd(d.Body())
	if at := tooManyMarksAt(body); at >= 0 {
		return &Markdown{OverLimit: d.pastLimit(manyMarks, at)}
	}
	whole := borrowExtract()
	defer extracts.Put(whole)
	whole.add(body, d.BodyStart)
	return d.parse(with, whole)
}

func (d *Document) parse(with parser.Parser, body *extract) *Markdown {
	walker := &bodyWalker{Markdown: &Markdown{}, body: body.text, inFile: body.inFile, seen: map[*byte]bool{}}
	context := newContext(body.text)
	state := stateOf(context)
	root := with.Parse(text.NewReader(walker.body), parser.WithContext(context))
	if state.passed != nil {
		return &Markdown{OverLimit: d.pastLimit(state.passed, state.passedAt)}
	}
	_ = ast.Walk(root, walker.visit) // visit returns no error
	for _, closer := range state.linkClosers {
		walker.linkClosers = append(walker.linkClosers, body.inFile(closer))
	}
	walker.finish()
	return walker.Markdown
}

// withoutBlankEnd drops the blank lines at the end of a body, which mean nothing.
func withoutBlankEnd(body string) string {
	content := len(strings.TrimRight(body, " \t\r\n"))
	if rest := strings.IndexByte(body[content:], '\n'); rest >= 0 {
		return body[:content+rest+1]
	}
	return body
}

type bodyWalker struct {
	*Markdown
	body   []byte
	inFile func(offset int) int
	// seen holds the first byte of each destination, since many links may share one definition.
	seen map[*byte]bool
	html htmlState
	// imageDepth counts the images around a node. What describes an image is shown as plain text.
	imageDepth int
}

func (w *bodyWalker) span(start, end int) source.Span {
	first := w.inFile(start)
	return source.Span{Start: first, End: first + end - start}
}

// extent returns the lines of a block. Without any, it is an empty span where the block starts.
func (w *bodyWalker) extent(block ast.Node) source.Span {
	lines := block.Lines()
	if lines.Len() == 0 {
		return w.span(max(block.Pos(), 0), max(block.Pos(), 0))
	}
	return w.span(lines.At(0).Start, lines.At(lines.Len()-1).Stop)
}

func (w *bodyWalker) visit(node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		if node.Kind() == ast.KindImage {
			w.imageDepth--
		}
		return ast.WalkContinue, nil
	}
	switch node := node.(type) {
	case *ast.Text:
		if w.html.heading != nil {
			w.addToHTMLHeading(unescape(node.Segment.Value(w.body)))
		}
	case *formula:
		w.notProse = append(w.notProse, w.span(node.Start, node.Stop))
	case *ast.Link:
		w.link(node, node.Destination)
	case *ast.Image:
		w.link(node, node.Destination)
		w.imageDepth++
	case *ast.Heading:
		span := w.extent(node)
		if node.Lines().Len() == 0 {
			span.End++ // its first mark
		}
		plain := w.plainText(node)
		w.Headings = append(w.Headings, Heading{Piece{strings.TrimSpace(plain), span}, node.Level})
		w.headingTexts = append(w.headingTexts, Piece{plain, span})
	case *ast.CodeSpan:
		first, hasText := node.FirstChild().(*ast.Text)
		if last, ok := node.LastChild().(*ast.Text); ok && hasText {
			w.CodeSpans = append(w.CodeSpans, Piece{w.plainText(node), w.span(first.Segment.Start, last.Segment.Stop)})
		}
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		w.CodeBlocks = append(w.CodeBlocks, w.extent(node))
	case *ast.HTMLBlock:
		lines := node.Lines().Sliced(0, node.Lines().Len())
		if node.HasClosure() {
			lines = append(slices.Clip(lines), node.ClosureLine)
		}
		w.readHTML(lines)
	case *ast.RawHTML:
		if w.imageDepth == 0 {
			w.readHTML(node.Segments.Sliced(0, node.Segments.Len()))
		}
	case *footnote.Footnote:
		w.Footnotes = append(w.Footnotes, string(node.Ref))
	}
	return ast.WalkContinue, nil
}

func (w *bodyWalker) link(node ast.Node, destination []byte) {
	if len(destination) == 0 || w.imageDepth > 0 || w.seen[&destination[0]] {
		return
	}
	w.seen[&destination[0]] = true
	// goldmark gives no place for a destination, but nearly always a slice of the body.
	start := cap(w.body) - cap(destination)
	if start < 0 || start >= len(w.body) || &w.body[start] != &destination[0] {
		start = max(node.Pos(), 0)
		if at := bytes.Index(w.body[start:], destination); at >= 0 {
			start += at
		}
	}
	w.Links = append(w.Links, Piece{unescape(destination), w.span(start, min(start+len(destination), len(w.body)))})
}

func unescape(written []byte) string {
	if bytes.IndexByte(written, '\\') < 0 && bytes.IndexByte(written, '&') < 0 {
		return string(written)
	}
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(written))))
}

func (w *bodyWalker) plainText(parent ast.Node) string {
	var plain strings.Builder
	_ = ast.Walk(parent, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		case *formula:
			plain.Write(node.Value(w.body))
		case *ast.AutoLink:
			plain.Write(node.Label(w.body))
		case *ast.Text:
			if node.IsRaw() {
				plain.Write(node.Segment.Value(w.body))
			} else {
				plain.WriteString(unescape(node.Segment.Value(w.body)))
			}
		}
		return ast.WalkContinue, nil
	})
	return plain.String()
}

func (m *Markdown) sortHeadings() {
	slices.SortStableFunc(m.Headings, func(a, b Heading) int { return a.Span.Start - b.Span.Start })
	slices.SortStableFunc(m.headingTexts, func(a, b Piece) int { return a.Span.Start - b.Span.Start })
}

// finish puts the lists into file order.
func (m *Markdown) finish() {
	m.sortHeadings()
	byStart := func(a, b source.Span) int { return a.Start - b.Start }
	slices.SortStableFunc(m.Links, func(a, b Piece) int { return byStart(a.Span, b.Span) })
	m.notProse = slices.Concat(m.notProse, m.CodeBlocks, m.HTML)
	for _, code := range m.CodeSpans {
		m.notProse = append(m.notProse, code.Span)
	}
	m.notProse = slices.DeleteFunc(m.notProse, func(span source.Span) bool { return span.Start == span.End })
	slices.SortFunc(m.notProse, byStart)
}

// InProse reports whether an offset of the body is outside code, mathematics and HTML.
func (m *Markdown) InProse(offset int) bool {
	return m.OverLimit == nil && !covered(m.notProse, offset)
}

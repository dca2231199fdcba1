package document

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

func (r *simpleReader) plain(into *Value, inFlow bool) bool {
	line := r.text[r.at:]
	if inFlow {
		line = line[:strings.IndexAny(line, ",[]{}\r\n")]
	} else {
		line, _ = cutLine(line, 0)
	}
	if strings.IndexByte(line, '#') >= 0 {
		line, _, _ = strings.Cut(line, " #")
	}
	line = strings.TrimRight(line, " ")
	if line == "" || line[len(line)-1] == ':' || strings.Contains(line, ": ") {
		return false
	}
	r.at += len(line)
	if !isNull(line) {
		into.Kind, into.Text = Text, line
	}
	return true
}

// quoted reads a scalar in either kind of quotes. It copies only one that has escapes or several lines.
func (r *simpleReader) quoted(into *Value) bool {
	mark := r.text[r.at]
	into.Kind, into.Style = Text, DoubleQuoted
	if mark == '\'' {
		into.Style = SingleQuoted
	}
	decoded := r.scratch.decoding[:0]
	start := r.at + 1
	// The next mark and the next escape are kept, so that a long text is still searched only once.
	nextMark, nextEscape := -1, -1
	for r.at = start; ; {
		if nextMark < r.at {
			nextMark = r.at + indexOrEnd(r.text[r.at:], mark)
			nextEscape = -1
		}
		if mark == '\'' {
			nextEscape = nextMark
		} else if nextEscape < r.at {
			nextEscape = r.at + indexOrEnd(r.text[r.at:nextMark], '\\')
		}
		end := r.at + indexOrEnd(r.text[r.at:nextEscape], '\n')
		piece, ok := r.text[r.at:end], true
		r.at = end
		switch c := r.text[end]; {
		case c == '\n':
			decoded = append(append(decoded, strings.TrimRight(piece, " \r")...), ' ')
			ok = r.wrap()
		case c == '\\':
			decoded, ok = r.escape(append(decoded, piece...))
		case c == '\'' && r.text[end+1] == '\'':
			decoded = append(append(decoded, piece...), c)
			r.at += 2
		case len(piece) == end-start:
			into.Text, r.at = piece, end+1
			return true
		default:
			into.Text, r.at = r.scratch.finishDecoding(append(decoded, piece...)), end+1
			return true
		}
		if !ok {
			return false
		}
	}
}

func indexOrEnd(text string, c byte) int {
	if at := strings.IndexByte(text, c); at >= 0 {
		return at
	}
	return len(text)
}

// wrap moves from the end of a line to the text of the next, if that goes on with the value.
func (r *simpleReader) wrap() bool {
	if !r.endLine() || r.nextLineIndent() <= r.column {
		return false
	}
	r.skipSpaces()
	return true
}

// escape reads the escape at the cursor, and appends what it stands for.
func (r *simpleReader) escape(decoded []byte) ([]byte, bool) {
	letter := r.text[r.at+1]
	if letter < ' ' {
		r.at++
		return decoded, r.wrap()
	}
	r.at += len(`\n`)
	if at := strings.IndexByte(`"\ntr `, letter); at >= 0 {
		return append(decoded, "\"\\\n\t\r "[at]), true
	}
	digits := 2 << max(strings.IndexByte("xuU", letter), 0)
	if strings.IndexByte("xuU", letter) < 0 || r.at+digits >= len(r.text) {
		return nil, false
	}
	const privatePlanes = 0xF0000
	code, err := strconv.ParseUint(r.text[r.at:r.at+digits], 16, 32)
	r.at += digits
	return utf8.AppendRune(decoded, rune(code)), err == nil && code < privatePlanes && utf8.ValidRune(rune(code))
}

// nextLineIndent returns the indentation of the line at the cursor; -1 if that is blank or a comment, or there is none.
func (r *simpleReader) nextLineIndent() int {
	if probe := *r; r.at < len(r.text) && !probe.endLine() {
		return len(r.text[r.at:]) - len(strings.TrimLeft(r.text[r.at:], " "))
	}
	return -1
}

// continuation joins the further lines of a plain scalar, which is how YAML writers wrap long text.
func (r *simpleReader) continuation(into *Value) bool {
	var lines []string
	for indent := r.nextLineIndent(); indent > r.column; indent = r.nextLineIndent() {
		var more Value
		isAfterComment := strings.Contains(r.text[into.Span.End:r.at], "#")
		r.at += indent
		if isAfterComment || !r.plain(&more, false) || more.Kind != Text {
			return false
		}
		lines, into.Span.End = append(lines, more.Text), r.at
		r.endLine() // plain stops only before a comment or at the end
	}
	if lines != nil {
		into.Text += " " + strings.Join(lines, " ")
	}
	return true
}

// block reads a | or > scalar that starts with a line of text, and has no line of spaces alone.
func (r *simpleReader) block(into *Value) bool {
	into.Kind, into.Style, into.Span.Start = Text, Block, r.at
	isFolded, end := r.text[r.at] == '>', "\n"
	if r.at++; r.text[r.at] == '-' {
		r.at, end = r.at+1, ""
	}
	if !r.endLine() {
		return false
	}
	indent := r.nextLineIndent()
	if indent <= r.column {
		return false
	}
	var text strings.Builder
	for at, breaks := r.at, 0; at < len(r.text); breaks++ {
		line, next := cutLine(r.text, at)
		width := len(line) - len(strings.TrimLeft(line, " "))
		switch {
		case line == "":
		case width == len(line), isFolded && width > indent:
			return false
		case width < indent:
			next = len(r.text)
		default:
			text.WriteString(lineBreaks(breaks, isFolded))
			text.WriteString(line[indent:])
			into.Span.End, r.at, breaks = at+len(strings.TrimRight(line, " ")), next, 0
		}
		at = next
	}
	into.Text = text.String() + end
	return r.indent() <= r.column
}

// lineBreaks returns what a number of line ends become in a block scalar.
func lineBreaks(count int, isFolded bool) string {
	if isFolded && count == 1 {
		return " "
	}
	if isFolded && count > 1 {
		count--
	}
	return strings.Repeat("\n", count)
}

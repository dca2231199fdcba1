package document

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

func (r *simpleReader) plain(into *Value, inFlow bool) bool {
	line := r.text[r.at:]
	if inFlow {
		line = line[:strings.IndexAny(line, ",[]{}?\r\n")]
	} else {
		line, _ = cutLine(line, 0)
	}
	line = strings.TrimRight(line, " ")
	if line == "" || line[len(line)-1] == ':' || strings.Contains(line, ": ") || strings.Contains(line, " #") {
		return false
	}
	r.at += len(line)
	if !isNull(line) {
		into.Kind, into.Text = Text, line
	}
	return true
}

func (r *simpleReader) singleQuoted(into *Value) bool {
	rest := r.text[r.at+1:]
	length := strings.IndexAny(rest, "'\n")
	into.Kind, into.Style, into.Text = Text, SingleQuoted, rest[:length]
	r.at += length + 2
	return rest[length] == '\''
}

func (r *simpleReader) doubleQuoted(into *Value) bool {
	into.Kind, into.Style = Text, DoubleQuoted
	start := r.at + 1
	var decoded []byte
	var stack [1024]byte
	for at, quote := start, -1; ; {
		if quote < at {
			if quote = at + strings.IndexByte(r.text[at:], '"'); quote < at {
				return false
			}
		}
		length := strings.IndexByte(r.text[at:quote], '\\')
		if length < 0 {
			if into.Text, r.at = r.text[at:quote], quote+1; decoded != nil {
				into.Text = string(append(decoded, into.Text...))
			}
			return strings.IndexByte(r.text[start:quote], '\n') < 0
		}
		escape := strings.IndexByte(`"\ntr`, r.text[at+length+1])
		if escape < 0 {
			return false
		}
		if decoded == nil {
			decoded = stack[:0]
		}
		decoded = append(append(decoded, r.text[at:at+length]...), "\"\\\n\t\r"[escape])
		at += length + len(`\n`)
	}
}

// nextLineIndent returns the indentation of the line at the cursor; -1 if that is blank or there is none.
func (r *simpleReader) nextLineIndent() int {
	probe := *r
	if width := probe.indent(); probe.at == r.at {
		return width
	}
	return -1
}

// continuation joins the further lines of a plain scalar, which is how YAML writers wrap long text.
func (r *simpleReader) continuation(into *Value, column int) bool {
	var lines []string
	for indent := r.nextLineIndent(); indent > column; indent = r.nextLineIndent() {
		var more Value
		r.at += indent
		if !r.inline(&more, false, 0) || more.Kind != Text || more.Style != Plain || !r.endLine() {
			return false
		}
		lines, into.Span.End = append(lines, more.Text), more.Span.End
	}
	if lines != nil {
		into.Text += " " + strings.Join(lines, " ")
	}
	return true
}

// block reads a | or > scalar whose lines are evenly indented, with no blank one among them.
func (r *simpleReader) block(into *Value, column int) bool {
	into.Kind, into.Style, into.Span = Text, Block, source.Span{Start: r.at}
	separator, end := "\n", "\n"
	if r.text[r.at] == '>' {
		separator = " "
	}
	if r.at++; r.text[r.at] == '-' {
		r.at, end = r.at+1, ""
	}
	if !r.endLine() {
		return false
	}
	var lines []string
	for indent := r.nextLineIndent(); indent > column && r.nextLineIndent() == indent; {
		line, next := cutLine(r.text, r.at+indent)
		lines, into.Span.End, r.at = append(lines, line), r.at+indent+len(strings.TrimRight(line, " ")), next
	}
	into.Text = strings.Join(lines, separator) + end
	// Spaces on a line that looks blank may belong to the text.
	rest := r.at
	return lines != nil && r.indent() <= column && !strings.Contains(r.text[rest:r.at], " ")
}

package document

import (
	"strconv"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Quote writes text as a double-quoted YAML scalar. Go's escapes are a subset of YAML's.
func Quote(text string) string { return strconv.Quote(text) }

// Scalar writes text as a YAML scalar, in quotes only if it needs them.
func Scalar(text string) string { return spell(text, Plain) }

// spell writes text in the given style, or in double quotes if that style cannot hold it.
func spell(text string, style Style) string {
	quoted := Quote(text)
	switch {
	case style == Plain && fitsUnquoted(text):
		return text
	case style == SingleQuoted && len(quoted) == len(text)+2:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return quoted
}

func fitsUnquoted(text string) bool {
	return text != "" && !isNull(text) && isWordByte(text[0]) && !strings.ContainsFunc(text, needsQuotes)
}

func needsQuotes(r rune) bool {
	return r >= 0x80 || !isWordByte(byte(r)) && !strings.ContainsRune("-./", r)
}

func (v *Value) editable() bool { return v != nil && v.Style != Shared && v.Span.Start < v.Span.End }

// Replace returns the edit that gives a scalar other text, in the same quotes; nil if there is no safe one.
func (v *Value) Replace(text string) []source.Edit {
	if !v.editable() || v.Kind != Text {
		return nil
	}
	return []source.Edit{{Span: v.Span, Text: spell(text, v.Style)}}
}

// ReplacePath returns the edit that gives a link of the body another path, and leaves its query and fragment as they
// are written; nil if there is no safe one. The path has to be escaped already.
func (d *Document) ReplacePath(link Piece, path string) []source.Edit {
	const longest = 4096
	written := []byte(link.Span.Of(d.Text))
	if len(written) > longest {
		return nil
	}
	cut := strings.IndexAny(link.Text+"#", "#?")
	// The path may end at any mark as written: "&#46;" holds a "#" that starts no fragment, and "&num;" starts one.
	for end := range len(written) + 1 {
		if end < len(written) && !strings.ContainsRune(`#?&\`, rune(written[end])) {
			continue
		}
		if unescape(written[:end]) == link.Text[:cut] && unescape(written[end:]) == link.Text[cut:] {
			return []source.Edit{{Span: source.Span{Start: link.Span.Start, End: link.Span.Start + end}, Text: path}}
		}
	}
	return nil
}

// Rename returns the edit that gives a field another key.
func (d *Document) Rename(field *Value, key string) []source.Edit {
	written := field.KeySpan.Of(d.Text)
	if field.Style == Shared || !strings.Contains(written, field.Key) {
		return nil
	}
	return []source.Edit{{Span: field.KeySpan, Text: strings.Replace(written, field.Key, key, 1)}}
}

// Enlist returns the edit that turns a scalar into a list of one.
func (d *Document) Enlist(v *Value) []source.Edit {
	if !v.editable() || v.Kind != Text {
		return nil
	}
	written := v.Span.Of(d.Text)
	isMultiline := v.Style == Block || strings.Contains(written, "\n")
	if isMultiline || v.Style == Plain && strings.ContainsAny(written, ",[]{}:?") {
		written = Quote(v.Text)
	}
	return []source.Edit{{Span: v.Span, Text: "[" + written + "]"}}
}

// separator returns what goes between an item of the list and one that is added after it.
func (d *Document) separator(list, item *Value) (string, bool) {
	if list.Style == Flow {
		return ", ", true
	}
	lead := d.Text[source.LineAt(d.Text, item.Span.Start).Start:item.Span.Start]
	return source.LineEnd(d.Text) + lead, strings.TrimSpace(lead) == "-"
}

// InsertAfter returns the edit that adds texts to a list after one of its items, or to an empty list.
func (d *Document) InsertAfter(list *Value, index int, texts []string) []source.Edit {
	if !list.editable() || list.Kind != List {
		return nil
	}
	at, separator, style := list.Span.Start+1, ", ", DoubleQuoted
	if len(list.Items) > 0 {
		item := &list.Items[index]
		var regular bool
		if separator, regular = d.separator(list, item); !regular || !item.editable() {
			return nil
		}
		at, style = item.Span.End, item.Style
		if list.Style != Flow {
			at = source.LineAt(d.Text, at).End // past a comment, which stays with its item
		}
	}
	var items strings.Builder
	for _, text := range texts {
		items.WriteString(separator + spell(text, style))
	}
	added := items.String()
	if len(list.Items) == 0 {
		added = strings.TrimPrefix(added, separator)
	}
	return []source.Edit{{Span: source.Span{Start: at, End: at}, Text: added}}
}

// Set returns the edit that writes an absent or blank field. value is YAML.
func (d *Document) Set(key, value string) []source.Edit {
	field := d.Front.Get(key)
	switch {
	case field == nil && d.Front.Style == Plain && len(d.Front.Items) > 0:
		first := d.Front.Items[0].KeySpan.Start
		indent := d.Text[source.LineAt(d.Text, first).Start:first]
		line := indent + key + ": " + value + source.LineEnd(d.Text)
		end := d.FrontSpan.End
		return []source.Edit{{Span: source.Span{Start: end, End: end}, Text: line}}
	case field.editable() && field.Blank():
		return []source.Edit{{Span: field.Span, Text: value}}
	}
	return nil
}

package document

import (
	"encoding/binary"
	"strings"

	"github.com/yuin/goldmark/util"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// simpleReader reads the YAML that nearly all frontmatter is written in, several times faster than
// yaml.v3: scalars, comments, flow collections, and block lists and mappings of those.
// It gives up on anything else, errors included. FuzzSimpleYAML holds it to yaml.v3's result.
type simpleReader struct {
	text string // ends with the last line of the block, which ends in LF
	at   int
	// column is that of the key or dash whose value is being read. The value's further lines start past it.
	column int
	// lastField is where the last field of the outermost mapping starts. All before it is sound.
	lastField int
	scratch   *Scratch
}

const (
	// simpleMaxKeys bounds the quadratic search for duplicate keys.
	simpleMaxKeys  = 64
	simpleMaxDepth = 8
	// YAML bounds the length of a key that is not introduced by "?".
	simpleMaxKeyLength = 128
)

// readSimple returns, if it gives up, the offset of the field in which it did so.
func readSimple(text string, block source.Span, into *Value, scratch *Scratch) (doubtFrom int, ok bool) {
	content := block.Of(text)
	if hasControlByte(content) {
		return block.Start, false
	}
	r := simpleReader{text: text[:block.End], at: block.Start, lastField: block.Start, scratch: scratch}
	const usualFields = 16
	capacity := min(strings.Count(content, "\n"), usualFields)
	ok = r.indent() == 0 && r.mapping(into, 0, 0, capacity) && r.at == len(r.text)
	return r.lastField, ok
}

// hasControlByte reports a control character other than LF or the CR of a CRLF, testing 8 bytes at a time.
func hasControlByte(text string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for at := 0; at < len(text); {
		for ; at+8 <= len(text); at += 8 {
			word := binary.LittleEndian.Uint64([]byte(text[at : at+8]))
			low := word &^ highs
			// Each of these has the high bit of a byte set if the byte is of that kind. No sum carries into the next.
			isPrintable := (low + ones*(0x80-' ')) | word
			isNoLF := (low ^ ones*'\n') + ones*0x7F
			if isNoLF&^isPrintable&highs != 0 {
				break
			}
		}
		for end := min(at+8, len(text)); at < end; at++ {
			if c := text[at]; c < ' ' && c != '\n' && (c != '\r' || !strings.HasPrefix(text[at+1:], "\n")) {
				return true
			}
		}
	}
	return false
}

func isWordByte(c byte) bool { return util.IsAlphaNumeric(c) || c == '_' }

func isInKey(c byte) bool { return c == '-' || c == '.' || c == '/' || c == ' ' }

func isNull(plain string) bool {
	return plain == "" || plain == "~" || plain == "null" || plain == "Null" || plain == "NULL"
}

func (r *simpleReader) skipSpaces() {
	for r.text[r.at] == ' ' {
		r.at++
	}
}

// endLine consumes the rest of a line if that is blank or a comment.
func (r *simpleReader) endLine() bool {
	r.skipSpaces()
	if r.text[r.at] == '#' && r.text[r.at-1] <= ' ' {
		r.at += strings.IndexByte(r.text[r.at:], '\n')
	}
	if r.text[r.at] == '\r' {
		r.at++
	}
	if r.text[r.at] != '\n' {
		return false
	}
	r.at++
	return true
}

// indent moves to the start of the next line with content and returns its indentation; -1 at the end.
func (r *simpleReader) indent() int {
	for r.at < len(r.text) {
		start := r.at
		if !r.endLine() {
			width := r.at - start
			r.at = start
			return width
		}
	}
	return -1
}

// key reads "name:" into field, if that is what comes next.
func (r *simpleReader) key(field *Value) bool {
	end := r.at
	for c := r.text[end]; isWordByte(c) || c >= 0x80 || end > r.at && isInKey(c); c = r.text[end] {
		end++
	}
	if end == r.at || r.text[end] != ':' || r.text[end+1] > ' ' || r.text[end-1] == ' ' {
		return false
	}
	if end-r.at > simpleMaxKeyLength || isNull(r.text[r.at:end]) {
		return false
	}
	field.Key, field.KeySpan = r.text[r.at:end], source.Span{Start: r.at, End: end}
	r.at = end + 1
	return true
}

// field adds the next key to a mapping and returns its value, still empty; nil if no new key comes next.
func (r *simpleReader) field(mapping *Value) *Value {
	var field Value
	if !r.key(&field) {
		return nil
	}
	return r.addField(mapping, field)
}

func (r *simpleReader) addField(mapping *Value, field Value) *Value {
	if len(mapping.Items) == simpleMaxKeys || mapping.Get(field.Key) != nil {
		return nil
	}
	mapping.Items = append(r.scratch.withRoom(mapping.Items), field)
	return &mapping.Items[len(mapping.Items)-1]
}

// mapping reads a block mapping whose first key is at the cursor, in the given column.
func (r *simpleReader) mapping(into *Value, column, depth, capacity int) bool {
	into.Kind, into.Span.Start, into.Items = Map, r.at, r.scratch.values.take(capacity)
	for depth < simpleMaxDepth {
		field := r.field(into)
		if field != nil && depth == 0 {
			r.lastField = field.KeySpan.Start
		}
		if field == nil || !r.fieldValue(field, column, depth) {
			return false
		}
		into.Span.End = field.Span.End
		if next := r.indent(); next != column {
			return next < column
		}
		r.at += column
	}
	return false
}

func (r *simpleReader) fieldValue(field *Value, column, depth int) bool {
	afterColon := r.at
	if !r.endLine() {
		return r.scalarOrFlow(field, column, depth)
	}
	switch next := r.indent(); {
	case next >= column && strings.HasPrefix(r.text[r.at+next:], "- "):
		return r.list(field, next, depth+1)
	case next > column:
		r.at += next
		return r.mappingOrValue(field, next, column, depth)
	}
	field.Span = source.Span{Start: afterColon, End: afterColon}
	return true
}

// list reads a block list, from the start of its first line.
func (r *simpleReader) list(into *Value, column, depth int) bool {
	into.Kind, into.Span.Start = List, r.at+column
	for r.indent() == column && strings.HasPrefix(r.text[r.at+column:], "- ") {
		lineStart := r.at
		r.at += column + 1
		r.skipSpaces()
		item := r.addItem(into)
		if !r.mappingOrValue(item, r.at-lineStart, column, depth) {
			return false
		}
		into.Span.End = item.Span.End
	}
	return r.indent() <= column
}

func (r *simpleReader) addItem(list *Value) *Value {
	list.Items = append(r.scratch.withRoom(list.Items), Value{})
	return &list.Items[len(list.Items)-1]
}

// mappingOrValue reads what starts at the cursor, in its own column, and belongs to a key or dash in an outer one.
func (r *simpleReader) mappingOrValue(into *Value, own, outer, depth int) bool {
	if probe := *r; probe.key(&Value{}) {
		return r.mapping(into, own, depth+1, 4)
	}
	return r.scalarOrFlow(into, outer, depth)
}

// scalarOrFlow reads the value of a key or dash that stands in the given column.
func (r *simpleReader) scalarOrFlow(into *Value, column, depth int) bool {
	r.column = column
	if c := r.text[r.at]; c == '|' || c == '>' {
		return r.block(into)
	}
	if !r.inline(into, false, depth) || !r.endLine() {
		return false
	}
	return into.Kind != Text || into.Style != Plain || r.continuation(into)
}

// inline reads a flow collection, a quoted scalar, or the first line of a plain one.
func (r *simpleReader) inline(into *Value, inFlow bool, depth int) (ok bool) {
	into.Span.Start = r.at
	switch c := r.text[r.at]; {
	case c == '"' || c == '\'':
		ok = r.quoted(into)
	case c == '[':
		ok = r.flow(into, List, ']', depth+1)
	case c == '{':
		ok = r.flow(into, Map, '}', depth+1)
	case isWordByte(c) || c >= 0x80 || strings.IndexByte(`/.$~<(+^\`, c) >= 0 || c == '-' && isWordByte(r.text[r.at+1]):
		ok = r.plain(into, inFlow)
	}
	into.Span.End = r.at
	return ok
}

// skipInFlow passes over spaces, and on to a next line that is indented enough.
func (r *simpleReader) skipInFlow() {
	r.skipSpaces()
	if probe := *r; r.text[r.at] < ' ' && probe.endLine() && probe.nextLineIndent() > r.column {
		r.at = probe.at
		r.skipSpaces()
	}
}

func (r *simpleReader) flow(into *Value, kind Kind, closer byte, depth int) bool {
	into.Kind, into.Style = kind, Flow
	r.at++
	r.skipInFlow()
	for r.text[r.at] != closer {
		if depth > simpleMaxDepth || !r.flowItem(into, depth) {
			return false
		}
		r.skipInFlow()
		if r.text[r.at] == ',' {
			r.at++
			r.skipInFlow()
		} else if r.text[r.at] != closer {
			return false
		}
	}
	r.at++
	return true
}

func (r *simpleReader) flowItem(collection *Value, depth int) bool {
	if collection.Kind == List {
		return r.inline(r.addItem(collection), true, depth)
	}
	var field Value
	if !r.key(&field) {
		return r.bareKey(collection)
	}
	r.skipSpaces()
	value := r.addField(collection, field)
	return value != nil && r.inline(value, true, depth)
}

// bareKey reads a key without a value. Text with a comma makes one of what follows that, as in {note: this, and that}.
func (r *simpleReader) bareKey(mapping *Value) bool {
	key := Value{Span: source.Span{Start: r.at}}
	if !isWordByte(r.text[r.at]) || !r.plain(&key, true) || key.Kind != Text {
		return false
	}
	key.Span.End = r.at
	isClosed := r.text[r.at] == ',' || r.text[r.at] == '}'
	field := Value{Key: key.Text, KeySpan: key.Span, Span: source.Span{Start: r.at, End: r.at}}
	return isClosed && r.addField(mapping, field) != nil
}

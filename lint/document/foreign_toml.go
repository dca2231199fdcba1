package document

import (
	"bytes"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// readForeignTOML keeps the order of the keys. As in JSON, a string has style DoubleQuoted, and any other scalar is
// Plain text, as it is written. It returns nil if the text has a comment, which a Value cannot hold.
func readForeignTOML(text string) *Value {
	// A line break in a string must not depend on how git checked the file out.
	data := []byte(strings.ReplaceAll(text, "\r\n", "\n"))
	// Decoding finds what the parser alone lets through, such as a key that is set twice.
	if toml.Unmarshal(data, new(map[string]any)) != nil {
		return nil
	}
	var r tomlReader
	r.parser.Reset(data)
	root := &Value{Kind: Map}
	table := root
	for r.parser.NextExpression() {
		switch node := r.parser.Expression(); node.Kind {
		case unstable.KeyValue:
			r.set(table, node)
		case unstable.Table:
			table = r.field(root, node)
		case unstable.ArrayTable:
			list := r.field(root, node)
			list.Kind = List
			list.Items = append(list.Items, Value{Kind: Map})
			table = lastTable(list)
		}
	}
	if r.parser.Error() != nil || r.quotedHashes != strings.Count(text, "#") {
		return nil
	}
	return root
}

type tomlReader struct {
	parser unstable.Parser
	// quotedHashes counts the "#" in strings and keys. Any other starts a comment.
	quotedHashes int
}

// text returns what a key or a scalar says.
func (r *tomlReader) text(node *unstable.Node) string {
	r.quotedHashes += bytes.Count(r.parser.Raw(node.Raw), []byte("#"))
	return string(node.Data)
}

// field returns the value that a node's dotted key names, and adds an empty table for each part that is new.
func (r *tomlReader) field(table *Value, node *unstable.Node) *Value {
	field := table
	for parts := node.Key(); parts.Next(); {
		parent := lastTable(field)
		key := r.text(parts.Node())
		if parent.Get(key) == nil {
			parent.Items = append(parent.Items, Value{Key: key, Kind: Map})
		}
		field = parent.Get(key)
	}
	return field
}

// lastTable returns the table that a key below a value belongs to: in a list of tables, that is the newest.
func lastTable(v *Value) *Value {
	if v.Kind == List && len(v.Items) > 0 {
		return &v.Items[len(v.Items)-1]
	}
	return v
}

func (r *tomlReader) set(table *Value, keyValue *unstable.Node) {
	r.fill(r.field(table, keyValue), keyValue.Value())
}

func (r *tomlReader) fill(v *Value, node *unstable.Node) {
	switch node.Kind {
	case unstable.Array:
		v.Kind = List
		for children := node.Children(); children.Next(); {
			var item Value
			r.fill(&item, children.Node())
			v.Items = append(v.Items, item)
		}
	case unstable.InlineTable:
		v.Kind = Map
		for children := node.Children(); children.Next(); {
			r.set(v, children.Node())
		}
	case unstable.String:
		v.Kind, v.Style, v.Text = Text, DoubleQuoted, r.text(node)
	default:
		v.Kind, v.Style, v.Text = Text, Plain, r.text(node)
	}
}

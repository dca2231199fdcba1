package bundle

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"
)

// Facts is what the rules that look across files know about one file: a few keyed texts, packed into
// one string. It holds no pointer and no position, so it costs the collector nothing and is cached as it is.
type Facts string

// Fact is one value of a field. Item is its index in a list, or Whole.
type Fact struct {
	Key, Text string
	Item      int
}

// Whole is the Item of a value that is not in a list.
const Whole = -1

// Is reports whether the fact is a value of a field.
func (f Fact) Is(field Field) bool { return f.Key == field.name }

// The facts that are not frontmatter fields.
var (
	factType = Field{"#type"}
	factID   = Field{"#id"}
	// factUnreadable marks a file whose frontmatter cannot be trusted.
	factUnreadable = Field{"#unreadable"}
	// factFaulty names a field that breaks its schema.
	factFaulty     = Field{"#faulty"}
	factMisspelled = Field{"#misspelled"}
	// factGuessedStatus is what looks like the status of a record in which that cannot be read.
	factGuessedStatus = Field{"#status"}
	// factWisk marks a record that only Wisk defines.
	factWisk = Field{"#wisk"}

	// FactLink is something in the body that may be a link into the tree.
	FactLink = Field{"#link"}
	// FactPath is the value of one of OKF's path fields.
	FactPath = Field{"#path"}
	// FactWikilink is something in the body that may be a [[wikilink]].
	FactWikilink = Field{"#wikilink"}
	// FactTitle is the folded title of a document that a wikilink may name.
	FactTitle = Field{"#title"}
	// FactAnchors is the anchors that the body is sure to have, each between spaces.
	FactAnchors = Field{"#anchors"}
	// FactCitedLink and FactCitedCode are the true links and code spans of a type that cites its sources.
	FactCitedLink = Field{"#cited-link"}
	FactCitedCode = Field{"#cited-code"}
	// FactIgnore is a rule named by a suppression comment.
	FactIgnore = Field{"#ignore"}
	// FactVerified marks a document with OKF's verified field.
	FactVerified = Field{"#verified"}
	// FactStaleAfter is OKF's stale_after.
	FactStaleAfter = Field{"#stale-after"}
)

// Column returns the handle of a column in one of Declared.Keys. The facts keep all of those columns.
func Column(name string) Field { return Field{"#column " + name} }

// ColumnShape stands in the place of a Column that holds a list or a mapping. Its text is a document.Value.ShapeCode.
func ColumnShape(name string) Field { return Field{"#shape " + name} }

func appendFact(packed []byte, key string, item int, text string) []byte {
	key = key[:min(len(key), math.MaxUint8)]
	packed = append(append(packed, byte(len(key))), key...)
	packed = binary.AppendUvarint(binary.AppendUvarint(packed, uint64(item-emptyList)), uint64(len(text)))
	return append(packed, text...)
}

func (f Facts) uvarint(at int) (value, next int) {
	for shift := 0; ; shift, at = shift+7, at+1 {
		value |= int(f[at]&0x7F) << shift
		if f[at] < 0x80 {
			return value, at + 1
		}
	}
}

func (f Facts) at(start int) (fact Fact, next int) {
	keyEnd := start + 1 + int(f[start])
	item, at := f.uvarint(keyEnd)
	length, at := f.uvarint(at)
	return Fact{Key: string(f[start+1 : keyEnd]), Text: string(f[at : at+length]), Item: item + emptyList}, at + length
}

// seek returns the offset of the next fact with a key, or the end.
func (f Facts) seek(key string, at int) int {
	for at < len(f) {
		keyEnd := at + 1 + int(f[at])
		if keyEnd-at-1 == len(key) && string(f[at+1:keyEnd]) == key {
			break
		}
		_, at = f.uvarint(keyEnd)
		length, text := f.uvarint(at)
		at = text + length
	}
	return at
}

// All yields every fact.
func (f Facts) All() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for at := 0; at < len(f); {
			var fact Fact
			if fact, at = f.at(at); !yield(fact) {
				return
			}
		}
	}
}

// emptyList is the Item of the fact that stands for [], which differs from an absent list.
const emptyList = -2

// Each yields the values of a field.
func (f Facts) Each(field Field) iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for at := f.seek(field.name, 0); at < len(f); at = f.seek(field.name, at) {
			var fact Fact
			if fact, at = f.at(at); fact.Item != emptyList && !yield(fact) {
				return
			}
		}
	}
}

// Text returns the first value of a field, or "".
func (f Facts) Text(field Field) string {
	if at := f.seek(field.name, 0); at < len(f) {
		fact, _ := f.at(at)
		return fact.Text
	}
	return ""
}

// Lead returns the start of a field's text, which is all that NewLeadField keeps.
func (f Facts) Lead(field Field) string { return lead(f.Text(field)) }

func lead(text string) string {
	const longest = 40
	text = strings.TrimSpace(text)
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}

// Texts returns the values of a field.
func (f Facts) Texts(field Field) []string {
	var texts []string
	for fact := range f.Each(field) {
		texts = append(texts, fact.Text)
	}
	return texts
}

// Has reports whether a field is set, if only to an empty list.
func (f Facts) Has(field Field) bool { return f.seek(field.name, 0) < len(f) }

// Holds reports whether a text is among the values of a field.
func (f Facts) Holds(field Field, text string) bool {
	for fact := range f.Each(field) {
		if fact.Text == text {
			return true
		}
	}
	return false
}

// Faulty reports whether a field breaks its schema, in which case nothing should be concluded from it.
func (f Facts) Faulty(field Field) bool { return f.Holds(factFaulty, field.name) }

// SurelyHasAnchor reports whether the body is known to have an anchor, without parsing it.
func (f Facts) SurelyHasAnchor(anchor string) bool {
	return !strings.Contains(anchor, " ") && strings.Contains(f.Text(FactAnchors), " "+anchor+" ")
}

// HasFaultyValue is Faulty, except for a field whose key is misspelled.
// That is only a warning, so what follows from the field's absence still counts.
func (f Facts) HasFaultyValue(field Field) bool {
	return f.Faulty(field) && !f.Holds(factMisspelled, field.name)
}

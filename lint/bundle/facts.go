package bundle

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"
	"unsafe"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// Facts is what the rules that look across files know about one file: a few keyed texts, packed into
// one string. It holds no pointer and no position, so it costs the collector nothing and is cached as it is.
//
// It starts with the number of facts, a one-byte tag for each one's key, and where each one ends. Looking a key up thus
// touches little memory. A fact is the length of its key, the key, its item, and its text.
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
	// factSnapshotDigest is the true digest of a run's snapshot, which thus has to be read in only one run that has it.
	factSnapshotDigest = Field{"#digest"}
	// factWisk marks a record that only Wisk defines.
	factWisk = Field{"#wisk"}
	// factInnerRoot marks an index for which File.IsInnerRoot is true.
	factInnerRoot = Field{"#inner-root"}

	// FactLink is something in the body that may be a link into the tree.
	FactLink = Field{"#link"}
	// FactPath is the value of one of OKF's path fields. Its Item is the PathSlot.
	FactPath = Field{"#path"}
	// FactWikilink is something in the body that may be a [[wikilink]].
	FactWikilink = Field{"#wikilink"}
	// FactTitle is the title, or an alias, of a document that a wikilink may name.
	FactTitle = Field{"#title"}
	// factHeadings is the document.Titles of the body.
	factHeadings = Field{"#headings"}
	// FactCitedLink and FactCitedCode are the true links and code spans of a type that cites its sources.
	FactCitedLink = Field{"#cited-link"}
	FactCitedCode = Field{"#cited-code"}
	// FactIgnore is a rule named by a suppression comment.
	FactIgnore = Field{"#ignore"}
	// FactIgnoreLine marks a document in which some such comment is about one line.
	FactIgnoreLine = Field{"#ignore-line"}
	// FactVerified marks a document with OKF's verified field.
	FactVerified = Field{"#verified"}
	// FactStaleAfter is OKF's stale_after.
	FactStaleAfter = Field{"#stale-after"}
)

// Column returns the handle of a column in one of Declared.Keys. The facts keep all of those columns.
func Column(name string) Field { return Field{"#column " + name} }

// ColumnShape stands in the place of a Column that holds a list or a mapping. Its text is a document.Value.ShapeCode.
func ColumnShape(name string) Field { return Field{"#shape " + name} }

// factWriter gathers the facts of one file.
type factWriter []Fact

func (w factWriter) add(field Field, text string) factWriter { return w.addItem(field, Whole, text) }

func (w factWriter) addItem(field Field, item int, text string) factWriter {
	return append(w, Fact{Key: field.name[:min(len(field.name), math.MaxUint8)], Text: text, Item: item})
}

// numberSize is the size of a count, an offset or an item in Facts.
const numberSize = 4

func (w factWriter) pack() Facts {
	directorySize := numberSize + len(w)*(1+numberSize)
	size := directorySize
	for i := range w {
		size += w[i].packedSize()
	}
	packed := binary.LittleEndian.AppendUint32(make([]byte, 0, size), uint32(len(w)))
	for i := range w {
		packed = append(packed, tagOf(w[i].Key))
	}
	end := directorySize
	for i := range w {
		end += w[i].packedSize()
		packed = binary.LittleEndian.AppendUint32(packed, uint32(end))
	}
	for _, fact := range w {
		packed = append(packed, byte(len(fact.Key)))
		packed = append(packed, fact.Key...)
		packed = binary.LittleEndian.AppendUint32(packed, uint32(fact.Item-emptyList))
		packed = append(packed, fact.Text...)
	}
	return Facts(unsafe.String(unsafe.SliceData(packed), len(packed))) // packed is never written again
}

func (f *Fact) packedSize() int { return 1 + len(f.Key) + numberSize + len(f.Text) }

// tagOf tells most keys apart.
func tagOf(key string) byte {
	if key == "" {
		return 0
	}
	return byte(len(key))*41 + key[len(key)/2]*7 + key[len(key)-1]
}

func (f Facts) number(at int) int {
	digits := f[at : at+numberSize]
	return int(uint32(digits[0]) | uint32(digits[1])<<8 | uint32(digits[2])<<16 | uint32(digits[3])<<24)
}

func (f Facts) count() int {
	if f == "" {
		return 0
	}
	return f.number(0)
}

// at returns the fact with an index.
func (f Facts) at(index int) Fact {
	count := f.number(0)
	ends := numberSize + count
	start := ends + count*numberSize
	if index > 0 {
		start = f.number(ends + (index-1)*numberSize)
	}
	keyEnd := start + 1 + int(f[start])
	return Fact{
		Key:  string(f[start+1 : keyEnd]),
		Item: f.number(keyEnd) + emptyList,
		Text: string(f[keyEnd+numberSize : f.number(ends+index*numberSize)]),
	}
}

// seek returns the first fact with a key, from an index on. Its index is -1 if there is none.
func (f Facts) seek(key string, from int) (fact Fact, index int) {
	tag, count := tagOf(key), f.count()
	for index = from; index < count; index++ {
		if f[numberSize+index] != tag {
			continue
		}
		if fact = f.at(index); fact.Key == key {
			return fact, index
		}
	}
	return Fact{}, -1
}

// All yields every fact.
func (f Facts) All() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for index := range f.count() {
			if !yield(f.at(index)) {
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
		for fact, index := f.seek(field.name, 0); index >= 0; fact, index = f.seek(field.name, index+1) {
			if fact.Item != emptyList && !yield(fact) {
				return
			}
		}
	}
}

// Text returns the first value of a field, or "".
func (f Facts) Text(field Field) string {
	fact, _ := f.seek(field.name, 0)
	return fact.Text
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
func (f Facts) Has(field Field) bool {
	_, index := f.seek(field.name, 0)
	return index >= 0
}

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

// Headings returns what a scan has found of those in the body.
func (f Facts) Headings() document.Titles { return document.Titles(f.Text(factHeadings)) }

// HasFaultyValue is Faulty, except for a field whose key is misspelled.
// That is only a warning, so what follows from the field's absence still counts.
func (f Facts) HasFaultyValue(field Field) bool {
	return f.Faulty(field) && !f.Holds(factMisspelled, field.name)
}

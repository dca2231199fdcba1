package bundle

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Facts reduces the file to what other files' rules need.
func (f *File) Facts() Facts {
	var stack [48]Fact
	w := factWriter(stack[:0])
	_, mistyped := f.IntendedType()
	switch {
	case f.IsInnerRoot():
		w = w.add(factInnerRoot, "").body(f)
	case IsReserved(f.Path):
		w = w.body(f)
	case f.Front == nil && f.Problem.Kind != document.Absent && f.FrontSpan.End == 0:
		w = w.suppressions(f).salvaged(f) // without fences, nothing says where the body starts
	case f.Type == "" || mistyped:
		w = w.body(f).salvaged(f)
	default:
		w = w.add(factType, f.Type).identity(f).body(f).fields(f)
	}
	return w.pack()
}

func (w factWriter) identity(f *File) factWriter {
	if id := f.Front.Get("id"); id.Is(document.Text) && !id.Blank() {
		w = w.add(factID, id.Text)
	}
	for _, column := range f.Declared.KeyColumns[f.Type] {
		switch value := f.Front.Get(column); {
		case value == nil || value.Kind == document.Null || value.Unset() && !f.Wisk:
		case value.Kind == document.Text:
			w = w.add(Column(column), value.Text)
		default:
			w = w.add(ColumnShape(column), value.ShapeCode())
		}
	}
	definition := assets.Type(f.Type)
	if definition == nil || definition.Traits.IdentifiedBy == "" {
		return w
	}
	if !f.Front.Get(definition.Traits.IdentifiedBy).Blank() {
		w = w.add(factWisk, "")
	}
	return w
}

// salvaged keeps what can be guessed of a file that cannot be read as a record.
func (w factWriter) salvaged(f *File) factWriter {
	w = w.add(factUnreadable, "")
	if !f.Wisk && f.Front == nil && f.Problem.Kind == document.Absent {
		return w
	}
	guess := func(key string) string { return f.Front.Get(key).String() }
	if f.Front == nil {
		fields := f.Salvage()
		guess = func(key string) string { return fields[key] }
	}
	if recordType, known := nearestType(guess("type")); known {
		w = w.add(factType, recordType)
		isIdentified := recordType == guess("type") && assets.Type(recordType).Traits.IdentifiedBy == "type"
		if isIdentified && f.BodyStart > len(source.BOM) {
			w = w.add(factWisk, "")
		}
	}
	if id := guess("id"); id != "" {
		w = w.add(factID, id)
	}
	w = w.add(factGuessedStatus, guess("status"))
	for _, field := range []Field{FieldRun, FieldCreatedByRun} {
		if text := guess(field.name); text != "" {
			w = w.add(field, text)
		}
	}
	return w
}

func nearestType(written string) (string, bool) {
	if written == "" {
		return "", false
	}
	return suggest.NearMiss(written, assets.TypeNames())
}

func (w factWriter) suppressions(f *File) factWriter {
	for i, rule := range f.Suppressions() {
		w = w.addItem(FactIgnore, i, rule.Text)
	}
	if slices.ContainsFunc(f.Suppressions(), func(s document.Suppression) bool { return s.Line > 0 }) {
		w = w.add(FactIgnoreLine, "")
	}
	return w
}

// MayLeak reports whether Wisk would copy a part of a document's frontmatter into its body. When it rewrites a file,
// it takes the body to start at the second "---", even one inside a value.
func MayLeak(doc *document.Document) bool { return strings.Contains(doc.FrontSpan.Of(doc.Text), "---") }

// BodyIsLeaked reports whether the body is only Wisk's own heading, after frontmatter that leaked there.
func (f *File) BodyIsLeaked() bool {
	if f.Definition == nil || !MayLeak(f.Document) {
		return false
	}
	body := strings.ReplaceAll(f.Body(), "\r", "")
	return strings.HasSuffix(body, "\n---\n\n# "+f.Type+"\n") || strings.HasSuffix(body, "\n---\n\n# Live run\n")
}

func (w factWriter) body(f *File) factWriter {
	outline := f.Outline()
	if f.BodyIsLeaked() {
		outline = document.Outline{}
	}
	if outline.Titles != "" {
		w = w.add(factHeadings, string(outline.Titles))
	}
	if f.Definition == nil || f.Definition.Cites() {
		w = w.add(FactTitle, f.Front.Get("title").String())
		for _, alias := range f.Front.Get("aliases").Each() {
			w = w.add(FactTitle, alias.Text)
		}
	}
	for _, link := range outline.Links {
		if IsLocal(link) {
			w = w.add(FactLink, link)
		}
	}
	for _, name := range outline.Wikilinks {
		w = w.add(FactWikilink, name)
	}
	for slot, value := range PathFields(f.Front) {
		w = w.addItem(FactPath, int(slot), value.Text)
	}
	if f.Front.Get("verified") != nil {
		w = w.add(FactVerified, "")
	}
	if stale := f.Front.Get("stale_after"); !stale.Blank() {
		w = w.add(FactStaleAfter, stale.Text)
	}
	if f.Definition.Cites() && strings.ContainsAny(f.Body(), "`[") {
		for i, link := range f.Markdown().Links {
			w = w.addItem(FactCitedLink, i, link.Text)
		}
		for i, code := range f.Markdown().CodeSpans {
			if !strings.ContainsAny(code.Text, "\n(") {
				w = w.addItem(FactCitedCode, i, code.Text)
			}
		}
	}
	return w.suppressions(f)
}

func (w factWriter) fields(f *File) factWriter {
	if f.Definition == nil {
		return w
	}
	for _, violation := range f.Violations {
		w = w.add(factFaulty, append(slices.Clip(violation.Path), violation.Missing)[0])
	}
	misspelled := f.Misspellings()
	if status := misspelled["status"]; status != nil {
		w = w.add(factGuessedStatus, status.Text)
	}
	if len(misspelled) > 0 {
		for _, key := range f.Definition.FieldNames() {
			if misspelled[key] != nil {
				w = w.add(factFaulty, key).add(factMisspelled, key)
			}
		}
	}
	snapshot := f.Front.Get(FieldPinSnapshot.name)
	if f.Type == LoopRun && snapshot.Is(document.Text) && !snapshot.Blank() {
		w = w.add(factSnapshotDigest, digestOfSnapshot(snapshot.Text))
	}
	for i := range f.Front.Items {
		w = w.field(f.Definition, &f.Front.Items[i])
	}
	return w
}

// field keeps as much of one field as is asked for.
func (w factWriter) field(definition *assets.Schema, value *document.Value) factWriter {
	property := definition.Properties[value.Key]
	if property == nil || value.Key == "type" || value.Key == "id" {
		return w
	}
	field := Field{value.Key}
	keep := keepOf(definition, value.Key, property)
	switch {
	case keep == assets.KeepNone || value.Blank():
	case keep == assets.KeepLead:
		w = w.add(field, lead(value.Text))
	case value.Kind == document.Text:
		w = w.add(field, value.Text)
	case value.Kind == document.List && len(value.Items) == 0:
		w = w.addItem(field, emptyList, "")
	case value.Kind == document.List && slices.Contains(property.Type, "array"):
		for i := range value.Items {
			if item := &value.Items[i]; item.Kind == document.Text {
				w = w.addItem(field, i, item.Text)
			}
		}
	}
	return w
}

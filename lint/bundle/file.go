package bundle

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// Context is everything outside a file that decides how it is read and what is wrong with it on its own.
// Two files with the same path, bytes and Context.Key give the same facts and findings.
type Context struct {
	Root string
	Wisk bool
	// Version is the okf_version that the root index declares, or "".
	Version string
	// Declared holds the schemas of the team's own types.
	Declared *schema.Declared
}

// Strict reports whether OKF 0.2 applies as written.
func (c *Context) Strict() bool { return c.Wisk || c.Version == "0.1" || c.Version == "0.2" }

// Lenient reports whether the bundle declares OKF 0.3 or later.
func (c *Context) Lenient() bool { return !c.Strict() && c.Version != "" }

// Key identifies the context.
func (c *Context) Key() string {
	dialect := "okf"
	if c.Wisk {
		dialect = "wisk"
	}
	return strings.Join([]string{c.Root, dialect, c.Version, c.Declared.Digest}, "\x00")
}

// File is one parsed document of a bundle. It lives only while the rules for single files run.
type File struct {
	*document.Document
	*Context
	Path string
	// Type is the trimmed type field; "" if that is missing, or the file is reserved.
	Type string
	// Definition is the schema of a Wisk type in a Wisk bundle, and Violations are against it.
	Definition *assets.Schema
	Violations []schema.Violation
	// hasUnknownKeys is false if Definition names every key, as it does for what Wisk writes.
	hasUnknownKeys bool
}

// NewFile validates a document.
func NewFile(c *Context, path string, doc *document.Document) File {
	f := File{Document: doc, Context: c, Path: path}
	if !IsReserved(path) {
		f.Type = strings.TrimSpace(doc.Front.Get("type").String())
	}
	if c.Wisk {
		if f.Definition = assets.Type(f.Type); f.Definition != nil {
			f.Violations = schema.Check(f.Definition, doc.Front)
			f.hasUnknownKeys = slices.ContainsFunc(doc.Front.Items, func(v document.Value) bool { return f.Definition.Properties[v.Key] == nil })
		}
	}
	return f
}

// IntendedType returns the Wisk type that the file's own type is a near miss of.
func (f *File) IntendedType() (string, bool) {
	if !f.Wisk || f.Definition != nil || f.Type == "" || f.Declared.Knows(f.Type) {
		return "", false
	}
	return suggest.NearMiss(f.Type, assets.TypeNames())
}

// Misspellings maps each absent field of the file's Wisk type to the unknown key that is a near miss of it.
func (f *File) Misspellings() map[string]*document.Value {
	var found map[string]*document.Value
	var absent []string
	for i := 0; f.hasUnknownKeys && i < len(f.Front.Items); i++ {
		value := &f.Front.Items[i]
		if f.Definition.Properties[value.Key] != nil || slices.Contains(okfFields, value.Key) {
			continue
		}
		if found == nil {
			found = map[string]*document.Value{}
			absent = slices.DeleteFunc(f.Definition.FieldNames(), func(key string) bool { return f.Front.Get(key) != nil })
		}
		if key, near := suggest.NearMiss(value.Key, absent); near && found[key] == nil {
			found[key] = value
		}
	}
	return found
}

// HasOtherFields reports whether the file has a field that no Wisk type of its own describes.
func (f *File) HasOtherFields() bool { return f.Definition == nil || f.hasUnknownKeys }

var okfFields = []string{"title", "description", "resource", "tags", "status", "sources", "generated", "verified", "stale_after"}

// PathFields returns the values of OKF's path fields that name a path, and not a URL or a scope in prose.
func PathFields(front *document.Value) []*document.Value {
	var paths []*document.Value
	add := func(value *document.Value, mayBeProse bool) {
		text := value.String()
		if IsLocal(text) && (!mayBeProse || looksLikePath().MatchString(text)) {
			paths = append(paths, value)
		}
	}
	for i := 0; front != nil && i < len(front.Items); i++ {
		switch field := &front.Items[i]; field.Key {
		case "resource", "superseded_by":
			add(field, field.Key == "resource")
		case "computation":
			add(field, true)
		case "executor", "attester":
			add(field.Get("resource"), false)
		case "sources":
			for _, entry := range field.Each() {
				add(entry.Get("resource"), true)
			}
		}
	}
	return paths
}

var looksLikePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\.{0,2}/\S*$|^\S+\.md(#\S*)?$|^[^\s./]+/\S*\.[A-Za-z]\w{0,4}$`)
})

// IsLocal reports whether a link destination points into the tree: it is not empty and has no scheme or host.
func IsLocal(destination string) bool {
	if at := strings.IndexAny(destination, ":/?# "); at > 0 && destination[at] == ':' {
		return false
	}
	return strings.TrimSpace(destination) != "" && !strings.HasPrefix(destination, "//")
}

// Facts reduces the file to what other files' rules need.
func (f *File) Facts() Facts {
	var stack [2048]byte
	w := factWriter(stack[:0])
	_, mistyped := f.IntendedType()
	switch {
	case IsReserved(f.Path):
		w = w.body(f)
	case f.Front == nil && f.Problem.Kind != document.Absent:
		w = w.salvaged(f)
	case f.Type == "" || mistyped:
		w = w.body(f).salvaged(f)
	default:
		w = w.add(factType, f.Type).identity(f).body(f).fields(f)
	}
	return Facts(w)
}

type factWriter []byte

func (w factWriter) add(key, text string) factWriter { return appendFact(w, key, Whole, text) }

func (w factWriter) identity(f *File) factWriter {
	if id := f.Front.Get("id"); id.Is(document.Text) && !id.Blank() {
		w = w.add(factID, id.Text)
	}
	for _, column := range f.Declared.KeyColumns[f.Type] {
		switch value := f.Front.Get(column); {
		case value == nil || value.Kind == document.Null || value.Unset() && !f.Wisk:
		case value.Kind == document.Text:
			w = w.add(FactColumn+column, value.Text)
		default:
			w = w.add(FactColumnShape+column, value.Shape())
		}
	}
	if definition := assets.Type(f.Type); definition != nil && definition.Traits.IdentifiedBy != "" && !f.Front.Get(definition.Traits.IdentifiedBy).Blank() {
		w = w.add(factWisk, "")
	}
	return w
}

// salvaged keeps what can be guessed of a file that cannot be read as a record.
func (w factWriter) salvaged(f *File) factWriter {
	w = w.add(factBroken, "")
	if f.Front == nil && f.Problem.Kind != document.Absent {
		w = w.suppressions(f)
	}
	if !f.Wisk && f.Front == nil && f.Problem.Kind == document.Absent {
		return w
	}
	fields := f.Salvage()
	if recordType, known := suggest.NearMiss(fields["type"], assets.TypeNames()); known {
		w = w.add(factType, recordType)
		if recordType == fields["type"] && assets.Type(recordType).Traits.IdentifiedBy == "type" && f.BodyStart > len(source.BOM) {
			w = w.add(factWisk, "")
		}
	}
	if fields["id"] != "" {
		w = w.add(factID, fields["id"])
	}
	for _, key := range []string{"run", "created_by_run"} {
		if fields[key] != "" {
			w = w.add(key, fields[key])
		}
	}
	return w
}

func (w factWriter) suppressions(f *File) factWriter {
	for i, rule := range f.Suppressions() {
		w = appendFact(w, FactIgnore, i, rule.Text)
	}
	return w
}

// bodyIsLeaked reports whether the body is only Wisk's own heading, after frontmatter that Wisk copied there:
// when it rewrites a file, it takes the body to start at the second "---", even one inside a value.
func (f *File) bodyIsLeaked() bool {
	if f.Definition == nil || !strings.Contains(f.FrontSpan.Of(f.Text), "---") {
		return false
	}
	body := strings.ReplaceAll(f.Body(), "\r", "")
	return strings.HasSuffix(body, "\n---\n\n# "+f.Type+"\n") || strings.HasSuffix(body, "\n---\n\n# Live run\n")
}

func (w factWriter) body(f *File) factWriter {
	outline := f.Outline()
	if f.bodyIsLeaked() {
		outline = document.Outline{}
	}
	if len(outline.Anchors) > 0 {
		w = w.add(FactAnchors, " "+strings.Join(outline.Anchors, " ")+" ")
	}
	if f.Definition == nil || f.Definition.Traits.Cites {
		w = w.add(FactTitle, suggest.Fold(f.Front.Get("title").String()))
	}
	for _, link := range outline.Links {
		if IsLocal(link) {
			w = w.add(FactLink, link)
		}
	}
	for _, name := range outline.Wikilinks {
		w = w.add(FactWikilink, name)
	}
	for i, value := range PathFields(f.Front) {
		w = appendFact(w, FactPath, i, value.Text)
	}
	if f.Front.Get("verified") != nil {
		w = w.add(FactVerified, "")
	}
	if stale := f.Front.Get("stale_after"); !stale.Blank() {
		w = w.add(FactStaleAfter, stale.Text)
	}
	if f.Definition != nil && f.Definition.Traits.Cites && strings.ContainsAny(f.Body(), "`[") {
		for i, link := range f.Markdown().Links {
			w = appendFact(w, FactCitedLink, i, link.Text)
		}
		for i, code := range f.Markdown().CodeSpans {
			if !strings.ContainsAny(code.Text, "\n(") {
				w = appendFact(w, FactCitedCode, i, code.Text)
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
	if len(misspelled) > 0 {
		for _, key := range f.Definition.FieldNames() {
			if misspelled[key] != nil {
				w = w.add(factFaulty, key).add(factMisspelled, key)
			}
		}
	}
	for i := range f.Front.Items {
		value := &f.Front.Items[i]
		field := f.Definition.Properties[value.Key]
		switch {
		case field == nil || field.Keep == assets.KeepNone || value.Key == "type" || value.Key == "id" || value.Blank():
		case field.Keep == assets.KeepLead:
			const lead = 40
			text := strings.TrimSpace(value.Text)
			w = w.add(value.Key, strings.ToValidUTF8(text[:min(len(text), lead)], ""))
		case value.Kind == document.Text:
			w = w.add(value.Key, value.Text)
		case value.Kind == document.List && len(value.Items) == 0:
			w = w.add(value.Key, emptyList)
		case value.Kind == document.List && field.IsList():
			for item := range value.Items {
				if text := &value.Items[item]; text.Kind == document.Text {
					w = appendFact(w, value.Key, item, text.Text)
				}
			}
		}
	}
	return w
}

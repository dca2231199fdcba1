package bundle

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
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

// HasTrustFields reports whether the keys that OKF 0.2 added, such as sources and verified, mean what it says.
func (c *Context) HasTrustFields() bool { return c.Wisk || c.Version != "0.1" }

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
			isUnknown := func(v document.Value) bool { return f.Definition.Properties[v.Key] == nil }
			f.hasUnknownKeys = slices.ContainsFunc(doc.Front.Items, isUnknown)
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
			isPresent := func(key string) bool { return f.Front.Get(key) != nil }
			absent = slices.DeleteFunc(f.Definition.FieldNames(), isPresent)
		}
		if key, near := suggest.NearMiss(value.Key, absent); near && found[key] == nil {
			found[key] = value
		}
	}
	return found
}

// HasOtherFields reports whether the file has a field that no Wisk type of its own describes.
func (f *File) HasOtherFields() bool { return f.Definition == nil || f.hasUnknownKeys }

var okfFields = []string{
	"title", "description", "resource", "tags", "status", "sources", "generated", "verified", "stale_after",
}

// PathFields returns the values of OKF's path fields that name a path, and not a URL or a scope in prose.
func PathFields(front *document.Value) []*document.Value {
	var paths []*document.Value
	add := func(value *document.Value, mayBeProse bool) {
		text := value.String()
		if IsLocal(text) && (!mayBeProse || looksLikePath(text)) {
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

// looksLikePath takes one word for a path if it starts as one, names Markdown, or has a folder and an extension.
func looksLikePath(text string) bool {
	if text == "" || strings.ContainsAny(text, " \t\n\f\r") {
		return false
	}
	folder, rest, hasFolder := strings.Cut(text, "/")
	if hasFolder && (folder == "" || folder == "." || folder == "..") {
		return true
	}
	if afterFirst := text[1:]; strings.HasSuffix(afterFirst, ".md") || strings.Contains(afterFirst, ".md#") {
		return true
	}
	return hasFolder && !strings.Contains(folder, ".") && extension().MatchString(path.Ext(rest))
}

var extension = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.[A-Za-z]\w{0,4}$`) })

// IsLocal reports whether a link destination points into the tree: it is not empty and has no scheme or host.
func IsLocal(destination string) bool {
	scheme, _, hasColon := strings.Cut(destination, ":")
	if hasColon && scheme != "" && !strings.ContainsAny(scheme, "/?# ") {
		_, line := CutLineNumber(destination)
		return line != ""
	}
	return strings.TrimSpace(destination) != "" && !strings.HasPrefix(destination, "//")
}

var fileAndLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^:]+\.[a-z]{1,4}):(\d+)([-:]\d+)?$`)
})

// CutLineNumber splits what is written as a compiler names a place, such as "main.go:12". line is "" for anything else.
func CutLineNumber(destination string) (path, line string) {
	_, afterColon, _ := strings.Cut(destination, ":")
	if afterColon == "" || afterColon[0] == '/' {
		return destination, "" // as nearly always, and without the cost of a pattern
	}
	match := fileAndLine().FindStringSubmatch(destination)
	if match == nil {
		return destination, ""
	}
	return match[1], match[2]
}

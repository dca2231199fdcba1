package bundle

import (
	"slices"
	"strings"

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

// IsInnerRoot reports whether the file is the index of a subfolder, and declares a version as if it were a root's.
// A Wisk bundle holds no other.
func (f *File) IsInnerRoot() bool {
	isInnerIndex := !f.Wisk && source.Base(f.Path) == "index.md" && source.Parent(f.Path) != f.Root
	return isInnerIndex && !f.Front.Get("okf_version").Blank()
}

// HasOtherFields reports whether the file has a field that no Wisk type of its own describes.
func (f *File) HasOtherFields() bool { return f.Definition == nil || f.hasUnknownKeys }

var okfFields = []string{
	"title", "description", "resource", "tags", "status", "sources", "generated", "verified", "stale_after",
}

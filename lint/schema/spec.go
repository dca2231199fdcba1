package schema

import (
	"errors"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/sql"
)

const specType = "ConceptSpecification"

// maxSQLSize bounds the memory of the SQL reader, which keeps every token.
const maxSQLSize = 1 << 20

// spec is a type's spec document and the table beside it.
type spec struct {
	path, tablePath string
	required        requiredFields
	tables          []sql.Table
}

// Unreadable is a file of declarations that cannot be read.
type Unreadable struct {
	Path    string
	Problem *document.Problem
	// IfUsed is set if nothing but its name says that the file is a spec document.
	// It then counts only if a type with this slug is in use.
	IfUsed string
}

func (d *Declared) loadSpecs(l loader, managed bool) {
	describesOwn, describesWisk := false, false
	var doubtful []Unreadable
	for _, entry := range l.files.List(d.SpecsFolder) {
		slug, isMarkdown := strings.CutSuffix(source.Base(entry.Path), ".md")
		if !isMarkdown || entry.Kind != source.File {
			continue
		}
		text, err := l.read(entry.Path)
		doc := document.Load(text, err)
		s := &spec{path: entry.Path, tablePath: source.Join(d.SpecsFolder, slug+".schema.sql")}
		s.required = readRequiredFields(doc)
		hasTable := l.files.Is(s.tablePath, source.File)
		if hasTable {
			s.tables = tablesOf(slug, d.loadSQL(l, s.tablePath))
		}
		d.specs[slug] = s

		isSpec := d.RequiresSpecs || hasTable || callsItselfSpec(doc)
		describesOwn = describesOwn || isSpec
		describesWisk = describesWisk || isSpec && isBuiltInSlug(slug)
		switch problem := specProblem(doc); {
		case problem == nil:
		case isSpec:
			d.Unreadable = append(d.Unreadable, Unreadable{Path: entry.Path, Problem: problem})
		case err != nil:
			d.Unreadable = append(d.Unreadable, Unreadable{entry.Path, problem, slug})
		default:
			doubtful = append(doubtful, Unreadable{entry.Path, problem, slug})
		}
	}
	// A consumer may keep specs of its own, and still rely on the managed ones.
	d.TracksSpecs = describesWisk || (describesOwn || d.RequiresSpecs) && !managed
	if !d.TracksSpecs && !describesOwn {
		clear(d.specs) // some other "specs" folder
		return
	}
	d.Unreadable = append(d.Unreadable, doubtful...)
}

// tablesOf picks the tables that describe a type: the only one of its file, or else those with its name.
func tablesOf(slug string, tables []sql.Table) []sql.Table {
	if len(tables) == 1 {
		return tables
	}
	return slices.DeleteFunc(tables, func(table sql.Table) bool { return TypeSlug(table.Name) != slug })
}

func isBuiltInSlug(slug string) bool {
	return slices.ContainsFunc(assets.TypeNames(), func(name string) bool { return strings.EqualFold(name, slug) })
}

// callsItselfSpec reports whether a document has the type of a spec, or would have it if it could be read.
func callsItselfSpec(doc *document.Document) bool {
	if doc.Problem == nil {
		return doc.Front.Get("type").String() == specType
	}
	// Without its NULs, UTF-16 reads as ASCII.
	text := strings.NewReplacer("\x00", "", "\r", "").Replace(doc.Text)
	front, _, isClosed := strings.Cut(strings.TrimSpace(text), "\n---")
	if !isClosed || doc.Problem.Kind == document.Absent {
		front, _, _ = strings.Cut(front, "\n\n")
	}
	for line := range strings.Lines(front) {
		before, _, found := strings.Cut(line, specType)
		if found && strings.HasSuffix(strings.TrimRight(before, " \t:=\"'"), "type") {
			return true
		}
	}
	return false
}

// specProblem returns what keeps a spec document from being read, or nil. It need not have frontmatter.
func specProblem(doc *document.Document) *document.Problem {
	if doc.Problem == nil || doc.Problem.Kind == document.Absent && !callsItselfSpec(doc) {
		return doc.BodyLimit()
	}
	return doc.Problem
}

func (d *Declared) loadSQL(l loader, path string) []sql.Table {
	text, err := l.read(path)
	if problem := sqlProblem(text, err); problem != nil {
		d.Unreadable = append(d.Unreadable, Unreadable{Path: path, Problem: problem})
		return nil
	}
	tables, unread := sql.Parse(text)
	if unread != nil {
		d.Unread[path] = unread
	}
	return tables
}

func sqlProblem(text string, readErr error) *document.Problem {
	const help = "keep only the CREATE TABLE statements in it"
	switch {
	case errors.Is(readErr, source.ErrTooLarge), len(text) > maxSQLSize:
		return &document.Problem{Kind: document.OverLimit, Message: "the file is larger than 1 MiB", Help: help}
	case readErr != nil:
		return document.Load(text, readErr).Problem
	case strings.Contains(text, "\x00"):
		return &document.Problem{Message: "the file is UTF-16 or binary, not UTF-8", Help: "save the file as UTF-8"}
	default:
		return document.EncodingProblem(text)
	}
}

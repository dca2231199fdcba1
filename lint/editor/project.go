// Package editor answers what an editor asks about a place in a document: where it leads, what leads to it, what it
// means, and what may be typed there. Places are byte offsets, and paths are from the top of the repository.
package editor

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Project is the files of a check, with its bundles and the folders of its skills.
type Project struct {
	Files   *source.Snapshot
	Bundles []*bundle.Bundle
	Skills  []string
}

// Place is a part of a file.
type Place struct {
	Path string
	Span source.Span
}

// Page is a document of a bundle or of a skill.
type Page struct {
	*document.Document
	project Project
	bundle  *bundle.Bundle
	record  *bundle.Record
	// isInSkill is true for a page of a skill that is in no bundle.
	isInSkill bool
}

// Holds reports whether a file is a document of a bundle or of a skill.
func (p Project) Holds(path string) bool {
	_, inSkill := p.skillOf(path)
	return inSkill || p.bundleOf(path) != nil
}

// Page reads a document. It is nil for a file that the project does not hold.
func (p Project) Page(path string) *Page {
	b, isInSkill := p.bundleOf(path), false
	if dir, found := p.skillOf(path); b == nil && found {
		b, isInSkill = p.skillAsBundle(dir), true
	}
	if b == nil || b.TrackedAt(path) == nil {
		return nil
	}
	return &Page{Document: p.read(path), project: p, bundle: b, record: b.TrackedAt(path), isInSkill: isInSkill}
}

func (p Project) read(path string) *document.Document { return document.Load(p.Files.ReadPath(path)) }

func (p Project) bundleOf(path string) *bundle.Bundle {
	at := slices.IndexFunc(p.Bundles, func(b *bundle.Bundle) bool {
		return source.Within(path, b.Root) && b.TrackedAt(path) != nil
	})
	if at < 0 {
		return nil
	}
	return p.Bundles[at]
}

func (p Project) skillOf(path string) (dir string, found bool) {
	dir, found = source.NewFolders(p.Skills).Innermost(path)
	return dir, found && bundle.IsMarkdown(path)
}

// skillAsBundle reads the pages of a skill into a graph, so that their links are followed as a bundle's are.
func (p Project) skillAsBundle(dir string) *bundle.Bundle {
	context := &bundle.Context{Root: dir, Declared: &schema.Declared{}}
	parts := bundle.Parts{Context: context, Files: bundle.NewTree(p.Files)}
	p.Files.Walk(dir, func(entry source.Entry) bool {
		if entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && p.bundleOf(entry.Path) == nil {
			file := bundle.NewFile(parts.Context, entry.Path, p.read(entry.Path))
			record := bundle.NewRecord(parts.Context, entry, file.Facts())
			parts.Records = append(parts.Records, &record)
		}
		return !slices.Contains(p.Skills, entry.Path)
	})
	return bundle.New(parts)
}

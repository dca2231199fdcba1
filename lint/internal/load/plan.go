package load

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/strict"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Plan is how one bundle is to be read. Making it reads the bundle's index and declarations, and no record.
type Plan struct {
	Context *bundle.Context
	// MayBeWisk is true if Context says OKF only until a record of Wisk's turns up.
	MayBeWisk bool
	// Fault says why a schema of the config cannot be used. The plan then goes without those schemas.
	Fault error
	// Reads is all that the plan, and later the bundle's rules, have asked of the snapshot. See Loader.IsLast.
	Reads *source.Reads

	layout *Layout
	// files is the view of the snapshot that fills Reads.
	files *source.Snapshot
	// managed is the folder that holds what `wisk init` installed, if the snapshot lists that; else "".
	managed string
}

// Plan prepares the reading of the bundle at a root.
func (l *Loader) Plan(layout *Layout, root string) *Plan {
	p := &Plan{layout: layout, files: layout.Files}
	if !l.IsLast {
		p.files, p.Reads = layout.Files.Recording(root)
	}

	sources := schema.Sources{
		Root:        root,
		SpecsFolder: layout.Config.Bundle(root).Specs,
		Managed:     discover.IsWiskRoot(root),
		Schemas:     layout.Config.Schemas,
		SchemaPaths: layout.Config.SchemaPaths,
	}
	declared, err := schema.LoadDeclared(p.files, sources)
	if err != nil {
		at := source.NewLines(layout.Config.Text).Position(layout.Config.SchemasSpan.Start)
		p.Fault = &strict.Error{Path: config.FileName, At: at, Message: err.Error()}
		sources.Schemas = nil
		declared, _ = schema.LoadDeclared(p.files, sources) // only a schema of the config fails
	}

	// Git ignores what Wisk installs. Outside git, only Wisk's manifest shows that those files are not the user's.
	manifest := source.Join(source.Parent(root), "manifest.json")
	if !l.Sides.Git.Exists() && discover.IsWiskRoot(root) && p.files.Is(manifest, source.File) {
		p.managed = bundle.ManagedFolder(root)
		declared.TracksSpecs = false
	}

	kind := layout.kindOf(root)
	isWisk := kind == config.Wisk || kind == config.Detected && discover.IsUnderWisk(root)
	p.MayBeWisk = kind == config.Detected && !isWisk
	p.Context = &bundle.Context{Root: root, Wisk: isWisk, Version: layout.Version(root), Declared: declared}
	return p
}

// AsWisk returns the plan for reading the same folder as a Wisk bundle.
func (p *Plan) AsWisk() *Plan {
	plan, context := *p, *p.Context
	context.Wisk = true
	plan.Context, plan.MayBeWisk = &context, false
	return &plan
}

// Runs reports whether a rule's checks have to run on the bundle.
func (p *Plan) Runs(rule *lint.Rule) bool { return p.layout.Config.Runs(rule) }

// Documents lists the Markdown files of the bundle, in record order.
func (p *Plan) Documents() []*source.Entry {
	return p.appendDocuments(nil, p.Context.Root, p.layout.excluder(p.Context.Root))
}

func (p *Plan) appendDocuments(documents []*source.Entry, dir string, isExcluded func(string) bool) []*source.Entry {
	entries := p.layout.Files.List(dir)
	documents = slices.Grow(documents, len(entries))
	for i := range entries {
		switch entry := &entries[i]; {
		case entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && !isExcluded(entry.Path):
			documents = append(documents, entry)
		case entry.Kind == source.Dir && p.includes(entry.Path):
			documents = p.appendDocuments(documents, entry.Path, isExcluded)
		}
	}
	return documents
}

// includes reports whether a folder below the root is part of the bundle.
func (p *Plan) includes(dir string) bool {
	if discover.IsSkipped(dir) || dir == p.managed || p.layout.roots[dir] {
		return false
	}
	if p.Context.Lenient() {
		return !strings.HasPrefix(source.Base(dir), ".")
	}
	return p.Context.Strict() || !discover.IsToolSettings(dir)
}

package flood

import (
	"fmt"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// importFolder is a folder of a bundle in which nearly no document has a type. It likely holds raw imports.
type importFolder struct {
	dir, root          string
	documents, untyped int
}

// imports are by folder.
type imports map[string]importFolder

// importFolders leaves Wisk's bundles out: Wisk reads a file whether or not it is excluded.
func importFolders(diagnostics []lint.Diagnostic, side *load.Side) imports {
	isUntyped := map[string]bool{}
	for i := range diagnostics {
		if diagnostics[i].Cause == lint.NoType {
			isUntyped[diagnostics[i].Path] = true
		}
	}
	if len(isUntyped) < leastOfCause {
		return nil
	}
	folders := imports{}
	for _, b := range side.Bundles {
		if b.Wisk {
			continue
		}
		for _, r := range b.Records {
			if !bundle.IsReserved(r.Path) {
				folders.count(r.Path, b.Root, isUntyped[r.Path])
			}
		}
	}
	for dir, folder := range folders {
		if folder.untyped < leastOfCause || 10*folder.untyped < 9*folder.documents {
			delete(folders, dir)
		}
	}
	return folders
}

// count adds a document to each folder between it and its bundle's root.
func (folders imports) count(path, root string, isUntyped bool) {
	for dir := source.Parent(path); dir != root; dir = source.Parent(dir) {
		folder := folders[dir]
		folder.dir, folder.root = dir, root
		folder.documents++
		if isUntyped {
			folder.untyped++
		}
		folders[dir] = folder
	}
}

// of returns the outermost folder that holds a path; the zero one if there is none.
func (folders imports) of(path string) (outermost importFolder) {
	for dir := source.Parent(path); dir != "" && len(folders) > 0; dir = source.Parent(dir) {
		if folder, found := folders[dir]; found {
			outermost = folder
		}
	}
	return outermost
}

// keyOf returns what gives a diagnostic the key of its folder. Those of one folder come in a row, and share the work.
func (folders imports) keyOf() func(*lint.Diagnostic) key {
	var lastDir string
	var last key
	return func(d *lint.Diagnostic) key {
		if dir := source.Parent(d.Path); dir != lastDir {
			lastDir, last = dir, key{text: folders.of(d.Path).dir}
		}
		return last
	}
}

func (folders imports) describe(members []*lint.Diagnostic) (cause, cure string) {
	folder := folders.of(members[0].Path)
	cause = fmt.Sprintf("findings in %s/, where %d of %d documents have no type",
		folder.dir, folder.untyped, folder.documents)
	cure = fmt.Sprintf("if these are raw imports, add the line `/%s/` to %s; if not, give each a `type`",
		source.Relative(folder.dir, folder.root), source.Join(folder.root, load.IgnoreFile))
	return cause, cure
}

package bundle

import (
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Tree is what a bundle's rules can see of the files around it: what is there, and the text of Markdown and of
// ignore files. Editing any other file thus cannot change their findings, which lets a hook skip the bundle.
type Tree struct{ files *source.Snapshot }

// NewTree returns that view of a snapshot.
func NewTree(files *source.Snapshot) Tree { return Tree{files} }

// Exists reports whether a path names something, or leads into a symlink or a submodule.
func (t Tree) Exists(path string) bool { return t.files.Exists(path) }

// Keeps is Exists for what a clone would have too.
func (t Tree) Keeps(path string) bool { return t.files.Keeps(path) }

// Is reports whether a path exists and is of that kind.
func (t Tree) Is(path string, kind source.Kind) bool { return t.files.Is(path, kind) }

// List returns the paths in a folder, sorted.
func (t Tree) List(dir string) []string {
	var paths []string
	for _, entry := range t.files.List(dir) {
		paths = append(paths, entry.Path)
	}
	return paths
}

// Document parses a Markdown file. Asking for another kind of file is a fault of the rule.
func (t Tree) Document(path string) *document.Document { return t.parse(new(document.Scratch), path) }

// Inspect is Document at half the cost, for a look at many files. Whatever is kept of the document has to be copied.
func (t Tree) Inspect(path string, look func(*document.Document)) {
	scratch := document.Borrow()
	look(t.parse(scratch, path))
	scratch.Return()
}

func (t Tree) parse(scratch *document.Scratch, path string) *document.Document {
	if !IsMarkdown(path) {
		panic("a rule for bundles can read only Markdown, and asked for " + path)
	}
	return scratch.Load(t.files.ReadPathInto(&scratch.Buffer, path))
}

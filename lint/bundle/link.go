package bundle

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// LinkTargets returns the paths that a link from a document may mean, the most likely first.
// A path field without a leading slash may also be from the bundle's root, before OKF 0.3.
func (b *Bundle) LinkTargets(from, path string, isField bool) []string {
	if path == "" {
		return []string{from}
	}
	var targets []string
	if path[0] != '/' {
		targets = []string{source.Join(source.Parent(from), path)}
		if !isField || b.Lenient() {
			return targets
		}
	}
	for _, root := range append(b.InnerRootsOf(from), b.Root) {
		targets = append(targets, source.Join(root, "./"+path))
	}
	if path[0] == '/' {
		targets = append(targets, source.Join("."+path)) // GitHub reads it from the top of the repository
	}
	if !b.Wisk && b.Version == "" && b.Root != "" && path[0] == '/' {
		// Without a declared root, the bundle may be one subfolder of a larger one.
		targets = append(targets, source.Join(source.Parent(b.Root), "."+path))
	}
	if !b.Wisk && !hasRootIndex.Of(b) {
		// The root may be only a folder that holds several unmarked bundles.
		for dir := source.Parent(from); len(dir) > len(b.Root); dir = source.Parent(dir) {
			if b.Files.Is(source.Join(dir, "index.md"), source.File) {
				targets = append(targets, source.Join(dir, "./"+path))
			}
		}
	}
	return targets
}

// InnerRootsOf returns the subfolders around a document that declare themselves bundles, the innermost first.
// That is one fault, of their indexes. It does not also break each link that is written from such a root.
func (b *Bundle) InnerRootsOf(path string) []string {
	var roots []string
	declared := innerRoots.Of(b)
	for dir := source.Parent(path); len(declared) > 0 && len(dir) > len(b.Root); dir = source.Parent(dir) {
		if declared[dir] {
			roots = append(roots, dir)
		}
	}
	return roots
}

var innerRoots = Derive(func(b *Bundle) source.Folders {
	roots := source.Folders{}
	for i := 0; !b.Wisk && i < len(b.Records); i++ {
		if r := b.Records[i]; r.Type == "" && r.Has(factInnerRoot) {
			roots[source.Parent(r.Path)] = true
		}
	}
	return roots
})

var hasRootIndex = Derive(func(b *Bundle) bool { return b.Files.Is(source.Child(b.Root, "index.md"), source.File) })

// FollowLink returns the path that a link leads to. A managed or pruned file counts as there, and what
// git ignores does not.
func (b *Bundle) FollowLink(from, path string, isField bool) (target string, exists bool) {
	// Most links are written as the very path of a document, and need no cleaning.
	dir, rest := source.Parent(from), strings.TrimPrefix(path, "./")
	if strings.HasPrefix(path, "/") {
		dir, rest = b.Root, path[1:]
		if inner := b.InnerRootsOf(from); inner != nil {
			dir = inner[0]
		}
	}
	var memory source.PathMemory
	if r := b.TrackedAt(memory.Child(dir, rest)); r != nil {
		return r.Path, true
	}
	targets := b.LinkTargets(from, path, isField)
	for _, target := range targets {
		if b.Files.Keeps(target) {
			return target, true
		}
	}
	// A path field often names code, from the top of the repository or of the project that holds the bundle.
	for dir := b.Root; isField && dir != "" && !strings.HasPrefix(path, "."); {
		dir = source.Parent(dir)
		if target := source.Join(dir, "./"+path); b.Files.Keeps(target) {
			return target, true
		}
	}
	isInstalled := source.Base(b.Root) == "knowledge" && strings.HasPrefix(source.Base(source.Parent(b.Root)), ".")
	hasManagedSpecs := b.Wisk && !b.Declared.TracksSpecs && isInstalled
	for _, target := range targets {
		isManaged := hasManagedSpecs && source.Within(target, b.Declared.SpecsFolder)
		if isManaged || b.index().untracked[target] != nil || b.holdsUntracked(target) {
			return target, true
		}
	}
	return targets[0], false
}

// holdsUntracked reports whether a path is one of the folders that `wisk init` makes for managed records.
func (b *Bundle) holdsUntracked(dir string) bool {
	if len(b.index().untracked) == 0 || !source.Within(dir, ManagedFolder(b.Root)) {
		return false
	}
	for path := range b.index().untracked {
		if source.Within(path, dir) {
			return true
		}
	}
	return false
}

package load

import (
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// strayedFrom returns the folders, outside any bundle, to which an old side's bundles at Wisk's places were moved.
func (l *Layout) strayedFrom(old *Layout) []string {
	var strayed []string
	for _, root := range old.Roots {
		if !discover.IsWiskPlace(root) || l.Files.Is(root, source.Dir) {
			continue
		}
		if dir, found := l.newHomeOf(old, root); found && !l.roots.Hold(dir) {
			strayed = append(strayed, dir)
		}
	}
	return strayed
}

// newHomeOf returns the outermost new folder that has most of the first few documents of an old bundle.
func (l *Layout) newHomeOf(old *Layout, root string) (home string, found bool) {
	const sampleSize = 16
	var names []string
	old.Files.Walk(root, func(entry source.Entry) bool {
		isDocument := entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && !bundle.IsReserved(entry.Path)
		if isDocument && len(names) < sampleSize {
			names = append(names, source.Relative(entry.Path, root))
		}
		return len(names) < sampleSize
	})
	l.Files.Walk("", func(dir source.Entry) bool {
		if found || dir.Kind != source.Dir {
			return false
		}
		arrived := 0
		for _, name := range names {
			path := source.Join(dir.Path, name)
			if l.Files.Is(path, source.File) && !old.Files.Exists(path) {
				arrived++
			}
		}
		home, found = dir.Path, 2*arrived > len(names)
		return !found
	})
	return home, found
}

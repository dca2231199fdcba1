package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// brokenPath is the path of a broken link, in a bundle or in a skill. The two differ in where a path may start.
type brokenPath struct {
	graph   *bundle.Bundle
	written string
	// targets are the paths that it may name, the most likely first.
	targets []string
	// follow returns what the link would lead to if it had another path.
	follow func(path string) (file string, exists bool)
	// pasts has one entry for each old side.
	pasts []pathPast
	// tops are the folders from which the path may have been written by mistake.
	tops []string
	// isInText is true of a path that is no link, and so was not written for a website.
	isInText bool
}

// pathPast is what a path stood for before a change.
type pathPast struct {
	targets []string
	// hasPageMoved is true if the file that holds the path was elsewhere then.
	hasPageMoved bool
	existed      func(path string) bool
	movedTo      func(path string) string
}

// brokenPathInBundle describes a broken link of a bundle's document.
func brokenPathInBundle(p *lint.BundlePass, l *link) brokenPath {
	written, _ := bundle.SplitDestination(l.Text)
	broken := brokenPath{
		graph:   p.Bundle,
		written: written,
		targets: p.LinkTargets(l.from.Path, written, l.isField()),
		follow:  func(path string) (string, bool) { return p.FollowLink(l.from.Path, path, l.isField()) },
		tops:    []string{p.Root, ""},
	}
	for _, change := range p.Changes {
		previous := cmp.Or(change.Previous(l.from), l.from)
		broken.pasts = append(broken.pasts, pathPast{
			targets:      change.Old.LinkTargets(previous.Path, written, l.isField()),
			hasPageMoved: previous.Path != l.from.Path,
			existed:      change.Old.Files.Exists,
			movedTo:      func(path string) string { return movedInBundle(change, path) },
		})
	}
	return broken
}

// movedInBundle is movedFile, but knows the bundle's documents better than by their likeness. Any other file has to be
// unchanged: a record's link to a log must not go over to a later one that looks much the same.
func movedInBundle(change *bundle.Change, path string) string {
	if change.Old.TrackedAt(path) != nil {
		return change.MovedTo(path)
	}
	moved := movedFile(change.Files, path)
	if moved == "" || !change.Files.Old.Is(path, source.Dir) && !change.Files.HasSameText(path, moved) {
		return ""
	}
	return moved
}

// movedFile returns the new path of any file or folder that a change has moved, or "".
func movedFile(change *source.Change, path string) string {
	if !change.MayRemove(source.Base(path)) || change.New.Keeps(path) {
		return ""
	}
	moved := change.MovedTo(path)
	// Two skills may share all but their instructions: a licence, settings, scripts.
	skillFile := source.Child(path, discover.SkillFile)
	if change.Old.Is(skillFile, source.File) && change.MovedTo(skillFile) != source.Child(moved, discover.SkillFile) {
		return ""
	}
	return moved
}

// meant returns the file that the path surely means, and words that lead up to its name; "" if there is none.
func (b brokenPath) meant() (file, why string) {
	if file, why := b.afterMove(); file != "" {
		return file, why
	}
	for _, target := range b.targets {
		if file := inOtherCase(b.graph, target); file != "" {
			return file, "letter case counts: the file is"
		}
	}
	for _, respelled := range b.respellings() {
		if file, exists := b.follow(respelled); exists {
			return file, "the file is"
		}
	}
	fromTop := strings.TrimPrefix(b.written, "./")
	if !strings.Contains(fromTop, "/") || strings.HasPrefix(fromTop, ".") {
		return "", "" // a namesake at the top, such as a README, proves nothing
	}
	for _, top := range b.tops {
		if file := source.Join(top, "./"+fromTop); b.graph.Files.Keeps(file) {
			return file, "a path starts in the folder of its document; the file is"
		}
	}
	return "", ""
}

// afterMove finds the file if the path broke because its target, or its own page, was moved.
func (b brokenPath) afterMove() (file, why string) {
	for _, past := range b.pasts {
		for _, target := range past.targets {
			if moved := past.movedTo(target); moved != "" {
				return moved, "its target moved to"
			}
			if past.hasPageMoved && past.existed(target) && b.graph.Files.Keeps(target) {
				return target, "this file moved; its target is still"
			}
		}
	}
	return "", ""
}

// respellings returns what the path may be if it was written for a website, or on Windows.
func (b brokenPath) respellings() []string {
	page := strings.TrimSuffix(b.written, "/")
	if !b.isInText {
		page = strings.TrimSuffix(page, ".html")
	}
	paths := []string{page + ".md"}
	if strings.Contains(b.written, `\`) {
		paths = append(paths, strings.ReplaceAll(b.written, `\`, "/"))
	}
	return paths
}

// byLowerCaseName holds the paths in a folder, by their last element in lower case.
var byLowerCaseName = bundle.DeriveByKey(func(b *bundle.Bundle, dir string) map[string][]string {
	names := map[string][]string{}
	for _, path := range b.Files.List(dir) {
		folded := strings.ToLower(source.Base(path))
		names[folded] = append(names[folded], path)
	}
	return names
})

// inOtherCase returns the one stored path that differs from a target only in letter case.
func inOtherCase(b *bundle.Bundle, target string) string {
	path := source.Parent(strings.TrimSuffix(outermostMissing(b, target), "/"))
	for name := range strings.SplitSeq(source.Relative(target, path), "/") {
		if exact := source.Child(path, name); b.Files.Keeps(exact) {
			path = exact
			continue
		}
		names := slices.Clone(byLowerCaseName.Of(b, path)[strings.ToLower(name)])
		names = slices.DeleteFunc(names, func(name string) bool { return !b.Files.Keeps(name) })
		if len(names) != 1 {
			return ""
		}
		path = names[0]
	}
	return path
}

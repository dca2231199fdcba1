package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// brokenPath describes a link of the page that leads nowhere.
func (p *skillPage) brokenPath(l *skillLink) brokenPath {
	broken := brokenPath{graph: p.graph, written: l.written, targets: l.targetsOf(l.written), isInText: l.hasVariable}
	broken.follow = func(path string) (string, bool) {
		for _, target := range l.targetsOf(path) {
			if p.Files.Keeps(target) {
				return target, true
			}
		}
		return "", false
	}
	for _, change := range p.Changes {
		broken.pasts = append(broken.pasts, p.pastOf(l, change))
	}
	return broken
}

// targetsOf returns what a path names from each of the link's bases.
func (l *skillLink) targetsOf(path string) []string {
	var targets []string
	for _, base := range l.bases {
		targets = append(targets, source.Join(base, path))
	}
	return targets
}

func (p *skillPage) pastOf(l *skillLink, change *source.Change) pathPast {
	past := pathPast{targets: l.targetsOf(l.written), existed: change.Old.Exists}
	past.movedTo = func(path string) string { return movedFile(change, path) }
	startsAtPage := l.bases[0] == source.Parent(p.path)
	if previous := p.previousPath(change, p.path); previous != "" && startsAtPage {
		past.hasPageMoved = true
		past.targets = append(past.targets, source.Join(source.Parent(previous), l.written))
	}
	return past
}

// leavesSectionBehind reports whether a link's file has moved without the section that it leads to, as in a split.
func (p *skillPage) leavesSectionBehind(l *skillLink, moved string) bool {
	if l.fragment == "" || !bundle.IsMarkdown(moved) || hasAnchor(p.graph, moved, l.fragment) {
		return false
	}
	return slices.ContainsFunc(p.Changes, func(change *source.Change) bool {
		return oldAnchors.Of(p.Repository, oldFile{change.Old, l.target})[strings.ToLower(l.fragment)]
	})
}

type oldFile struct {
	side *source.Snapshot
	path string
}

var oldAnchors = lint.ShareByKey(func(_ *lint.Repository, file oldFile) map[string]bool {
	return setOf(document.Load(file.side.ReadPath(file.path)).Anchors())
})

// previousPath returns where a page was, if a change has moved it to another folder.
func (p skillPass) previousPath(change *source.Change, path string) string {
	name := source.Base(path)
	if change.Old.Exists(path) || !change.MayRemove(name) {
		return ""
	}
	return originsByName.Of(p.Repository, movesOf{change, name})[path]
}

// movesOf stands for the files of one name that a change moves.
type movesOf struct {
	change *source.Change
	name   string
}

// originsByName holds their old paths by their new ones.
var originsByName = lint.ShareByKey(func(r *lint.Repository, moves movesOf) map[string]string {
	origins := map[string]string{}
	for _, old := range moves.change.Old.EndingIn(moves.name) {
		if !r.Files.Exists(old.Path) {
			origins[moves.change.MovedTo(old.Path)] = old.Path
		}
	}
	return origins
})

// slipHelp returns the help for a slip in the file's name; "" if no name beside it is that close.
func (p *skillPage) slipHelp(l *skillLink) string {
	const mostCompared, mostSlips = 256, 2
	entries := p.Files.List(source.Parent(l.target))
	var names []string
	for _, entry := range entries[:min(len(entries), mostCompared)] {
		if entry.Kind != source.Opaque && entry.Path != p.path {
			names = append(names, source.Base(entry.Path))
		}
	}
	written := source.Base(l.target)
	nearest, found := suggest.Nearest(written, names, mostSlips)
	at := strings.LastIndex(l.Text, written)
	if !found || at < 0 {
		return ""
	}
	return didYouMean(l.Text[:at] + nearest + l.Text[at+len(written):])
}

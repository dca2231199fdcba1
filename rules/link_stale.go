package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var _ = register(lint.Rule{
	ID: "link/stale-path", Severity: lint.Warning, NeedsChange: true,
	Summary: "A change deletes or moves a file or a folder that a live document or a skill names in code formatting.",
	Reason: "The next agent looks for it in vain. The records of runs, sealed and deprecated records, logs and " +
		"changelogs tell of the past, and are left alone.",
	Fix:          "Follows a file or a folder that moved in the same change, unless the text may mean the old place.",
	OnBundle:     stalePathsInBundle,
	OnRepository: onSkillPackages(stalePathsInSkill),
})

func stalePathsInBundle(p *lint.BundlePass) {
	var changes []*source.Change
	for _, change := range p.Changes {
		changes = append(changes, change.Files)
	}
	if !allRemoveFiles(changes) {
		return
	}
	skillFolder, _ := discover.SkillAround(changes[0].New, p.Root)
	lint.VisitAll(p.Records, func(r *bundle.Record) {
		isOfRun := r.IsComponent() || r.Definition != nil && r.Type == bundle.LoopRun
		if isOfRun || p.Sealed(r) || p.Wisk && r.Unreadable {
			return
		}
		previous := p.Changes[0].Previous(r)
		if previous == nil {
			return
		}
		page := livePage{
			changes:     changes,
			doc:         p.Read(r.Path),
			place:       lint.AtKey(r, "path"),
			oldPath:     previous.Path,
			homes:       []string{source.Parent(r.Path), p.Root, skillFolder, ""},
			oldHomes:    []string{source.Parent(previous.Path), p.Changes[0].Old.Root, skillFolder, ""},
			skillFolder: skillFolder,
		}
		page.check(p.Pass)
	})
}

func stalePathsInSkill(p skillPass, s *skillPackage) {
	if !allRemoveFiles(p.Changes) || !p.covers[s.File()] {
		return
	}
	bundles := source.NewFolders(p.Bundles)
	oldDir := source.Parent(cmp.Or(p.previousPath(p.Changes[0], s.File()), s.File()))
	for _, page := range s.pages() {
		if bundles.Hold(page.Path) || p.Excludes(page.Path) {
			continue // a bundle's own check covers its files
		}
		oldPath := source.Child(oldDir, source.Relative(page.Path, s.dir))
		live := livePage{
			changes:     p.Changes,
			doc:         page.Document,
			place:       lint.Place{Path: page.Path, Key: "path"},
			oldPath:     oldPath,
			homes:       []string{source.Parent(page.Path), s.dir, ""},
			oldHomes:    []string{source.Parent(oldPath), oldDir, ""},
			skillFolder: oldDir,
		}
		live.check(p.Pass)
	}
}

// allRemoveFiles is false for a whole check, and for a merge that only takes over what one parent removed.
func allRemoveFiles(changes []*source.Change) bool {
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c *source.Change) bool { return !c.RemovesAny() })
}

// livePage is a document that agents act on, during a change that removes files.
type livePage struct {
	// changes has one for each old side.
	changes []*source.Change
	doc     *document.Document
	place   lint.Place
	oldPath string
	// homes are the folders from which its paths may start, nearest first. oldHomes are the same before the change.
	homes, oldHomes []string
	// skillFolder is set for a page of a skill, which may be written for any repository. It is among oldHomes.
	skillFolder string
}

func (l livePage) check(p *lint.Pass) {
	name := strings.ToLower(source.Base(l.place.Path))
	if name == "log.md" || strings.HasPrefix(name, "changelog") || l.doc.Front.Get("status").String() == "deprecated" {
		return
	}
	oldText := sync.OnceValue(func() string {
		text, _ := l.changes[0].Old.ReadPath(l.oldPath) // a page that is new has no old text
		return text
	})
	oldWords := sync.OnceValue(func() map[string]bool { return pathWordsOf(oldText()) })
	for word := range l.doc.PathWords() {
		path, _ := bundle.SplitMention(word.Text)
		if !l.changes[0].MayRemove(source.Base(path)) {
			continue
		}
		home, isRemoved := l.homeOfRemoved(path)
		if !isRemoved || l.isGeneric(path, home) {
			continue
		}
		if l.isMention(word, path) && !l.isDeliberate(word, oldText()) {
			p.Report(l.finding(word, path, home, oldWords()))
		}
	}
}

// homeOfRemoved returns the index of the home from which a path named something, if it now names nothing from any.
func (l livePage) homeOfRemoved(path string) (home int, isRemoved bool) {
	now := l.changes[0].New
	if strings.HasPrefix(path, "/") || strings.Trim(path, "./") == "" {
		return 0, false
	}
	if slices.ContainsFunc(l.homes, func(dir string) bool { return now.Keeps(source.Join(dir, path)) }) {
		return 0, false
	}
	home = slices.IndexFunc(l.oldHomes, func(dir string) bool {
		lacks := func(c *source.Change) bool {
			_, found := c.Old.Find(source.Join(dir, path))
			return !found
		}
		return !slices.ContainsFunc(l.changes, lacks)
	})
	// A file that git now ignores is still made, and only no longer stored.
	return home, home >= 0 && !now.GitIgnores(source.Join(l.oldHomes[home], path))
}

// isGeneric reports whether a skill gives a lone name that is not its own, such as package.json. That means the file
// of whichever project the skill is used in.
func (l livePage) isGeneric(path string, home int) bool {
	return !strings.Contains(path, "/") && !source.Within(l.oldHomes[home], l.skillFolder)
}

// isMention reports whether a word is in code formatting, and plainly means a path of this repository.
func (l livePage) isMention(word document.Piece, path string) bool {
	before := l.doc.Text[:word.Span.Start]
	if strings.HasSuffix(before, ":") || strings.HasSuffix(before, "*") {
		return false // the end of a glob, or a path in another commit or on another host
	}
	code, isInline := l.doc.Markdown().CodeSpanAt(word.Span.Start)
	if strings.ContainsAny(word.Text, `/\`) {
		// In a block, a lone folder is most often part of a drawing of some other tree.
		return isInline || strings.Contains(path, "/") && l.doc.Markdown().InCodeBlock(word.Span.Start)
	}
	// A name without a folder has to stand alone, look like a file's, and fit no other file.
	whole, _ := bundle.SplitMention(code.Text)
	return whole == path && strings.Contains(path, ".") && len(l.changes[0].New.EndingIn(path)) == 0
}

var tellsOfRemoval = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(removed|deleted|moved|renamed|replaced|formerly|no longer|used to)\b`)
})

// isDeliberate reports whether the change itself writes the old path, or says in its line that it is gone.
func (l livePage) isDeliberate(word document.Piece, oldText string) bool {
	line := strings.TrimSpace(source.LineAt(l.doc.Text, word.Span.Start).Of(l.doc.Text))
	if strings.Contains(oldText, line) {
		return false
	}
	return !strings.Contains(oldText, word.Text) || tellsOfRemoval().MatchString(line)
}

func (l livePage) finding(word document.Piece, path string, home int, oldWords map[string]bool) lint.Finding {
	finding := lint.Finding{
		Place:   l.place,
		Value:   word.Text,
		Message: "this change deletes " + quote(word.Text) + ", which the document names",
		Help:    "name what takes its place, or remove what no longer holds",
	}
	finding.Span = &word.Span
	removed := source.Join(l.oldHomes[home], path)
	target := movedFile(l.changes[0], removed)
	if l.changes[0].New.Keeps(removed) {
		target = removed // it is the document that moved
	}
	if target == "" {
		return finding
	}
	written := respell(word.Text, l.homes[home], target)
	finding.Message = "after this change, " + quote(word.Text) + " is at " + quote(target)
	finding.Help = "write " + quote(written)
	// A page that knew the new path before the change did is likely about the move itself.
	if oldWords[written] || l.mayMeanAnotherProject(removed) {
		finding.Help = "if the text means that file where it is now, " + finding.Help
		return finding
	}
	// Any other character could end the code, or mean something to a shell.
	if !strings.ContainsFunc(target, func(r rune) bool { return !document.IsPathCharacter(r) || r == '$' }) {
		finding.Fix = lint.Edits([]source.Edit{{Span: word.Span, Text: written}})
	}
	return finding
}

// mayMeanAnotherProject reports whether a page is of a skill that is not installed here, and a file is not its own.
func (l livePage) mayMeanAnotherProject(file string) bool {
	return l.skillFolder != "" && agentFolderAround(l.skillFolder) == "" && !source.Within(file, l.skillFolder)
}

func pathWordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range document.Parse(text).PathWords() {
		words[word.Text] = true
	}
	return words
}

// respell writes a target in the form of an old path that started from a folder.
func respell(old, home, target string) string {
	slashed := strings.ReplaceAll(old, `\`, "/")
	path := target
	if source.Within(target, home) || strings.HasPrefix(slashed, ".") {
		path = relativePath(home, target)
	}
	if strings.HasPrefix(slashed, "./") && !source.Escapes(path) {
		path = "./" + path
	}
	if strings.HasSuffix(slashed, "/") {
		path += "/"
	}
	if slashed != old {
		return strings.ReplaceAll(path, "/", `\`)
	}
	return path
}

package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/forge"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func onForgedPages(check func(skillPass, *forge.Page)) func(*lint.RepositoryPass) {
	return onSkillPackages(func(p skillPass, s *skillPackage) {
		for _, page := range s.forgedPages() {
			check(p, page)
		}
	})
}

var _ = register(lint.Rule{
	ID: "forge/manual-marker", Severity: lint.Error,
	Summary: "A MANUAL marker is nameless, unclosed or nested.",
	Reason: "An update keeps only what stands between `<!-- [MANUAL:name] -->` and `<!-- [/MANUAL:name] -->`. " +
		"Skill Forge passes over a broken pair in silence, and overwrites its text. A name may be used more than once.",
	OnRepository: onForgedPages(func(p skillPass, page *forge.Page) {
		p.checked(page.Path)
		if problem := page.Unreadable(); problem != nil {
			finding := forge.Unreadable(page.Text, problem).Finding(page.Path)
			finding.Message, finding.AtMost = "the markers were not checked: "+finding.Message, lint.Warning
			p.report(finding)
		}
		_, faults := page.Blocks()
		p.reportFaults(page.Path, faults)
	}),
})

var _ = register(lint.Rule{
	ID: "forge/citation", Severity: lint.Warning,
	Summary: "An `[AST:…]`, `[SRC:…]`, `[QMD:…]` or `[EXT:…]` citation is malformed.",
	Reason: "Skill Forge does not verify a citation that it cannot read, and does not say so. " +
		"Ranges, and citations of a whole file, are fine.",
	Fix: "Writes a hyphen for an en dash in a range.",
	OnRepository: onForgedPages(func(p skillPass, page *forge.Page) {
		for _, citation := range page.Citations {
			if citation.Fault != nil {
				p.report(citation.Fault.Finding(page.Path))
			}
		}
	}),
})

var _ = register(lint.Rule{
	ID: "forge/content-lost", Severity: lint.Warning,
	Summary: "A change drops a MANUAL block's text, strips citations from lines that stay, merges the two tiers, " +
		"or moves a `## Full` section out of a body that was within the limit.",
	Reason: "Reviews, such as Tessl's, often suggest these four edits, " +
		"and each undoes a part of Skill Forge's design. " +
		"A new version of a skill is compared with the one before it, for its MANUAL blocks only. " +
		"Removing an empty block is a note.",
	OnRepository: onSkillPackages(func(p skillPass, s *skillPackage) {
		// During a merge, a loss counts only if it is one against each parent.
		var findings []lint.Finding
		for i, old := range p.Old {
			lost := lostContent(old, s)
			if i == 0 {
				findings = lost
				continue
			}
			also := map[[3]string]bool{}
			for _, f := range lost {
				also[[3]string{f.Path, f.Key, f.Value}] = true
			}
			isNoLossHere := func(f lint.Finding) bool { return !also[[3]string{f.Path, f.Key, f.Value}] }
			findings = slices.DeleteFunc(findings, isNoLossHere)
		}
		for _, finding := range findings {
			p.report(finding)
		}
	}),
})

func lostContent(old *source.Snapshot, s *skillPackage) []lint.Finding {
	if isSameEntry(old, s.files, s.dir) || s.head() == nil {
		return nil
	}
	dir, found := earlierPackage(old, s.dir)
	if !found {
		return nil
	}
	revision := forge.Revision{Old: newSkillPackage(old, dir).forgedPages(), New: s.pages()}
	switch {
	case revision.Old == nil:
		return nil
	case dir != s.dir:
		return revision.LostBlocks(false)
	default:
		return slices.Concat(revision.LostBlocks(true), revision.LostCitations(), revision.LostTiers())
	}
}

// isSameEntry reports whether two snapshots are known, without reading, to have the same content at a path.
func isSameEntry(before, after *source.Snapshot, path string) bool {
	was, _ := before.Find(path)
	now, _ := after.Find(path)
	return was.Hash != "" && was.Hash == now.Hash
}

// earlierPackage returns the folder of the old side that a package continues: its own, or that of the version before.
func earlierPackage(old *source.Snapshot, dir string) (earlier string, found bool) {
	exists := func(dir string) bool { return old.Is(source.Join(dir, discover.SkillFile), source.File) }
	group, version := versionFolders(dir)
	if exists(dir) || version == "" {
		return dir, exists(dir)
	}
	earlier, newest := group, ""
	for _, entry := range old.List(group) {
		other, candidate := source.Base(entry.Path), source.Join(entry.Path, source.Base(dir))
		isNewest := newest == "" || compareVersionFolders(other, newest) >= 0
		if isNewest && compareVersionFolders(other, version) < 0 && exists(candidate) {
			earlier, newest = candidate, other
		}
	}
	return earlier, exists(earlier)
}

package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

const wiskManifest = "manifest.json"

var _ = register(lint.Rule{
	ID: "runtime/stray-file", Severity: lint.Error, Hides: conformanceRules,
	Summary: "A file under `.wisk` is outside `knowledge/local`, `knowledge/experiences`, `knowledge/wiki` and " +
		"`knowledge/skills`.",
	Reason: "In a fresh clone `wisk init` then installs nothing, and no session can start. " +
		"That holds for `knowledge/index.md` and `.okfignore` too, and for a file that the config excludes. " +
		"Files that git ignores are left alone, and so is a repository that commits Wisk's own `.wisk/specs`.",
	OnRepository: func(p *lint.RepositoryPass) {
		for _, folder := range discover.WiskFolders(p.Files, p.Bundles) {
			if !wisk.IsInstalled(bundle.NewTree(p.Files), folder) {
				reportStrays(p, folder)
			}
		}
	},
})

// reportStrays reports a stray folder once, and not each file in it.
func reportStrays(p *lint.RepositoryPass, folder string) {
	root := source.Join(folder, "knowledge")
	for _, entry := range slices.Concat(p.Files.List(folder), p.Files.List(root)) {
		isBundle := entry.Path == root && entry.Kind == source.Dir
		if isBundle || discover.IsKept(entry.Path, root) || !holdsFile(p.Files, entry) {
			continue
		}
		message := "`wisk init` refuses to run in a fresh clone, because of " + quote(entry.Path)
		if entry.Path == source.Join(folder, wiskManifest) {
			message = "`wisk init` takes a fresh clone for initialised, and installs nothing, because of this manifest"
		}
		finding := lint.Finding{
			Place:   lint.AtSpan(entry.Path, "stray", source.Span{}),
			Value:   source.Relative(entry.Path, folder),
			Message: message,
			Help:    strayHelp(entry, folder),
		}
		if mayBeRecord(entry.Path) {
			// Its other faults would move with it, so they are not hidden.
			finding.Topic = lint.Topic{Path: entry.Path, Name: "stray"}
		}
		p.Report(finding)
	}
}

func mayBeRecord(path string) bool {
	return bundle.IsMarkdown(path) && !bundle.IsReserved(path) && !bundle.IsGuide(path)
}

// holdsFile reports whether an entry is, or has below it, a file that git does not ignore.
func holdsFile(files *source.Snapshot, entry source.Entry) bool {
	if entry.Kind != source.Dir {
		return entry.Kind == source.File
	}
	return slices.ContainsFunc(files.List(entry.Path), func(child source.Entry) bool { return holdsFile(files, child) })
}

func strayHelp(entry source.Entry, folder string) string {
	root := source.Join(folder, "knowledge")
	// With only some of its files gone, `wisk init` would refuse to run in this clone too.
	reinstall := "delete .gitignore, manifest.json, specs and knowledge/system in " + folder +
		", from git and from the disk, and run `wisk init`, which installs them where git ignores them"
	moveOut := "move it out of " + folder
	switch source.Relative(entry.Path, folder) {
	case wiskManifest, bundle.GitIgnoreFile:
		return reinstall
	case "knowledge/system":
		return "move any record of your own to " + root + "/local; then " + reinstall
	case "specs":
		return "move your own spec documents, and the records of their types, out of " + folder + "; then " + reinstall
	case "knowledge/.okfignore":
		return "move the Markdown files that it excludes out of " + folder + ", and delete it"
	case "knowledge/runs", "knowledge/handoffs":
		return "move its records into " + source.Join(root, "experiences", source.Base(entry.Path)) +
			", and anything else out of " + folder
	}
	if entry.Kind == source.Dir {
		return "move its Wisk records into " + root + "/local, and anything else out of " + folder
	}
	if mayBeRecord(entry.Path) {
		return "if it is a Wisk record, move it into " + root + "/local; if not, " + moveOut
	}
	return moveOut
}

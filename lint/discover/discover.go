// Package discover finds the bundles, and the other files that rules know, in a snapshot.
package discover

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Found is what there is to check.
type Found struct {
	// Roots are the bundles' folders, sorted.
	Roots []string
	// Others are the files that IsRecognised accepts, and any other file that was named.
	Others []string
	// Unreadable are the folders that could not be listed.
	Unreadable []string

	finder *finder
}

// Version returns the okf_version that a folder's index declares, even if that index does not parse.
func (f Found) Version(dir string) string { return f.finder.indexOf(dir).version }

// Skills returns the folders of the skill packages.
func (f Found) Skills() []string { return packagesOf(f.Others) }

// Request says where to look.
type Request struct {
	// Paths are those of the command line.
	Paths []string
	// Roots are the bundles that the config or WISK_PATH names. If there are any, no others are looked for.
	Roots []string
}

// Find looks through a snapshot.
func Find(files *source.Snapshot, request Request) Found {
	f := &finder{files: files}
	var found Found
	if len(request.Paths) == 0 {
		found = f.search("", searchOptions{knownRoots: request.Roots})
	}
	for _, path := range request.Paths {
		own := f.atPath(path, request.Roots)
		found.Roots = append(found.Roots, own.Roots...)
		found.Others = append(found.Others, own.Others...)
		found.Unreadable = append(found.Unreadable, own.Unreadable...)
	}
	return Found{sortedSet(found.Roots), sortedSet(found.Others), sortedSet(found.Unreadable), f}
}

func sortedSet(paths []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// finder remembers what it has read of one snapshot.
type finder struct {
	files   *source.Snapshot
	pages   parallel.Memo[string, pageKind]
	indexes parallel.Memo[string, indexFacts]
	marks   parallel.Memo[string, bool]
}

type searchOptions struct {
	// knownRoots, if there are any, are the bundles, and only the other files are looked for.
	knownRoots []string
	// withFixtures takes bundles from the folders of tests and templates too.
	withFixtures bool
}

// place is a folder that the search has reached, with what the folders above it were found to be.
type place struct {
	dir string
	// outer is how the bundle around the folder was recognised.
	outer evidence
	// inFixtures is set in and below a folder of tests or templates.
	inFixtures bool
	// inSkill is set in and below the folder of a skill.
	inSkill bool
}

// contents is what one folder adds to a search.
type contents struct {
	evidence     evidence
	others       []string
	subfolders   []place
	isUnreadable bool
}

// search finds what lies in or below a folder. Each level of folders is listed on all cores.
func (f *finder) search(dir string, options searchOptions) Found {
	var found Found
	var namedOKF []string
	_, inSkill := SkillAround(f.files, dir)
	for level := []place{{dir: dir, inSkill: inSkill}}; len(level) > 0; {
		folders := parallel.Map(level, func(at place) contents { return f.look(at, options) })
		next := make([][]place, len(level))
		for i, folder := range folders {
			dir := level[i].dir
			if folder.isUnreadable {
				found.Unreadable = append(found.Unreadable, dir)
			}
			if folder.evidence == byName {
				namedOKF = append(namedOKF, dir)
			} else if folder.evidence != noEvidence {
				found.Roots = append(found.Roots, dir)
			}
			found.Others = append(found.Others, folder.others...)
			next[i] = folder.subfolders
		}
		level = slices.Concat(next...)
	}
	for _, dir := range namedOKF {
		if f.isBundleByName(dir, found.Roots) {
			found.Roots = append(f.withoutPartsOf(dir, found.Roots), dir)
		}
	}
	if len(options.knownRoots) > 0 {
		found.Roots = slices.Clone(options.knownRoots)
	}
	return found
}

func (f *finder) look(at place, options searchOptions) contents {
	folder := contents{isUnreadable: f.files.ListError(at.dir) != nil}
	if len(options.knownRoots) == 0 && !at.inFixtures {
		folder.evidence = f.judge(at.dir, at.outer)
	}
	inner := at
	if folder.evidence != byName {
		inner.outer = max(at.outer, folder.evidence)
	}
	entries := f.files.List(at.dir)
	inner.inSkill = at.inSkill || slices.ContainsFunc(entries, isSkillEntry)
	isRecognised := recogniser(f.files, at.dir, inner.inSkill)
	for _, entry := range entries {
		if isRecognised(entry) {
			folder.others = append(folder.others, entry.Path)
		}
		if entry.Kind != source.Dir || IsSkipped(entry.Path) || source.Base(entry.Path) == "node_modules" {
			continue
		}
		subfolder := inner
		subfolder.dir = entry.Path
		subfolder.inFixtures = at.inFixtures || !options.withFixtures && f.isFixtures(entry.Path)
		folder.subfolders = append(folder.subfolders, subfolder)
	}
	return folder
}

// skipped are the folders of tools, which Wisk's parser passes over as well.
var skipped = []string{".git", ".venv", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ty_cache"}

// IsSkipped reports whether a folder is never part of a bundle.
func IsSkipped(dir string) bool { return slices.Contains(skipped, source.Base(dir)) }

// toolSettings are the folders at the top of a repository whose Markdown is written for a forge, an editor or an agent.
var toolSettings = []string{
	".agents", ".changeset", ".claude", ".codex", ".cursor", ".devcontainer", ".gemini", ".github", ".gitlab",
	".obsidian", ".vscode",
}

// IsToolSettings reports whether a folder is one of those. Only a bundle that declares OKF 0.2 or below includes them.
func IsToolSettings(dir string) bool { return slices.Contains(toolSettings, dir) }

var testFolders = []string{
	"test", "tests", "testdata", "test-data", "test_data", "fixture", "fixtures", "test-fixtures", "test_fixtures",
	"__fixtures__", "__tests__", "__snapshots__",
}

// isTests reports whether a folder holds the inputs of tests, which are often broken on purpose.
// A skill may itself be named "test".
func (f *finder) isTests(dir string) bool {
	return slices.Contains(testFolders, strings.ToLower(source.Base(dir))) && !f.has(dir, SkillFile)
}

func (f *finder) isFixtures(dir string) bool { return f.isTests(dir) || isTemplates(dir) }

func isTemplates(dir string) bool {
	name := strings.ToLower(source.Base(dir))
	return name == "template" || name == "templates"
}

func (f *finder) has(dir, name string) bool {
	return f.files.Is(source.Child(dir, name), source.File)
}

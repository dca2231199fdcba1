package discover

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// atPath finds what a path of the command line stands for.
func (f *finder) atPath(path string, knownRoots []string) Found {
	related := slices.DeleteFunc(slices.Clone(knownRoots), func(root string) bool {
		return !source.Within(root, path) && !source.Within(path, root)
	})
	found := f.below(path, related)
	if len(related) > 0 {
		found.Roots = related
		return found
	}
	if path == "" {
		if f.isRepositoryABundle(found.Roots) {
			found.Roots = []string{""}
		}
		return found
	}
	if root, evidence := f.enclosingRoot(path); evidence != noEvidence {
		found.Roots = slices.DeleteFunc(found.Roots, func(other string) bool {
			return !IsWiskRoot(other) && (evidence == byMark || !f.isMarked(other))
		})
		found.Roots = append(found.Roots, root)
		return found
	}
	found.Roots = f.rootsOfNamed(path, found)
	return found
}

// below returns what lies at or below a path. Tests are searched too if the path is among them, or holds nothing else.
func (f *finder) below(path string, knownRoots []string) Found {
	entry, exists := f.files.Find(path)
	if isSkillSymlink(f.files, entry) {
		return Found{Others: []string{path}}
	}
	if !exists || entry.Kind == source.Opaque {
		return Found{}
	}
	if entry.Kind == source.File {
		if IsRecognised(f.files, path) || !bundle.IsMarkdown(path) {
			return Found{Others: []string{path}}
		}
		return Found{}
	}
	options := searchOptions{knownRoots: knownRoots}
	for dir := path; dir != ""; dir = source.Parent(dir) {
		options.withFixtures = options.withFixtures || f.isFixtures(dir)
	}
	found := f.search(path, options)
	if path != "" && !options.withFixtures && len(found.Roots) == 0 && len(found.Others) == 0 {
		options.withFixtures = true
		return f.search(path, options)
	}
	return found
}

// isRepositoryABundle reports whether "." names one bundle: most of the Markdown is typed, and the bundles that were
// found are no more than its top folders.
func (f *finder) isRepositoryABundle(roots []string) bool {
	for _, root := range roots {
		if root == "" || strings.Contains(root, "/") || isNamedOKF(root) || f.judge(root, noEvidence) == byMark {
			return false
		}
	}
	_, isTyped := f.unclaimed(source.NewFolders(roots), func(string) bool { return false })
	return isTyped
}

// enclosingRoot returns the bundle that a path is or lies in, as a search from the top would find it.
func (f *finder) enclosingRoot(path string) (root string, strongest evidence) {
	for _, dir := range slices.AppendSeq([]string{""}, source.Steps(path)) {
		if !f.files.Is(dir, source.Dir) && !IsWiskRoot(dir) {
			break
		}
		evidence := f.judge(dir, strongest)
		if evidence == byName {
			evidence = noEvidence
			if slices.Contains(f.search(dir, searchOptions{}).Roots, dir) {
				evidence = byIndex
			}
		}
		if evidence != noEvidence {
			root, strongest = dir, evidence
		}
	}
	return root, strongest
}

// rootsOfNamed returns the bundles of a path that lies in none. What is named is checked, even if nothing marks it.
func (f *finder) rootsOfNamed(path string, below Found) []string {
	if len(below.Roots) == 0 {
		if knowledge := source.Child(path, "knowledge"); f.isProjectAround(knowledge) {
			return []string{knowledge}
		}
		if f.holdsDocuments(path, below.Others) {
			return []string{f.guessRoot(path)}
		}
		return nil
	}
	claimed := source.NewFolders(append(packagesOf(below.Others), below.Roots...))
	if !f.holdsTyped(path, claimed) && !f.isOneLooseBundle(path, below.Roots, claimed) {
		return below.Roots
	}
	// Several marked bundles stay what they say they are. A single one is taken for a subfolder with a stray mark.
	roots := f.withoutPartsOf(path, below.Roots)
	if len(roots) == 1 && !IsWiskRoot(roots[0]) {
		roots = nil
	}
	return append(roots, path)
}

// isProjectAround reports whether a folder has records, and its parent nothing else but a README or the like.
func (f *finder) isProjectAround(dir string) bool {
	if !f.files.Is(dir, source.Dir) || !f.holdsTyped(dir, nil) {
		return false
	}
	project, leftOut := source.Parent(dir), source.NewFolders([]string{dir})
	return !f.has(project, "index.md") && len(f.documents(project, leftOut)) == 0 && !f.holdsTyped(project, leftOut)
}

// isOneLooseBundle reports whether a folder has documents of its own, beside subfolders that only their indexes
// make look like bundles.
func (f *finder) isOneLooseBundle(dir string, roots []string, claimed source.Folders) bool {
	standsAlone := func(root string) bool {
		return source.Parent(root) != dir || f.judge(root, noEvidence) != byIndex || f.has(root, "log.md")
	}
	return !slices.ContainsFunc(roots, standsAlone) && len(f.documents(dir, claimed)) > 0
}

// holdsDocuments reports whether a path without any bundle is to be checked as one. Skills have Markdown that is
// not meant as OKF.
func (f *finder) holdsDocuments(path string, others []string) bool {
	if f.isInSkill(path) {
		return false
	}
	if f.files.Is(path, source.File) {
		return bundle.IsMarkdown(path) && len(others) == 0
	}
	if len(others) > 0 {
		return f.holdsTyped(path, source.NewFolders(packagesOf(others)))
	}
	found := false
	f.files.Walk(path, func(entry source.Entry) bool {
		found = found || entry.Kind == source.File && bundle.IsMarkdown(entry.Path)
		return !found
	})
	return found
}

func packagesOf(others []string) (folders []string) {
	for _, path := range others {
		if IsSkillFile(path) {
			folders = append(folders, source.Parent(path))
		}
	}
	return folders
}

// guessRoot climbs from a path in an unmarked bundle to the folder that looks like its top.
func (f *finder) guessRoot(path string) string {
	root := path
	if f.files.Is(path, source.File) {
		root = source.Parent(path)
	}
	for dir := root; dir != ""; dir = source.Parent(dir) {
		if source.Base(dir) == "knowledge" || f.files.Is(source.Join(dir, "experiences", "runs"), source.Dir) {
			return dir
		}
	}
	for root != "" && f.has(source.Parent(root), "index.md") && !f.holdsOnlyUntyped(source.Parent(root)) {
		root = source.Parent(root)
	}
	return root
}

// holdsOnlyUntyped reports whether a folder has documents directly in it and none is typed, as a site around a
// bundle does.
func (f *finder) holdsOnlyUntyped(dir string) bool {
	holdsAny := false
	for _, entry := range f.files.List(dir) {
		if entry.Kind != source.File || !bundle.IsMarkdown(entry.Path) {
			continue
		}
		if f.kindOf(entry.Path) != untypedPage {
			return false
		}
		holdsAny = holdsAny || !bundle.IsReserved(entry.Path)
	}
	return holdsAny
}

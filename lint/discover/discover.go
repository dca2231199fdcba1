// Package discover finds the bundles, and the other files that rules know, in a snapshot.
package discover

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Found is what there is to check.
type Found struct {
	// Roots are the bundles' folders, sorted.
	Roots []string
	// Others are the files that IsRecognised accepts, and any other file that was named.
	Others []string
}

// Request says where to look.
type Request struct {
	// Paths are those of the command line.
	Paths []string
	// Roots are the bundles that the config or WISK_PATH names. If there are any, no others are looked for.
	Roots []string
}

// skipped are the folders of tools, which Wisk's parser passes over as well.
var skipped = []string{".git", ".venv", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ty_cache"}

// IsSkipped reports whether a folder is never part of a bundle.
func IsSkipped(dir string) bool { return slices.Contains(skipped, source.Base(dir)) }

// Find looks through a snapshot.
func Find(files *source.Snapshot, request Request) Found {
	var found Found
	if len(request.Paths) == 0 {
		found = search(files, "")
		if len(request.Roots) > 0 {
			found.Roots = slices.Clone(request.Roots)
		}
	}
	for _, path := range request.Paths {
		own := atPath(files, path, request.Roots)
		found.Roots, found.Others = append(found.Roots, own.Roots...), append(found.Others, own.Others...)
	}
	slices.Sort(found.Roots)
	slices.Sort(found.Others)
	found.Roots, found.Others = slices.Compact(found.Roots), slices.Compact(found.Others)
	return found
}

func atPath(files *source.Snapshot, path string, named []string) Found {
	entry, exists := files.Find(path)
	var found Found
	if exists && entry.Kind == source.Dir {
		found = search(files, path)
	} else if exists && entry.Kind == source.File && (IsRecognised(files, path) || !bundle.IsMarkdown(path)) {
		found.Others = []string{path}
	}
	if len(named) > 0 {
		below := slices.DeleteFunc(slices.Clone(named), func(root string) bool { return !source.Within(root, path) && !source.Within(path, root) })
		if len(below) > 0 {
			found.Roots = below
			return found
		}
	}
	if root, inside := enclosingRoot(files, path); inside {
		found.Roots = append(slices.DeleteFunc(found.Roots, func(other string) bool { return !IsWiskRoot(other) }), root)
	} else if len(found.Roots) == 0 && exists && holdsDocuments(files, entry, found.Others) {
		found.Roots = []string{guessRoot(files, entry)}
	} else if path != "" && len(found.Roots) > 0 && holdsTyped(files, path, append(packagesOf(found.Others), found.Roots...)) {
		found.Roots = append(slices.DeleteFunc(found.Roots, func(other string) bool { return !IsWiskRoot(other) }), path)
	}
	return found
}

// search finds what lies in or below a folder. Each level of folders is listed on all cores.
func search(files *source.Snapshot, dir string) Found {
	type contents struct {
		isRoot             bool
		others, subfolders []string
	}
	var found Found
	for level := []string{dir}; len(level) > 0; {
		folders := parallel.Map(level, func(dir string) (c contents) {
			isRecognised := recogniser(files, dir)
			for _, entry := range files.List(dir) {
				switch {
				case entry.Kind == source.File && isRecognised(entry.Path):
					c.others = append(c.others, entry.Path)
				case entry.Kind == source.Dir && !IsSkipped(entry.Path) && source.Base(entry.Path) != "node_modules":
					c.subfolders = append(c.subfolders, entry.Path)
				}
			}
			nested := slices.ContainsFunc(found.Roots, func(root string) bool { return source.Within(dir, root) })
			c.isRoot = IsWiskRoot(dir) || !nested && isRoot(files, dir)
			return c
		})
		var next []string
		for i, c := range folders {
			if found.Others, next = append(found.Others, c.others...), append(next, c.subfolders...); c.isRoot {
				found.Roots = append(found.Roots, level[i])
			}
		}
		level = next
	}
	return found
}

// IsWiskRoot reports whether a folder is where Wisk keeps a consumer's bundle.
func IsWiskRoot(dir string) bool {
	return source.Base(dir) == "knowledge" && isWiskFolder(source.Parent(dir))
}

func isWiskFolder(dir string) bool {
	return source.Base(dir) == ".wisk" || source.Base(dir) == ".wikiskill"
}

// IsUnderWisk reports whether a path lies below .wisk or .wikiskill.
func IsUnderWisk(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), isWiskFolder)
}

func isRoot(files *source.Snapshot, dir string) bool {
	return IsWiskRoot(dir) || Version(files, dir) != "" || dir == "knowledge" && holdsTyped(files, dir, nil)
}

// Version returns the okf_version that a folder's index declares, even if that index does not parse.
func Version(files *source.Snapshot, dir string) string {
	index, found := files.Find(source.Join(dir, "index.md"))
	if !found || index.Kind != source.File {
		return ""
	}
	text, _ := files.Read(index) // an unreadable one is reported with the bundle's other files
	if !strings.Contains(text, "okf_version") {
		return ""
	}
	doc := document.Parse(text)
	if doc.Problem != nil && doc.Problem.Kind != document.Absent {
		return doc.Salvage()["okf_version"]
	}
	return strings.TrimSpace(doc.Front.Get("okf_version").String())
}

// enclosingRoot returns the marked bundle that a path is or lies in: Wisk's if there is one, else the outermost.
func enclosingRoot(files *source.Snapshot, path string) (root string, found bool) {
	for dir := path; ; dir = source.Parent(dir) {
		if IsWiskRoot(dir) {
			return dir, true
		}
		if files.Is(dir, source.Dir) && isRoot(files, dir) {
			root, found = dir, true
		}
		if dir == "" {
			return root, found
		}
	}
}

// holdsDocuments reports whether a path that no marked bundle covers is to be checked as a bundle all the same.
// The top of a repository, and a folder of skill packages, have Markdown that is not meant as OKF.
func holdsDocuments(files *source.Snapshot, entry source.Entry, others []string) bool {
	for dir := entry.Path; dir != ""; {
		if dir = source.Parent(dir); files.Is(source.Join(dir, "SKILL.md"), source.File) {
			return false
		}
	}
	if entry.Kind == source.File {
		return bundle.IsMarkdown(entry.Path) && len(others) == 0
	}
	if entry.Path == "" || len(others) > 0 {
		return holdsTyped(files, entry.Path, packagesOf(others))
	}
	return anyDocument(files, entry.Path, nil, func(source.Entry) bool { return true })
}

func packagesOf(others []string) (folders []string) {
	for _, path := range others {
		if IsSkillFile(path) {
			folders = append(folders, source.Parent(path))
		}
	}
	return folders
}

func holdsTyped(files *source.Snapshot, dir string, skip []string) bool {
	return anyDocument(files, dir, skip, func(file source.Entry) bool {
		doc := document.Load(files.Read(file))
		return !doc.Front.Get("type").Blank() || doc.Problem != nil && doc.Problem.Kind != document.Absent && doc.Salvage()["type"] != ""
	})
}

func anyDocument(files *source.Snapshot, dir string, skip []string, test func(source.Entry) bool) (found bool) {
	if slices.Contains(skip, dir) {
		return false
	}
	files.Walk(dir, func(entry source.Entry) bool {
		found = found || entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && test(entry)
		return !found && entry.Kind == source.Dir && !strings.HasPrefix(source.Base(entry.Path), ".") && !slices.Contains(skip, entry.Path)
	})
	return found
}

// guessRoot climbs from a path in an unmarked bundle to the folder that looks like its top.
func guessRoot(files *source.Snapshot, entry source.Entry) string {
	root := entry.Path
	if entry.Kind == source.File {
		root = source.Parent(root)
	}
	for dir := root; dir != ""; dir = source.Parent(dir) {
		if source.Base(dir) == "knowledge" || files.Is(source.Join(dir, "experiences", "runs"), source.Dir) {
			return dir
		}
	}
	for parent := source.Parent(root); root != "" && files.Is(source.Join(parent, "index.md"), source.File); parent = source.Parent(root) {
		holdsOwn := slices.ContainsFunc(files.List(parent), func(e source.Entry) bool {
			return e.Kind == source.File && bundle.IsMarkdown(e.Path) && !bundle.IsReserved(e.Path)
		})
		if holdsOwn && !anyDocument(files, parent, nil, func(file source.Entry) bool {
			return source.Parent(file.Path) == parent && !document.Load(files.Read(file)).Front.Get("type").Blank()
		}) {
			break // a documentation site around the bundle
		}
		root = parent
	}
	return root
}

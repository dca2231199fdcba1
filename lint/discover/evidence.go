package discover

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// evidence is what shows that a folder is a bundle, from the weakest.
type evidence uint8

const (
	noEvidence evidence = iota
	// byName is a folder named okf. It is a bundle only if isBundleByName says so too.
	byName
	// byIndex is a folder whose index.md goes with a log, or lists its typed documents.
	byIndex
	// byMark is a folder that says that it is a bundle's root, or stands where Wisk keeps one.
	byMark
)

// judge returns the evidence that a folder is a bundle of its own, given that for the bundle around it.
// Inside a bundle, only stronger evidence starts another.
func (f *finder) judge(dir string, outer evidence) evidence {
	switch {
	case IsWiskRoot(dir):
		return byMark
	case outer == byMark:
		return noEvidence
	case f.isMarked(dir):
		return byMark
	case dir == "knowledge" && f.holdsTyped(dir, nil):
		return byMark
	case outer == byIndex:
		return noEvidence
	case f.isIndexed(dir):
		return byIndex
	case isNamedOKF(dir):
		return byName
	}
	return noEvidence
}

// IsWiskRoot reports whether a folder is where Wisk keeps a consumer's bundle.
func IsWiskRoot(dir string) bool {
	return source.Base(dir) == "knowledge" && isWiskFolder(source.Parent(dir))
}

// IsWiskPlace reports whether some release of Wisk finds a bundle at a folder without being told.
func IsWiskPlace(dir string) bool { return IsWiskRoot(dir) || dir == "knowledge" }

func isWiskFolder(dir string) bool {
	return source.Base(dir) == ".wisk" || source.Base(dir) == ".wikiskill"
}

// IsUnderWisk reports whether a path lies below .wisk or .wikiskill.
func IsUnderWisk(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), isWiskFolder)
}

func isNamedOKF(dir string) bool {
	return source.Base(dir) == "okf" || source.Base(dir) == ".okf"
}

// isMarked reports whether a folder's index is a root index: it declares okf_version, or it has a log beside it and
// frontmatter, which no other index may have.
func (f *finder) isMarked(dir string) bool {
	if !f.has(dir, "index.md") {
		return false
	}
	return f.marks.Get(dir, func() bool {
		index := f.indexOf(dir)
		if index.isHidden || index.version != "" {
			return true
		}
		return index.hasFrontmatter && f.has(dir, "log.md") && f.holdsTyped(dir, nil)
	})
}

type indexFacts struct {
	version                  string
	isHidden, hasFrontmatter bool
}

// indexOf takes an index that cannot be read for an empty one. That is reported with the bundle's other files.
func (f *finder) indexOf(dir string) indexFacts {
	return f.indexes.Get(dir, func() indexFacts {
		scratch := document.Borrow()
		defer scratch.Return()
		text, isHidden := f.readPage(&scratch.Buffer, source.Child(dir, "index.md"))
		return indexFacts{
			version:        strings.Clone(declaredVersion(text, scratch)),
			isHidden:       isHidden,
			hasFrontmatter: strings.HasPrefix(strings.TrimPrefix(text, source.BOM), "---"),
		}
	})
}

func declaredVersion(index string, scratch *document.Scratch) string {
	const endOfKey = "kf_version" // a search is quickest from a rare letter
	// Without its NUL bytes, UTF-16 shows the key too.
	if !strings.Contains(strings.ReplaceAll(index, "\x00", ""), endOfKey) {
		return ""
	}
	doc := scratch.Load(index, nil)
	if doc.Front != nil {
		return strings.TrimSpace(doc.Front.Get("okf_version").String())
	}
	if doc.Problem.Kind == document.Absent && !LacksOpeningFence(index) {
		return "" // the body only speaks of the key
	}
	return doc.Salvage()["okf_version"]
}

var unopenedVersion = sync.OnceValue(func() *regexp.Regexp {
	const field = `[\w "'-]+:.*\n`
	return regexp.MustCompile(`^\x{FEFF}?(-*\s*\n)?(` + field + `)*["']?okf_version["']?:.*\n(` + field + `)*---`)
})

// LacksOpeningFence reports whether an index starts with its okf_version, and has only the closing `---`.
func LacksOpeningFence(index string) bool {
	return strings.Contains(index, "okf_version") && unopenedVersion().MatchString(index)
}

// isIndexed reports whether a folder has the layout of a bundle, though nothing declares it one.
func (f *finder) isIndexed(dir string) bool {
	if !f.has(dir, "index.md") {
		return false
	}
	if f.has(dir, "log.md") && f.holdsTyped(dir, nil) {
		return true
	}
	return !f.isWebsite(dir) && f.isMostlyTyped(f.documents(dir, nil)) && f.listsOwnDocuments(dir)
}

// listsOwnDocuments reports whether a folder's index links to a typed document or another index below it.
func (f *finder) listsOwnDocuments(dir string) bool {
	index, _ := f.readPage(nil, source.Child(dir, "index.md"))
	return slices.ContainsFunc(document.Parse(index).Outline().Links, func(link string) bool {
		path, _ := bundle.SplitDestination(link)
		target := source.Join(dir, "./"+path)
		if !bundle.IsLocal(link) || target == dir || source.Escapes(target) || !source.Within(target, dir) {
			return false
		}
		if source.Base(target) == "index.md" {
			return source.Parent(target) != dir && f.files.Is(target, source.File)
		}
		if bundle.IsMarkdown(target) {
			return f.kindOf(target) == typedPage
		}
		return f.has(target, "index.md")
	})
}

// isBundleByName reports whether a folder named okf is one bundle, and not a project or a folder of several.
// The bundles found in it may be only its own subfolders: then it has typed documents outside them.
func (f *finder) isBundleByName(dir string, roots []string) bool {
	others := source.NewFolders(roots)
	return !others.Hold(dir) && f.isMostlyTyped(f.documents(dir, others))
}

// withoutPartsOf drops the bundles that turn out to be only subfolders of the one at dir.
func (f *finder) withoutPartsOf(dir string, roots []string) []string {
	return slices.DeleteFunc(roots, func(root string) bool {
		return source.Within(root, dir) && !IsWiskRoot(root) && !f.isMarked(root)
	})
}

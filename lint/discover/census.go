package discover

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// pageKind is what a Markdown file's frontmatter makes it.
type pageKind uint8

const (
	untypedPage pageKind = iota
	typedPage
	// sitePage has a type, and a key that only a website uses.
	sitePage
	// hiddenPage may be any of those: see readPage.
	hiddenPage
)

// readPage returns "" for a file that cannot be read. For one that a filter of git's has made unreadable, it goes by
// the working tree. If the file is unreadable there too, it is hidden, and its bundle must not go unchecked in silence.
func (f *finder) readPage(into *source.Buffer, path string) (text string, isHidden bool) {
	text, err := f.files.ReadPathInto(into, path)
	if filtered, isFiltered := errors.AsType[*source.FilteredError](err); isFiltered {
		return filtered.CheckedOut, filtered.CheckedOut == ""
	}
	return text, false
}

func (f *finder) kindOf(path string) pageKind {
	return f.pages.Get(path, func() pageKind {
		scratch := document.Borrow()
		defer scratch.Return()
		text, isHidden := f.readPage(&scratch.Buffer, path)
		if isHidden {
			return hiddenPage
		}
		return kindOfDocument(scratch.Load(text, nil))
	})
}

func kindOfDocument(doc *document.Document) pageKind {
	if doc.Front == nil && doc.Problem.Kind != document.Absent && doc.Salvage()["type"] != "" {
		return typedPage
	}
	if doc.Front.Get("type").Blank() {
		return untypedPage
	}
	if slices.ContainsFunc(layoutKeys, func(key string) bool { return doc.Front.Get(key) != nil }) {
		return sitePage
	}
	return typedPage
}

// markdown yields a folder's own Markdown files. It leaves out what says nothing about the folder: marked bundles
// within it, the folders given, dot-folders and tests.
func (f *finder) markdown(dir string, leftOut source.Folders) iter.Seq[string] {
	return func(yield func(string) bool) {
		stopped := leftOut[dir]
		f.files.Walk(dir, func(entry source.Entry) bool {
			if stopped {
				return false
			}
			if entry.Kind == source.File && bundle.IsMarkdown(entry.Path) {
				stopped = !yield(entry.Path)
			}
			name := source.Base(entry.Path)
			return entry.Kind == source.Dir && !leftOut[entry.Path] && name[0] != '.' && name != "node_modules" &&
				!f.isTests(entry.Path) && !f.isMarked(entry.Path)
		})
	}
}

// documents returns those of a folder's own Markdown files that would need a type if it were a bundle.
func (f *finder) documents(dir string, leftOut source.Folders) []string {
	var paths []string
	for path := range f.markdown(dir, leftOut) {
		if !bundle.IsReserved(path) && !bundle.IsGuide(path) && !IsSkillFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (f *finder) holdsTyped(dir string, leftOut source.Folders) bool {
	// The folder's own documents come first, since entering a subfolder takes reading its index.
	isTypedDocument := func(entry source.Entry) bool {
		isDocument := entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && !bundle.IsReserved(entry.Path)
		return isDocument && f.kindOf(entry.Path) != untypedPage
	}
	if !leftOut[dir] && slices.ContainsFunc(f.files.List(dir), isTypedDocument) {
		return true
	}
	for path := range f.markdown(dir, leftOut) {
		if f.kindOf(path) != untypedPage {
			return true
		}
	}
	return false
}

// sample returns at most 64 paths, evenly spaced, so that judging a large folder does not read all of it.
func sample(paths []string) []string {
	const size = 64
	if len(paths) <= size {
		return paths
	}
	picked := make([]string, size)
	for i := range picked {
		picked[i] = paths[i*len(paths)/size]
	}
	return picked
}

func (f *finder) isMostlyTyped(paths []string) bool {
	paths = sample(paths)
	isHidden := func(path string) bool { return f.kindOf(path) == hiddenPage }
	return 2*len(f.typedAmong(paths)) > len(paths) || slices.ContainsFunc(paths, isHidden)
}

func (f *finder) typedAmong(paths []string) []string {
	var typed []string
	for i, kind := range parallel.Map(paths, f.kindOf) {
		if kind == typedPage {
			typed = append(typed, paths[i])
		}
	}
	return typed
}

// Unclaimed returns the folder that holds a repository's typed documents, if they are most of its Markdown.
// It is for a repository in which no bundle was found. Websites, skills and templates are not knowledge.
func Unclaimed(files *source.Snapshot, isExcluded func(path string) bool) (dir string, found bool) {
	return (&finder{files: files}).unclaimed(nil, isExcluded)
}

func (f *finder) unclaimed(bundles source.Folders, isExcluded func(path string) bool) (dir string, found bool) {
	paths := slices.DeleteFunc(slices.Collect(f.markdown("", bundles)), func(path string) bool {
		return bundle.IsReserved(path) || bundle.IsGuide(path) || isExcluded(path)
	})
	picked := sample(paths)
	typed := f.typedAmong(slices.DeleteFunc(slices.Clone(picked), f.hasOtherPurpose))
	if 2*len(typed) <= len(picked) {
		return "", false
	}
	dir = source.Parent(typed[0])
	for _, path := range typed {
		for !source.Within(path, dir) {
			dir = source.Parent(dir)
		}
	}
	return dir, true
}

func (f *finder) hasOtherPurpose(path string) bool {
	return f.isWebsite(source.Parent(path)) || f.isInSkill(path) ||
		slices.ContainsFunc(strings.Split(source.Parent(path), "/"), isTemplates)
}

// isInSkill reports whether a path lies below the folder of a skill.
func (f *finder) isInSkill(path string) bool {
	for dir := path; dir != ""; {
		dir = source.Parent(dir)
		if f.has(dir, SkillFile) {
			return true
		}
	}
	return false
}

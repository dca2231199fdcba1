package gitx

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint/source"
)

// attributes says which filter git would give a path, as gitattributes(5) describes it.
type attributes struct {
	// textIn returns a folder's own file.
	textIn    func(dir string) string
	foldsCase bool
	// user is weaker than the files of the folders, and info is stronger.
	user, info []attributeLine
	byFolder   sync.Map // to []attributeLine
	macros     map[string][]string
}

type attributeLine struct {
	// A line has a pattern, or else defines a macro.
	pattern source.Patterns
	macro   string
	words   []string
}

const attributesFile = ".gitattributes"

// readAttributes returns those of the working tree.
func (r *Repository) readAttributes() *attributes { return r.attributesFrom(r.attributesOnDisk) }

// attributesOf returns those that git would apply if some files were checked out.
func (r *Repository) attributesOf(files *source.Snapshot) *attributes {
	return r.attributesFrom(func(dir string) string {
		text, _ := files.ReadPath(source.Child(dir, attributesFile)) // most folders have none
		return text
	})
}

func (r *Repository) attributesFrom(textIn func(dir string) string) *attributes {
	settings := r.newSettings()
	a := &attributes{textIn: textIn, foldsCase: settings.isOn("ignorecase", false), macros: map[string][]string{}}
	a.user = a.parse("", settings.fileText("attributesfile", "attributes"))
	a.info = a.parse("", readText(filepath.Join(r.commonDir, "info", "attributes")))
	for _, line := range slices.Concat(a.user, a.inFolder(""), a.info) {
		if line.macro != "" {
			a.macros[line.macro] = line.words
		}
	}
	return a
}

func (a *attributes) parse(dir, text string) []attributeLine {
	var lines []attributeLine
	for line := range strings.Lines(strings.TrimPrefix(text, source.BOM)) {
		line = strings.TrimSpace(line)
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		glob, words := words[0], words[1:]
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			glob, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			words = strings.Fields(line[len(quoted):])
		}
		if macro, isMacro := strings.CutPrefix(glob, "[attr]"); isMacro {
			lines = append(lines, attributeLine{macro: macro, words: words})
			continue
		}
		lines = append(lines, attributeLine{pattern: source.ParseGitPatterns(dir, glob, a.foldsCase), words: words})
	}
	return lines
}

func (a *attributes) inFolder(dir string) []attributeLine {
	lines, isKnown := a.byFolder.Load(dir)
	if !isKnown {
		lines, _ = a.byFolder.LoadOrStore(dir, a.parse(dir, a.textIn(dir)))
	}
	return lines.([]attributeLine)
}

// attributesOnDisk reads a folder's own file from the disk, or else from the index.
func (r *Repository) attributesOnDisk(dir string) string {
	file := source.Entry{Path: source.Join(dir, attributesFile)}
	content, err := source.Disk{Root: r.Root}.Read(file, source.MaxFileSize, nil)
	if err == nil {
		return content.Text
	}
	x, err := r.index()
	if err != nil || !x.tracks(file) {
		return ""
	}
	// git, too, passes over one that it cannot read.
	text, _ := r.readAs("blob", ID(withPrefix(x.entries, file.Path)[0].Hash), source.MaxFileSize)
	return text
}

// filterOf returns the name of a file's filter; "" if it has none.
func (a *attributes) filterOf(path string) string {
	strongestFirst := [][]attributeLine{a.info}
	for dir := path; dir != ""; {
		dir = source.Parent(dir)
		strongestFirst = append(strongestFirst, a.inFolder(dir))
	}
	decided := map[string]bool{}
	for _, lines := range append(strongestFirst, a.user) {
		for _, line := range slices.Backward(lines) {
			if !line.pattern.Ignores(path, false) {
				continue
			}
			if filter, found := a.filterIn(line.words, decided); found {
				return filter
			}
		}
	}
	return ""
}

// filterIn looks at the words of a line or a macro. Of each attribute, only the strongest mention counts.
func (a *attributes) filterIn(words []string, decided map[string]bool) (filter string, found bool) {
	for _, word := range slices.Backward(words) {
		name, value, _ := strings.Cut(strings.TrimLeft(word, "-!"), "=")
		if name == "filter" {
			return value, true
		}
		isSet := word == name && !decided[name]
		decided[name] = true
		if !isSet {
			continue
		}
		if filter, found := a.filterIn(a.macros[name], decided); found {
			return filter, true
		}
	}
	return "", false
}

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
	*Repository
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

func (r *Repository) readAttributes() *attributes {
	settings := r.newSettings()
	a := &attributes{Repository: r, foldsCase: settings.isOn("ignorecase", false), macros: map[string][]string{}}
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

// textIn reads a folder's own file from the disk, or else from the index.
func (a *attributes) textIn(dir string) string {
	file := source.Entry{Path: source.Join(dir, ".gitattributes")}
	content, err := source.Disk{Root: a.Root}.Read(file, source.MaxFileSize, nil)
	if err == nil {
		return content.Text
	}
	x, err := a.index()
	if err != nil || !x.tracks(file) {
		return ""
	}
	// git, too, passes over one that it cannot read.
	text, _ := a.readAs("blob", ID(withPrefix(x.entries, file.Path)[0].Hash), source.MaxFileSize)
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

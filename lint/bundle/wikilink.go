package bundle

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// FollowWikilink returns the files that the name in a [[wikilink]] may mean, without its "#heading".
//
// As in Obsidian, a name is the end of a path, in any letter case, and ".md" may be left out. Other wiki tools also
// go by a document's title, an alias or its id, and by letters and digits alone, so those count after that.
func (b *Bundle) FollowWikilink(from, name string) []string {
	if name == "" {
		return []string{from}
	}
	if found := endingIn(filesByName.Of(b, b.Root), name); found != nil {
		return found
	}
	for _, written := range []string{name + ".md", name} {
		if target, exists := b.FollowLink(from, written, true); exists {
			return []string{target}
		}
	}
	if found := recordsByLooseName.Of(b)[suggest.Fold(strings.TrimSuffix(name, ".md"))]; found != nil {
		return found
	}
	// The vault may be the whole repository, with its attachments outside the bundle.
	if slices.Contains(attachmentExtensions, strings.ToLower(path.Ext(name))) {
		return endingIn(filesByName.Of(b, ""), name)
	}
	return nil
}

var attachmentExtensions = []string{
	".avif", ".base", ".bmp", ".canvas", ".gif", ".jpeg", ".jpg", ".mov",
	".mp3", ".mp4", ".pdf", ".png", ".svg", ".wav", ".webm", ".webp",
}

func wikiName(text string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFC.String(text)), ".md")
}

// endingIn returns the files whose paths end in a name, the shortest first.
func endingIn(byName map[string][]string, name string) []string {
	ending := "/" + strings.TrimPrefix(wikiName(name), "/")
	candidates := byName[source.Base(ending)]
	if strings.Count(ending, "/") == 1 {
		return candidates
	}
	var found []string
	for _, file := range candidates {
		if strings.HasSuffix("/"+wikiName(file), ending) {
			found = append(found, file)
		}
	}
	return found
}

// filesByName holds the files below a folder, by the wikiName of their last element.
var filesByName = DeriveByKey(func(b *Bundle, dir string) map[string][]string {
	byName := map[string][]string{}
	b.Files.Walk(dir, func(file string, kind source.Kind) bool {
		if kind == source.File {
			name := wikiName(source.Base(file))
			byName[name] = append(byName[name], file)
		}
		return source.Base(file) != "node_modules"
	})
	for _, files := range byName {
		slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	}
	return byName
})

// FilesNamed returns the files of the bundle that have a name, in any letter case and with or without ".md".
func (b *Bundle) FilesNamed(name string) []string { return filesByName.Of(b, b.Root)[wikiName(name)] }

var recordsByLooseName = Derive(func(b *Bundle) map[string][]string {
	namesOf := func(r *Record) []string {
		names := append(r.Texts(FactTitle), withoutExtension(source.Base(r.Path)))
		if r.HasID {
			names = append(names, r.Name(), r.ID)
		}
		for i, name := range names {
			names[i] = suggest.Fold(name)
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	byName := make(map[string][]string, len(b.Records))
	for i, names := range parallel.Map(b.Records, namesOf) {
		for _, name := range names {
			byName[name] = append(byName[name], b.Records[i].Path)
		}
	}
	delete(byName, "")
	return byName
})

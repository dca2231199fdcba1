package rules

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// guessHelp returns help for a broken link that is likely, and not sure enough for a fix; "" if there is none.
func guessHelp(b *bundle.Bundle, l *link) string {
	if startsWithHost(l.Text) {
		return "if it is a web address, start it with https://"
	}
	if strings.HasPrefix(l.Text, "~/") {
		return "only one machine has that path: commit the file and link to it there, or use a URL"
	}
	if file, lines := bundle.CutLines(l.Text); lines != "" {
		return lineLinkHelp(b, l, file, lines)
	}
	// A page often has the name of the source that it was made from.
	if file := fileElsewhere(b, l); file != "" && file != l.from.Path {
		return "did you mean the file " + lint.Shorten(file) + "?"
	}
	return ""
}

var host = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(www\.[\w.-]+|[\w.-]+\.(com|org|net|io|dev|ai|edu|gov))$`)
})

func startsWithHost(destination string) bool {
	first, _, _ := strings.Cut(destination, "/")
	return strings.Trim(first, ".") != "" && host().MatchString(first)
}

// lineLinkHelp is the help for a link such as "main.go:12".
func lineLinkHelp(b *bundle.Bundle, l *link, file, lines string) string {
	fragment := "#L" + strings.Replace(lines, "-", "-L", 1)
	decoded, _ := bundle.SplitDestination(file)
	target, exists := b.FollowLink(l.from.Path, decoded, l.isField())
	if !exists {
		return "correct the path, or add " + lint.Shorten(target) + "; and write the line as " + fragment
	}
	if bundle.IsMarkdown(file) {
		file += "?plain=1" // or GitHub shows the page, which has no lines
	}
	return "write " + quote(file+fragment)
}

// fileElsewhere returns the one file of the bundle that has a link's name, or else whose path ends in the link's.
func fileElsewhere(b *bundle.Bundle, l *link) string {
	const mostCompared = 256
	name := source.Base(l.target)
	namesakes := b.FilesNamed(strings.TrimSuffix(name, ".html"))
	if len(namesakes) == 1 && path.Ext(name) != "" && !bundle.IsReserved(name) {
		return namesakes[0]
	}
	written, _ := bundle.SplitDestination(l.Text)
	ending := withoutPageExtension(strings.Trim(written, "/."))
	if !strings.Contains(ending, "/") || len(namesakes) > mostCompared {
		return ""
	}
	fits := func(file string) bool {
		folder, hasEnding := strings.CutSuffix(withoutPageExtension(file), ending)
		return hasEnding && (folder == "" || strings.HasSuffix(folder, "/"))
	}
	first := slices.IndexFunc(namesakes, fits)
	if first < 0 || slices.ContainsFunc(namesakes[first+1:], fits) {
		return ""
	}
	return namesakes[first]
}

func withoutPageExtension(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, ".html"), ".md")
}

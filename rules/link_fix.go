package rules

import (
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// retarget rewrites the path of a link in the form that it has: from the root or relative, with its fragment.
func retarget(b *bundle.Bundle, doc *document.Document, l *link, target string) []source.Edit {
	oldPath := l.Text[:strings.IndexAny(l.Text+"#", "#?")]
	path := relativePath(source.Parent(l.from.Path), target)
	switch {
	case strings.HasPrefix(oldPath, "/") && b.InnerRootsOf(l.from.Path) != nil: // the root is in doubt
	case strings.HasPrefix(oldPath, "/") && source.Within(target, b.Root):
		path = "/" + source.Relative(target, b.Root)
	case strings.HasPrefix(oldPath, "./") && !source.Escapes(path):
		path = "./" + path
	}
	if strings.HasSuffix(oldPath, "/") && path != "/" && !b.Files.Is(target, source.File) {
		path += "/"
	}
	path = asDestination(path, oldPath)
	if !l.isField() {
		return doc.ReplacePath(l.Piece, path)
	}
	field := l.slot.In(doc.Front)
	if field.String() != l.Text {
		return nil // the file has changed since it was checked
	}
	return field.Replace(path + l.Text[len(oldPath):])
}

// relativePath returns the path that leads from a folder to a target.
func relativePath(dir, target string) string {
	from, to := filepath.FromSlash("/"+dir), filepath.FromSlash("/"+target)
	path, _ := filepath.Rel(from, to) // both are absolute
	return filepath.ToSlash(path)
}

// asDestination returns a path as it is written in a link, in place of oldPath, which is "" for a new link.
// It is left readable if that is safe.
func asDestination(path, oldPath string) string {
	if needsEscapes(path, oldPath) {
		return source.EscapePath(path)
	}
	return path
}

// needsEscapes reports whether a path has to be percent-encoded to stand where the old one stood.
func needsEscapes(path, oldPath string) bool {
	if strings.Contains(oldPath, "%") || strings.ContainsAny(path, " ()<>#?%&\\|:`\"") {
		return true
	}
	// These can end an HTML attribute or start mathematics, unless the old path shows that they do not here.
	for _, mark := range "'$" {
		if strings.ContainsRune(path, mark) && !strings.ContainsRune(oldPath, mark) {
			return true
		}
	}
	return strings.ContainsFunc(path, unicode.IsControl) || !utf8.ValidString(path)
}

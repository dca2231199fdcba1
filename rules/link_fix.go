package rules

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// retarget rewrites the path of a link in the form that it has: from the root or relative, with its fragment.
func retarget(b *bundle.Bundle, doc *document.Document, l *link, target string) []source.Edit {
	written := l.Text
	if l.field == nil {
		written = l.Span.Of(doc.Text)
	}
	oldPath := written[:strings.IndexAny(written+"#", "#?")]
	path, _ := filepath.Rel(filepath.FromSlash("/"+source.Parent(l.from.Path)), filepath.FromSlash("/"+target)) // both are absolute
	path = filepath.ToSlash(path)
	switch {
	case strings.HasPrefix(oldPath, "/") && source.Within(target, b.Root):
		path = "/" + source.Relative(target, b.Root)
	case strings.HasPrefix(oldPath, "./") && !source.Escapes(path):
		path = "./" + path
	}
	if strings.HasSuffix(oldPath, "/") && path != "/" {
		path += "/"
	}
	if strings.Contains(oldPath, "%") || strings.ContainsAny(path, " ()<>#?%&\\|:\t\n") {
		path = strings.NewReplacer("(", "%28", ")", "%29", "&", "%26", ":", "%3A").Replace((&url.URL{Path: path}).EscapedPath())
	}
	if l.field != nil {
		return l.field.Replace(path + written[len(oldPath):])
	}
	return []source.Edit{{Span: source.Span{Start: l.Span.Start, End: l.Span.Start + len(oldPath)}, Text: path}}
}

package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// sameValue reports whether two values differ only in paths that follow a move, and in path fields that pass a test.
func (r *revision) sameValue(p *lint.ChangePass, was, now *document.Value, isSame linkTest) bool {
	switch {
	case was == nil || now == nil || was.Kind != now.Kind || len(was.Items) != len(now.Items):
		return false
	case was.Kind == document.Text:
		if r.sameButForRenames(p, was.Text, now.Text) || r.followsDocument(p, was.Text, now.Text) {
			return true
		}
		return r.pathFields()[was] && isSame(p, was.Text, now.Text, true)
	}
	for i := range was.Items {
		if was.Items[i].Key != now.Items[i].Key || !r.sameValue(p, &was.Items[i], &now.Items[i], isSame) {
			return false
		}
	}
	return true
}

// followsDocument reports whether two texts of any field are the paths of one document, before and after the change.
// A sentence may end in a path too, so a text that named nothing is never taken for a broken link.
func (r *revision) followsDocument(p *lint.ChangePass, was, now string) bool {
	oldPath, oldRest, _ := strings.Cut(was, "#")
	newPath, newRest, _ := strings.Cut(now, "#")
	// A query, or a folder that ".." leaves again, could say anything.
	isPlain := !strings.Contains(newPath, "?") && source.Join(newPath) == strings.TrimPrefix(newPath, "./")
	if oldRest != newRest || !bundle.IsMarkdown(oldPath) || !isPlain {
		return false
	}
	_, existed := p.Old.FollowLink(r.Old.Path, oldPath, true)
	return existed && r.sameTarget(p, was, now, true)
}

// linkTest judges the old and the new destination of a link.
type linkTest func(p *lint.ChangePass, was, now string, isField bool) bool

// sameTarget reports whether a changed link leads where the old one led, or plainly meant to.
func (r *revision) sameTarget(p *lint.ChangePass, was, now string, isField bool) bool {
	oldPath, oldFragment := bundle.SplitDestination(was)
	newPath, newFragment := bundle.SplitDestination(now)
	if was == now || !bundle.IsLocal(was) || !bundle.IsLocal(now) {
		return was == now
	}
	oldTarget, existed := p.Old.FollowLink(r.Old.Path, oldPath, isField)
	newTarget, exists := p.New.FollowLink(r.New.Path, newPath, isField)
	isSameFile := strings.EqualFold(oldTarget, newTarget) || p.MovedTo(oldTarget) == newTarget
	isSameFile = isSameFile || p.IsRename(oldTarget, newTarget)
	isNamesake := !existed && strings.EqualFold(source.Base(oldTarget), source.Base(newTarget))
	if !exists || !isSameFile && !isNamesake {
		return false
	}
	return oldFragment == newFragment || repairsFragment(p.New, newTarget, oldFragment, newFragment)
}

// repairsFragment reports whether a fragment that a file lacks is dropped, or gives way to one that it has.
func repairsFragment(b *bundle.Bundle, target, was, now string) bool {
	if was == "" || !bundle.IsMarkdown(target) || hasAnchor(b, target, was) {
		return false
	}
	isWords := strings.HasPrefix(now, ":~:") // a browser looks for those, so any would do
	return now == "" || !isWords && hasAnchor(b, target, now)
}

// sameOrRepairedTarget also accepts any file in place of one that was missing before the change.
func (r *revision) sameOrRepairedTarget(p *lint.ChangePass, was, now string, isField bool) bool {
	if r.sameTarget(p, was, now, isField) {
		return true
	}
	if !bundle.IsLocal(was) || !bundle.IsLocal(now) {
		return false
	}
	oldPath, _ := bundle.SplitDestination(was)
	newPath, _ := bundle.SplitDestination(now)
	_, existed := p.Old.FollowLink(r.Old.Path, oldPath, isField)
	_, exists := p.New.FollowLink(r.New.Path, newPath, isField)
	return !existed && exists
}

// sameProse reports whether the bodies differ only in formatting, in renamed paths, and in links that pass a test.
func (r *revision) sameProse(p *lint.ChangePass, isSame linkTest) bool {
	if r.before.Body() == r.after.Body() {
		return true
	}
	if r.addedCommentProse() != nil {
		return false
	}
	return r.sameButForRenames(p, r.withNewLinks(p, isSame).Wording(), r.after.Wording())
}

// addedCommentProse returns the words that the body gained inside suppression comments. Agents read those too.
func (r *revision) addedCommentProse() (added []string) {
	had := setOf(r.before.CommentProse())
	for _, prose := range r.after.CommentProse() {
		if !had[prose] {
			added = append(added, prose)
		}
	}
	return added
}

// withNewLinks returns the old document with those links of the new one that pass a test.
func (r *revision) withNewLinks(p *lint.ChangePass, isSame linkTest) *document.Document {
	was, now := r.before.Markdown().Links, r.after.Markdown().Links
	if len(was) != len(now) {
		return r.before
	}
	var repairs []source.Edit
	for i := range was {
		overlaps := i > 0 && was[i].Span.Start < was[i-1].Span.End
		if !overlaps && was[i].Text != now[i].Text && isSame(p, was[i].Text, now[i].Text, false) {
			repairs = append(repairs, source.Edit{Span: was[i].Span, Text: now[i].Span.Of(r.after.Text)})
		}
	}
	return document.Parse(source.Apply(r.before.Text, repairs))
}

// pathWord matches a word that may be a path. It leaves out a full stop, a line number or a fragment after it.
var pathWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_./@+-]*[\pL\pN_]`) })

// sameButForRenames reports whether two texts differ only in paths that the change renames.
func (r *revision) sameButForRenames(p *lint.ChangePass, was, now string) bool {
	if was == now || r.isRenamed(p, was, now) {
		return true
	}
	if !p.Files.RemovesAny() || !slices.Equal(pathWord().Split(was, -1), pathWord().Split(now, -1)) {
		return false
	}
	oldWords, newWords := pathWord().FindAllString(was, -1), pathWord().FindAllString(now, -1)
	return slices.EqualFunc(oldWords, newWords, func(a, b string) bool { return a == b || r.isRenamed(p, a, b) })
}

// isRenamed reports whether the change renames a path, which may be from the repository, the bundle or the record.
func (r *revision) isRenamed(p *lint.ChangePass, was, now string) bool {
	// Renaming a file called "fail" to "pass" is no reason to change that word.
	looksLikePaths := strings.ContainsAny(was, "./") && strings.ContainsAny(now, "./")
	if !looksLikePaths && source.Base(was) != source.Base(now) {
		return false
	}
	isRenamedFrom := func(oldFolder, newFolder string) bool {
		return p.IsRename(source.Join(oldFolder, "./"+was), source.Join(newFolder, "./"+now))
	}
	return isRenamedFrom("", "") ||
		isRenamedFrom(p.Old.Root, p.New.Root) ||
		isRenamedFrom(source.Parent(r.Old.Path), source.Parent(r.New.Path))
}

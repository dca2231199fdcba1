package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// body stands for a document's body among the keys of its fields.
const body = "the body" // frozen, as the Key of findings; messages say bodyName

const bodyName = "the body"

// revision is a record that is on both sides of a change with different bytes.
type revision struct {
	bundle.Pair
	before, after *document.Document
	// keys are the fields whose parsed values differ, other than by a migration, and then body.
	keys       []string
	transition func() *lint.Transition
}

// recordTest picks records by their old version.
type recordTest func(p *lint.ChangePass, old *bundle.Record) bool

// onRevisions runs a check, on all cores, on each readable record that was edited and passes a test of its old version.
func onRevisions(wanted recordTest, check func(*lint.ChangePass, *revision)) func(*lint.ChangePass) {
	return func(p *lint.ChangePass) { eachRevision(p, wanted, check) }
}

func eachRevision(p *lint.ChangePass, wanted recordTest, check func(*lint.ChangePass, *revision)) {
	parallel.Each(len(p.Pairs), func(i int) {
		pair := p.Pairs[i]
		if !pair.IsEdit() || !wanted(p, pair.Old) {
			return
		}
		defer lint.Blame(pair.New.Path)
		r := &revision{Pair: pair, before: p.Old.Read(pair.Old.Path), after: p.New.Read(pair.New.Path)}
		r.transition = sync.OnceValue(func() *lint.Transition {
			return &lint.Transition{
				Old:     bundle.ContentDigest(r.before),
				New:     bundle.ContentDigest(r.after),
				OldPath: pair.Old.Path,
			}
		})
		switch {
		case r.before.Front == nil && r.after.Front == nil:
			return
		case r.before.Front == nil:
			r.compareWithUnreadable(p)
		case r.after.Front != nil:
			r.keys = r.changedKeys(p)
		}
		check(p, r)
	})
}

// stateFields are the fields that say how things came out.
var stateFields = []bundle.Field{bundle.FieldStatus, bundle.FieldWorkStatus, bundle.FieldResultState}

// compareWithUnreadable keeps the mending of a file from covering other edits. Where --fix cannot say what
// the file meant, only its states and its digest are compared, as far as they can be made out.
func (r *revision) compareWithUnreadable(p *lint.ChangePass) {
	r.transition() // while it is still of the true old version
	if mended := p.AsFixed(r.Old); mended.Front != nil {
		r.before = mended
		r.keys = r.changedKeys(p)
		return
	}
	salvaged, fields := r.before.Salvage(), ""
	for _, key := range append(bundle.Names(stateFields), bundle.FieldPinDigest.Name()) {
		now := r.after.Front.Get(key).String()
		if salvaged[key] == "" || salvaged[key] == now {
			continue
		}
		// Conflict markers leave two values, and either may be kept.
		kept := regexp.MustCompile(key + `["']?\s*[:=]\s*["']?` + regexp.QuoteMeta(strings.ToValidUTF8(now, "")))
		if now == "" || !kept.MatchString(r.before.Text) {
			r.keys = append(r.keys, key)
			fields += key + ": " + document.Quote(salvaged[key]) + "\n"
		}
	}
	r.before = document.Parse("---\n" + fields + "---\n")
}

// unreadable reports a record that no longer parses, in case the finding for that is silenced.
func (r *revision) unreadable(p *lint.ChangePass, what, help string) {
	if r.after.Front == nil {
		p.Report(lint.Finding{
			Place:      lint.AtRecord(r.New),
			Value:      r.transition().New,
			Message:    what + " can no longer be read",
			Help:       help,
			Transition: r.transition(),
			Topic:      unreadableTopic(r.New.Path),
		})
	}
}

// same compares what two values say. Wisk itself respells booleans when it rewrites a file.
func same(a, b *document.Value) bool {
	x, y := a.Canonical(), b.Canonical()
	return x == y || strings.EqualFold(x, y) && (strings.EqualFold(x, `"true"`) || strings.EqualFold(x, `"false"`))
}

func (r *revision) changedKeys(p *lint.ChangePass) []string {
	fields := func(doc *document.Document) map[string]*document.Value {
		fields := make(map[string]*document.Value, len(doc.Front.Items))
		for i := range doc.Front.Items {
			fields[doc.Front.Items[i].Key] = &doc.Front.Items[i]
		}
		return fields
	}
	was, now := fields(r.before), fields(r.after)
	var keys []string
	for _, field := range slices.Concat(r.after.Front.Items, r.before.Front.Items) {
		key := field.Key
		isRepeated := now[key] != nil && field.KeySpan != now[key].KeySpan
		if !isRepeated && !same(was[key], now[key]) && !r.isMigration(key, was, now) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	followsMove := func(key string) bool { return r.followsMove(p, was[key], now[key]) }
	keys = slices.DeleteFunc(slices.Compact(keys), followsMove)
	if !r.sameProse(p) {
		keys = append(keys, body)
	}
	return keys
}

// isMigration recognises what `wisk migrate --apply` does to a record.
func (r *revision) isMigration(key string, was, now map[string]*document.Value) bool {
	if r.Old.Definition == nil {
		return false
	}
	field := r.Old.Definition.Properties[key]
	if field != nil && field.RemovedIn != "" {
		return now[key] == nil
	}
	if original, isCopy := r.Old.Definition.Traits.CopiedByMigration[key]; isCopy {
		return was[key].Blank() && same(now[key], was[original])
	}
	targets, isRetargeted := assets.Catalogue().Retargeted[key]
	return isRetargeted && !now[key].Blank() && targets[was[key].String()] == now[key].Text
}

// followsMove reports whether two values differ only in paths that lead to the same document.
func (r *revision) followsMove(p *lint.ChangePass, was, now *document.Value) bool {
	switch {
	case was == nil || now == nil || was.Kind != now.Kind || len(was.Items) != len(now.Items):
		return false
	case was.Kind == document.Text:
		path, _, _ := strings.Cut(was.Text, "#")
		return was.Text == now.Text || bundle.IsMarkdown(path) && r.sameTarget(p, was.Text, now.Text, true)
	}
	for i := range was.Items {
		if was.Items[i].Key != now.Items[i].Key || !r.followsMove(p, &was.Items[i], &now.Items[i]) {
			return false
		}
	}
	return true
}

// sameTarget reports whether a changed link is a repair: it leads where the old one led, or meant to.
func (r *revision) sameTarget(p *lint.ChangePass, was, now string, isField bool) bool {
	oldPath, oldFragment := bundle.SplitDestination(was)
	newPath, newFragment := bundle.SplitDestination(now)
	if was == now || !bundle.IsLocal(was) || !bundle.IsLocal(now) {
		return was == now
	}
	oldTarget, existed := p.Old.FollowLink(r.Old.Path, oldPath, isField)
	newTarget, exists := p.New.FollowLink(r.New.Path, newPath, isField)
	isSameFile := strings.EqualFold(oldTarget, newTarget) || p.MovedTo(oldTarget) == newTarget
	isRepair := !existed && strings.EqualFold(source.Base(oldTarget), source.Base(newTarget))
	return exists && (isSameFile && oldFragment == newFragment || isRepair)
}

// sameProse reports whether the bodies differ only in white space and repaired links.
func (r *revision) sameProse(p *lint.ChangePass) bool {
	sameWords := func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
	if sameWords(r.before.Prose(), r.after.Prose()) {
		return true
	}
	was, now := r.before.Markdown().Links, r.after.Markdown().Links
	if len(was) != len(now) || len(was) == 0 {
		return false
	}
	var repairs []source.Edit
	for i := range was {
		if !r.sameTarget(p, was[i].Text, now[i].Text, false) || i > 0 && was[i].Span.Start < was[i-1].Span.End {
			return false
		}
		repairs = append(repairs, source.Edit{Span: was[i].Span, Text: now[i].Span.Of(r.after.Text)})
	}
	return sameWords(document.Parse(source.Apply(r.before.Text, repairs)).Prose(), r.after.Prose())
}

// unfixed drops the keys whose new value is the one that --fix would have written.
func (r *revision) unfixed(p *lint.ChangePass, keys []string) []string {
	if len(keys) == 0 || len(p.OldFaults[r.Old]) == 0 {
		return keys
	}
	mended := p.AsFixed(r.Old)
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		return key != body && mended.Front != nil && same(mended.Front.Get(key), r.after.Front.Get(key))
	})
}

// finding reports a changed field or body, with its old and new value.
func (r *revision) finding(key, whose, help string) lint.Finding {
	finding := lint.Finding{Place: lint.AtKey(r.New, key), Help: help, Transition: r.transition()}
	was, now := r.before.Front.Get(key).Canonical(), r.after.Front.Get(key).Canonical()
	if key == body {
		var span source.Span
		was, now, span = firstDifferentLines(r.before, r.after)
		finding.Span, finding.Value = &span, lint.Digest(r.after.Prose())
	}
	finding.Value += lint.Digest(was, now)
	was, now = aroundDifference(was, now)
	name := lint.Shorten(key)
	if key == body {
		name = bodyName
	}
	switch {
	case was == "":
		finding.Message = fmt.Sprintf("%s of %s changed from nothing to %s", name, whose, now)
	case now == "":
		finding.Message = fmt.Sprintf("%s of %s changed from %s to nothing", name, whose, was)
	default:
		finding.Message = fmt.Sprintf("%s of %s changed from %s to %s", name, whose, was, now)
	}
	if was != "" {
		finding.OldValue = " from " + was
	}
	return finding
}

func firstDifferentLines(before, after *document.Document) (was, now string, span source.Span) {
	lines := func(doc *document.Document) (texts []string, starts []int) {
		at := doc.BodyStart
		for line := range strings.Lines(doc.Body()) {
			if text := strings.TrimSpace(line); text != "" {
				texts, starts = append(texts, document.Quote(text)), append(starts, at)
			}
			at += len(line)
		}
		return append(texts, ""), append(starts, max(len(strings.TrimRight(doc.Text, " \r\n"))-1, 0))
	}
	old, _ := lines(before)
	current, starts := lines(after)
	at := 0
	for at < min(len(old), len(current))-1 && old[at] == current[at] {
		at++
	}
	return old[at], current[at], source.LineAt(after.Text, starts[at])
}

// aroundDifference cuts two long values down to where they differ.
func aroundDifference(was, now string) (string, string) {
	const longest, context = 80, 24
	a, b := []rune(was), []rune(now)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	cut := func(runes []rune) string {
		start := 0
		if max(len(a), len(b)) > longest && shared > context {
			start = shared - context
		}
		text := string(runes[start:min(len(runes), start+longest)])
		if start+longest < len(runes) {
			text += "…"
		}
		if start > 0 {
			text = "…" + text
		}
		return text
	}
	return cut(a), cut(b)
}

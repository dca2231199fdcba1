package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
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
	// pathFields holds those of before.
	pathFields func() map[*document.Value]bool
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
		if r := revisionOf(p, pair); r != nil {
			check(p, r)
		}
	})
}

// revisionOf compares the two sides of an edit. It returns nil if neither can be read.
func revisionOf(p *lint.ChangePass, pair bundle.Pair) *revision {
	r := &revision{Pair: pair, before: p.Old.Read(pair.Old.Path), after: p.New.Read(pair.New.Path)}
	r.transition = sync.OnceValue(r.newTransition)
	r.pathFields = sync.OnceValue(r.findPathFields)
	switch {
	case r.before.Front == nil && r.after.Front == nil:
		return nil
	case r.before.Front == nil:
		r.compareWithUnreadable(p)
	case r.after.Front != nil:
		r.keys = r.changedKeys(p)
	}
	return r
}

func (r *revision) findPathFields() map[*document.Value]bool {
	fields := map[*document.Value]bool{}
	for _, field := range bundle.PathFields(r.before.Front) {
		fields[field] = true
	}
	return fields
}

func (r *revision) newTransition() *lint.Transition {
	transition := transitionOf(r.Old, r.before, r.after)
	if prose := r.addedCommentProse(); prose != nil {
		// The digest of a document leaves its comments out, and an allowance must not cover other words.
		transition.New = lint.Digest(append(prose, transition.New)...)
	}
	return transition
}

func transitionOf(old *bundle.Record, before, after *document.Document) *lint.Transition {
	return &lint.Transition{Old: bundle.ContentDigest(before), New: bundle.ContentDigest(after), OldPath: old.Path}
}

// stateFields are the fields that say how things came out.
var stateFields = []bundle.Field{bundle.FieldStatus, bundle.FieldWorkStatus, bundle.FieldResultState}

// compareWithUnreadable keeps the repair of a file from covering other edits. Where --fix cannot say what
// the file meant, only its states and its digest are compared, as far as they can be made out.
func (r *revision) compareWithUnreadable(p *lint.ChangePass) {
	r.transition() // while it is still of the true old version
	if fixed := p.AsFixed(r.Old); fixed.Front != nil {
		r.before = fixed
		r.keys = r.changedKeys(p)
		return
	}
	salvaged, fields := r.before.Salvage(), ""
	for _, key := range append(bundle.Names(stateFields), bundle.FieldPinDigest.Name()) {
		now := r.after.Front.Get(key).String()
		if r.keepsState(key, salvaged[key], now) {
			continue
		}
		r.keys = append(r.keys, key)
		if salvaged[key] != "" {
			fields += key + ": " + document.Quote(salvaged[key]) + "\n"
		}
	}
	r.before = document.Parse("---\n" + fields + "---\n")
}

// keepsState reports whether an unreadable file had a field's new value, as far as can be made out.
func (r *revision) keepsState(key, salvaged, now string) bool {
	const separator = `["']?\s*[:=]\s*["']?`
	if r.claimsSuccess(key) {
		// The file must have said so, and nothing else.
		written := regexp.MustCompile(`\b`+key+separator+`(\w*)`).FindAllStringSubmatch(r.before.Text, -1)
		return written != nil && !slices.ContainsFunc(written, func(match []string) bool { return match[1] != now })
	}
	if salvaged == "" || salvaged == now {
		return true
	}
	// Conflict markers leave two values, and either may be kept.
	kept := regexp.MustCompile(key + separator + regexp.QuoteMeta(strings.ToValidUTF8(now, "")))
	return now != "" && kept.MatchString(r.before.Text)
}

// claimsSuccess reports whether a field now says that a check passed, or that a goal was reached.
func (r *revision) claimsSuccess(key string) bool {
	return key == bundle.FieldStatus.Name() && bundle.ClaimsSuccess(r.New.Type, r.New.Status())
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
	if a.Is(document.Text) && b.Is(document.Text) && a.Text == b.Text {
		return true
	}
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
	followsMove := func(key string) bool {
		return key != bundle.FieldPinSnapshot.Name() && r.sameValue(p, was[key], now[key], r.sameTarget)
	}
	keys = slices.DeleteFunc(slices.Compact(keys), followsMove)
	if !r.sameProse(p, r.sameTarget) {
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

// unfixed drops the keys whose new value is the one that --fix would have written.
func (r *revision) unfixed(p *lint.ChangePass, keys []string) []string {
	if len(keys) == 0 {
		return keys
	}
	fixed := r.fromFixed(p)
	if fixed == r {
		return keys
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		if key == body {
			return fixed.sameProse(p, fixed.sameTarget)
		}
		return same(fixed.before.Front.Get(key), r.after.Front.Get(key))
	})
}

// fromFixed returns the revision from what --fix would make of the old version; r itself if that is nothing readable.
func (r *revision) fromFixed(p *lint.ChangePass) *revision {
	if _, isFixed := p.Faults().Fixed[r.Old.Path]; !isFixed {
		return r
	}
	fixed := *r
	fixed.before = p.AsFixed(r.Old)
	if fixed.before.Front == nil {
		return r
	}
	return &fixed
}

package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

// wiskView is a bundle as Wisk reads it, which knows nothing of the config.
type wiskView struct {
	*bundle.Bundle
	// excluded are the records that the settings keep from the other rules.
	excluded []*bundle.Record
}

var asWiskReads = bundle.Derive(func(b *bundle.Bundle) wiskView {
	excluded := excludedRecords(b)
	if len(excluded) == 0 {
		return wiskView{Bundle: b}
	}
	parts := b.Parts
	parts.Records = slices.Concat(b.Records, excluded)
	slices.SortFunc(parts.Records, func(x, y *bundle.Record) int { return source.ComparePaths(x.Path, y.Path) })
	return wiskView{bundle.New(parts), excluded}
})

func excludedRecords(b *bundle.Bundle) []*bundle.Record {
	if !discover.IsConsumerRoot(b.Root) {
		return nil
	}
	// Where `wisk init` is needed, a .okfignore has to go, and then hides nothing.
	var ignored source.Patterns
	if !wisk.NeedsInit(b) {
		ignored = b.Files.OKFIgnore(b.Root)
	}
	var excluded []*bundle.Record
	// The walk is in record order, so a file under check is always the first of those still to come.
	toCome := b.Records
	b.Files.Walk(b.Root, func(path string, kind source.Kind) bool {
		switch {
		case kind != source.File:
			return !discover.IsSkipped(path)
		case len(toCome) > 0 && toCome[0].Path == path:
			toCome = toCome[1:]
		case bundle.IsMarkdown(path) && discover.IsKept(path, b.Root) && !ignored.Covers(path, false):
			file := bundle.NewFile(b.Context, path, b.Document(path))
			record := bundle.NewRecord(b.Context, source.Entry{Path: path}, file.Facts())
			excluded = append(excluded, &record)
		}
		return true
	})
	return excluded
}

// policyUse is a policy under check, with the session types that name or inherit it.
type policyUse struct {
	policy   *bundle.Record
	sessions []*bundle.Record
}

// policiesInUse leaves out a policy that no session type has, since Wisk never reads it.
func (v wiskView) policiesInUse(field bundle.Field) []policyUse {
	var uses []policyUse
	for _, session := range v.Sessions() {
		policy := v.PolicyOf(session, field)
		if policy == nil {
			continue
		}
		at := slices.IndexFunc(uses, func(use policyUse) bool { return use.policy == policy })
		if at < 0 {
			at = len(uses)
			uses = append(uses, policyUse{policy: policy})
		}
		uses[at].sessions = append(uses[at].sessions, session)
	}
	return uses
}

package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/schema"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

var _ = register(lint.Rule{
	ID: "runtime/no-spec", Severity: lint.Error, Hides: []string{"schema/unknown-type"},
	Summary: "A record in `.wisk/knowledge` has a type for which `wisk init` installs no spec document.",
	Reason: "`wisk init` then fails in a fresh clone, and Wisk refuses every write. " +
		"It looks for spec documents only in `.wisk/specs`, which git ignores, so one that you keep elsewhere " +
		"does not help.",
	OnWisk: func(p *lint.BundlePass) {
		if !discover.IsConsumerRoot(p.Root) || p.Declared.TracksSpecs && !wisk.NeedsInit(p.Bundle) {
			return // schema/unknown-type compares the types with tracked spec documents
		}
		folder := source.Parent(p.Root)
		for _, r := range asWiskReads.Of(p.Bundle).Records {
			if r.Unreadable || r.Type == "" || hasManagedSpec(r) {
				continue
			}
			if p.Files.Is(wisk.SpecPath(folder, r.Type), source.File) {
				continue
			}
			p.Report(lint.Finding{
				Place:   lint.AtKey(r, "type"),
				Value:   r.Type,
				Message: "Wisk has no spec document for the type " + quote(r.Type) + ", so `wisk init` fails",
				Help:    "move the file out of " + folder + ", or rewrite it as one of Wisk's types, such as WikiEntry",
			})
		}
	},
})

// hasManagedSpec reports whether some release of Wisk installs a spec document for a record's type.
func hasManagedSpec(r *bundle.Record) bool {
	if r.Definition != nil {
		return r.Type != "ConceptSpecification" // the type of the spec documents has none itself
	}
	slug := schema.TypeSlug(r.Type)
	return slices.ContainsFunc(assets.TypeNames(), func(name string) bool { return schema.TypeSlug(name) == slug })
}

var _ = register(lint.Rule{
	ID: "runtime/excluded-file", Severity: lint.Error,
	Summary: "A file in `.wisk/knowledge` is excluded from the check, and has a fault that stops Wisk.",
	Reason: "Wisk does not read wisk-lint's config, and `wisk init` accepts no `.okfignore`. " +
		"So it still fails on an excluded README, or on an excluded session type that names nothing.",
	OnWisk: func(p *lint.BundlePass) {
		view := asWiskReads.Of(p.Bundle)
		for _, r := range view.excluded {
			fault, isFaulty := faultInFile(view, r)
			if !isFaulty && r.Type == bundle.SessionType && !r.Unreadable {
				fault, isFaulty = faultInReferences(view, r)
			}
			if !isFaulty {
				continue
			}
			p.Report(lint.Finding{
				Place:   fault.Place,
				Message: "the file is excluded from the check, but Wisk still reads it: " + fault.Message,
				Help:    "move the file out of " + source.Parent(p.Root) + ", or stop excluding it and correct it",
			})
		}
	},
})

// conformanceRules find the faults of a single file for which Wisk refuses a whole bundle.
var conformanceRules = []string{"okf/frontmatter", "okf/type", "okf/index", "okf/log"}

// faultInFile returns the first error that the rules for single files find in a record, of those that stop Wisk.
func faultInFile(view wiskView, r *bundle.Record) (lint.Finding, bool) {
	ids := slices.Clone(conformanceRules)
	if r.Unreadable || !wisk.NeedsInit(view.Bundle) { // runtime/no-spec reports the other types
		ids = append(ids, "schema/unknown-type")
	}
	if r.Type == bundle.SessionType || r.Type == bundle.CadencePolicy {
		ids = append(ids, "schema/value")
	}
	file := bundle.NewFile(view.Context, r.Path, view.Document(r.Path))
	for _, id := range ids {
		pass := &lint.FilePass{Pass: lint.Pass{Rule: All().Find(id)}, File: file}
		pass.Rule.OnFile(pass)
		for _, finding := range pass.Findings {
			if finding.Default == 0 || finding.Default == lint.Error {
				return finding, true
			}
		}
	}
	return lint.Finding{}, false
}

// faultInReferences returns the first reference of a session type that Wisk cannot follow to an end.
func faultInReferences(view wiskView, session *bundle.Record) (lint.Finding, bool) {
	for _, ref := range view.References(session) {
		if ref.Target == nil {
			message := ref.Key + " " + quote(ref.Text) + " names nothing"
			return lint.Finding{Place: lint.AtFact(session, ref.Fact), Message: message}, true
		}
	}
	lineage := view.Lineage(session)
	if view.Parent(lineage[len(lineage)-1]) == session {
		return lint.Finding{Place: lint.At(session, bundle.FieldExtends), Message: "it inherits from itself"}, true
	}
	return lint.Finding{}, false
}

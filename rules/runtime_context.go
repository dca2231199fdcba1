package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

var (
	contextMode    = bundle.NewField("mode", bundle.ContextPolicy)
	contextInclude = bundle.NewField("include", bundle.ContextPolicy)
	contextExclude = bundle.NewField("exclude", bundle.ContextPolicy)
)

// contextCategories are those of any release. Wisk 0.4 added the last two.
var contextCategories = []string{"skills", "wiki", "experiences", "handoffs", "run-specs", "work-runs", "proposals"}

var _ = register(lint.Rule{
	ID: "runtime/context", Severity: lint.Error,
	Summary: "A session type's curated ContextPolicy names a category that Wisk does not know.",
	Reason: "Wisk passes over the name without a word. The session then lacks what was to be included, or is shown " +
		"what was to be excluded. If `include` has no known category, the session gets no context at all.",
	OnWisk: func(p *lint.BundlePass) {
		for _, use := range asWiskReads.Of(p.Bundle).policiesInUse(bundle.FieldContextPolicy) {
			if use.policy.Text(contextMode) != "curated" {
				continue
			}
			reportUnknownCategories(p, use.policy, contextInclude)
			reportUnknownCategories(p, use.policy, contextExclude)
		}
	},
})

func reportUnknownCategories(p *lint.BundlePass, policy *bundle.Record, list bundle.Field) {
	if policy.Faulty(list) {
		return
	}
	for category := range policy.Each(list) {
		if slices.Contains(contextCategories, category.Text) {
			continue
		}
		help := "remove it, or write one of skills, wiki, experiences, handoffs and run-specs"
		if meant, isNear := suggest.NearMiss(category.Text, contextCategories); isNear {
			help = "write " + quote(meant)
		}
		p.Report(lint.Finding{
			Place:   lint.AtFact(policy, category),
			Value:   category.Text,
			Message: "Wisk knows no category " + quote(category.Text) + ", so it " + list.Name() + "s nothing for it",
			Help:    help,
		})
	}
}

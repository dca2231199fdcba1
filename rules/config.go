package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

var _ = register(lint.Rule{
	ID: "config/unused", Severity: lint.Warning,
	Summary: "A suppression comment matches no finding or names no rule, or a schema is set for a type that no document has.",
	Reason: "It would hide the next true finding in that file, or its author believes that something is silenced or checked which is not. " +
		"An unused schema is a warning if its type is a near miss of one in use. Otherwise it is a note, " +
		"or nothing beside a Wisk bundle, where a schema comes before the records that agents will write.",
	Check: lint.Both(lint.OnRepository(reportUnusedSchemas), lint.OnUnusedSuppression(func(p *lint.Pass, b *bundle.Bundle, r *bundle.Record, comment bundle.Fact, known lint.Rules) {
		finding := lint.Finding{Place: lint.At(r, "suppression"), Value: comment.Text, Message: "this file has no " + comment.Text + " finding to suppress", Help: "delete the comment"}
		if comments := b.Document(r.Path).Suppressions(); comment.Item < len(comments) {
			finding.Span = &comments[comment.Item].Span
		}
		switch at := slices.IndexFunc(known, func(rule *lint.Rule) bool { return rule.Matches(comment.Text) }); {
		case comment.Text == "":
			finding.Message, finding.Help = "the comment names no rule", "write it as `wisk-lint: ignore RULE -- reason`"
		case at < 0:
			finding.Message, finding.Help = lint.Unknown("rule", comment.Text, known.Patterns()), "`wisk-lint rules` lists them"
		case known[at].Guarded():
			finding.Message, finding.Help = "a comment cannot suppress "+comment.Text, "delete it: a record cannot excuse its own tampering; see `wisk-lint allow`"
		}
		p.Report(finding)
	})),
})

func reportUnusedSchemas(p *lint.RepositoryPass) {
	for _, unused := range p.UnusedSchemas {
		finding := lint.Finding{
			Place:   unused.Place,
			Value:   unused.Type,
			Message: "no document has the type " + quote(unused.Type) + ", so its schema checks nothing",
		}
		meant, near := suggest.Nearest(unused.Type, unused.InUse, max(len(unused.Type)/3, 1))
		switch {
		case near:
			finding.Help = didYouMean(meant)
		case unused.ForAgents:
			continue
		default:
			finding.Help = "correct the name, unless such documents are yet to be written"
			finding.AtMost = lint.Note
		}
		p.Report(finding)
	}
}

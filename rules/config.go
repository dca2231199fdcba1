package rules

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

var _ = register(lint.Rule{
	ID: "config/unused", Severity: lint.Warning,
	Summary: "A suppression comment matches no finding, or names no rule.",
	Reason:  "It would hide the next true finding in that file, or its author believes that something is silenced which is not.",
	Check: lint.OnUnusedSuppression(func(p *lint.Pass, b *bundle.Bundle, r *bundle.Record, comment bundle.Fact, known lint.Rules) {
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
	}),
})

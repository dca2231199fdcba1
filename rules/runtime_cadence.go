package rules

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

var (
	cadenceOnDemand  = bundle.NewField("on_demand", bundle.CadencePolicy)
	cadenceHandoffs  = bundle.NewField("handoff_compatible", bundle.CadencePolicy)
	cadenceInterval  = bundle.NewField("interval_seconds", bundle.CadencePolicy)
	cadenceMaxDelay  = bundle.NewField("max_delay_seconds", bundle.CadencePolicy)
	cadenceThreshold = bundle.NewField("threshold_gte", bundle.CadencePolicy)
	cadenceMetric    = bundle.NewField("threshold_metric", bundle.CadencePolicy)
	cadenceEvents    = bundle.NewField("event_triggers", bundle.CadencePolicy)
	cadenceParallel  = bundle.NewField("max_parallel", bundle.CadencePolicy)
	cadencePerHour   = bundle.NewField("max_runs_per_hour", bundle.CadencePolicy)
)

var _ = register(lint.Rule{
	ID: "runtime/cadence", Severity: lint.Error,
	Summary: "A session type's CadencePolicy has no trigger that Wisk knows, a threshold without a metric, " +
		"or a limit of zero.",
	Reason: "`wisk start` then passes over the session type without a word, and is blocked if no other is due. " +
		"The triggers are `on_demand`, `handoff_compatible`, `interval_seconds`, `max_delay_seconds`, and " +
		"`threshold_gte` with `threshold_metric`. Wisk never reads `event_triggers`.",
	OnWisk: func(p *lint.BundlePass) {
		view := asWiskReads.Of(p.Bundle)
		for _, use := range view.policiesInUse(bundle.FieldCadencePolicy) {
			reportZeroLimits(p, use)
			if at := slices.IndexFunc(use.sessions, view.IsScheduled); at >= 0 {
				reportMissingTrigger(p, use.policy, use.sessions[at])
			}
		}
	},
})

func reportZeroLimits(p *lint.BundlePass, use policyUse) {
	for _, limit := range []bundle.Field{cadenceParallel, cadencePerHour} {
		text := strings.TrimSpace(use.policy.Text(limit))
		if text == "" || use.policy.Faulty(limit) || isNonZero(text) && text[0] != '-' {
			continue
		}
		p.Report(lint.Finding{
			Place:   lint.At(use.policy, limit),
			Message: limit.Name() + " is " + text + ", so Wisk never starts " + quote(use.sessions[0].ID),
			Help:    "write 1 or more, or remove `" + limit.Name() + "` for no limit",
		})
	}
}

func reportMissingTrigger(p *lint.BundlePass, policy, session *bundle.Record) {
	triggers := []bundle.Field{
		cadenceOnDemand, cadenceHandoffs, cadenceInterval, cadenceMaxDelay, cadenceThreshold, cadenceMetric,
	}
	if slices.ContainsFunc(triggers, policy.HasFaultyValue) {
		return
	}
	if policy.Has(cadenceThreshold) && !policy.Has(cadenceMetric) {
		p.Report(lint.Finding{
			Place:   lint.At(policy, cadenceThreshold),
			Message: "the threshold has no metric, so it never starts " + quote(session.ID),
			Help:    "add `threshold_metric: experiences-since-last-run`, or `threshold_metric: active-handoffs`",
		})
		return
	}
	if hasTrigger(policy) {
		return
	}
	finding := lint.Finding{
		Place:   lint.AtRecord(policy),
		Message: "the cadence has no trigger, so `wisk start` never chooses " + quote(session.ID),
		Help:    "set `on_demand: true`, or `interval_seconds` to 1 or more",
	}
	if policy.Has(cadenceMetric) {
		finding.Help = "add `threshold_gte`, with the count from which a session is due"
	}
	if policy.Text(cadenceEvents) != "" {
		finding.Message += "; Wisk does not read event_triggers"
	}
	p.Report(finding)
}

func hasTrigger(policy *bundle.Record) bool {
	return isTrue(policy.Text(cadenceOnDemand)) ||
		isTrue(policy.Text(cadenceHandoffs)) ||
		isNonZero(policy.Text(cadenceInterval)) ||
		isNonZero(policy.Text(cadenceMaxDelay)) ||
		policy.Has(cadenceThreshold)
}

// isTrue reads a boolean as Wisk does.
func isTrue(text string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(strings.TrimSpace(text)))
}

// isNonZero takes an integer of any size, as Wisk does.
func isNonZero(integer string) bool { return strings.ContainsAny(integer, "123456789") }

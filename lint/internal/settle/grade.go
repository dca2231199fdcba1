package settle

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
)

// grade gives each finding its severity, and drops those that are off.
func (s Settings) grade(reported []*lint.Finding) []Finding {
	allowances, earlier := s.Side.Baseline.Allowances(), s.Earlier.Baseline.Allowances()
	findings := make([]Finding, 0, len(reported))
	for _, finding := range reported {
		f := Finding{Finding: finding, Severity: s.severity(finding)}
		if f.Severity == lint.Off {
			continue
		}
		if f.Transition != nil {
			f = s.gradeTransition(f, allowances, earlier)
		}
		findings = append(findings, f)
	}
	return findings
}

func (s Settings) severity(f *lint.Finding) lint.Severity {
	severity := s.Side.Config.SeverityOf(f, f.Path)
	if !f.Rule.Guarded {
		return severity
	}
	severity = max(severity, s.Earlier.Config.SeverityOf(f, f.Path))
	if f.Transition != nil && f.Transition.OldPath != "" {
		severity = max(severity, s.Earlier.Config.SeverityOf(f, f.Transition.OldPath))
	}
	return severity
}

// gradeTransition applies the allowances to a finding about a change to a record.
func (s Settings) gradeTransition(f Finding, allowances, earlier baseline.Allowances) Finding {
	if allowances.Replaces(f.Finding) {
		f.Finding = f.WithoutOldValue()
	}
	if reason := allowances.ReasonFor(f.Finding); reason != "" {
		f = f.Reworded(f.Message+" (allowed: "+reason+")", "review the reason in "+baseline.FileName)
		f.Severity = min(f.Severity, lint.Warning)
		f.IsAllowed = true
		f.IsRequested = f.Transition.InWisk && earlier.ReasonFor(f.Finding) == ""
		return f
	}
	if f.Severity != lint.Error {
		return f
	}
	command := strings.Join(strings.Fields("wisk-lint allow "+s.ModeFlags), " ") + ` --reason "WHY"`
	help := f.Help + "; if it is a revert, a pruning or a true correction, ask a maintainer with `" + command + "`"
	if s.Doubt == "" {
		return f.Reworded(f.Message, help)
	}
	f.Severity = lint.Warning
	return f.Reworded(f.Message+" (only a warning: "+s.Doubt+", so the record may be unpublished)", help)
}

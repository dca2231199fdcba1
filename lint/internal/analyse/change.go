package analyse

import (
	"strings"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
)

// FindFaults looks at both versions of each record that a change to a Wisk bundle edits.
// needsFixes is true if one had a fault, so that its edit may be only what --fix writes.
func FindFaults(rules lint.Rules, change load.Change, now time.Time) (faults lint.Faults, needsFixes bool, err error) {
	var olds, news []*bundle.Record
	for _, pair := range change.Pairs {
		if pair.IsEdit() && change.Before.Wisk {
			olds = append(olds, pair.Old)
			news = append(news, pair.New)
			needsFixes = needsFixes || pair.Old.Unreadable
		}
	}
	if olds == nil {
		return faults, false, nil
	}
	marking := rules.Where(func(rule *lint.Rule) bool { return rule.MarksField })
	faults.Old, err = faultsOf(marking, change.Before, olds, now)
	if err != nil || len(faults.Old) == 0 {
		return faults, needsFixes, err // without a fault, no edit is a repair
	}
	faults.New, err = faultsOf(marking, change.After, news, now)
	return faults, true, err
}

func faultsOf(
	rules lint.Rules, b *load.Bundle, records []*bundle.Record, now time.Time,
) (map[*bundle.Record][]string, error) {
	analysis, err := Bundle(rules, b.Focus(records), nil, now)
	if err != nil {
		return nil, err
	}
	byPath := make(map[string]*bundle.Record, len(records))
	for _, r := range records {
		byPath[r.Path] = r
	}
	fields := map[*bundle.Record][]string{}
	for _, finding := range Findings(analysis) {
		if r := byPath[finding.Path]; r != nil {
			field, _, _ := strings.Cut(finding.Key, "[")
			fields[r] = append(fields[r], field)
		}
	}
	return fields, nil
}

// Change runs the checks of a change to a bundle.
func Change(rules lint.Rules, change load.Change, faults func() lint.Faults, isBranch bool) ([]*lint.Finding, error) {
	if len(change.Pairs) == 0 {
		return nil, nil
	}
	applicable := rules.Where(func(rule *lint.Rule) bool { return rule.OnChange != nil })
	findings, err := run(applicable, change.After.Root, func(pass *lint.Pass) {
		pass.Rule.OnChange(&lint.ChangePass{Pass: pass, Change: change.Change, Faults: faults, IsBranch: isBranch})
	})
	for _, f := range findings {
		if f.Transition != nil {
			f.Transition.InWisk = change.Before.Wisk || change.After.Wisk
		}
	}
	return findings, err
}

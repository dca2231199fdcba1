package analyse

import (
	"slices"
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
	markingOrFixing := rules.Where(func(rule *lint.Rule) bool { return rule.MarksField || rule.Fix != "" })
	found, err := findingsOf(markingOrFixing, change.Before, olds, now)
	if err != nil {
		return faults, false, err
	}
	faults.Old = markedFields(found)
	if len(faults.Old) == 0 {
		return faults, needsFixes || hasFix(found), nil // no field can have been repaired
	}
	marking := rules.Where(func(rule *lint.Rule) bool { return rule.MarksField })
	found, err = findingsOf(marking, change.After, news, now)
	faults.New = markedFields(found)
	return faults, true, err
}

// recordFindings are the findings in the files of some records.
type recordFindings map[*bundle.Record][]*lint.Finding

func findingsOf(rules lint.Rules, b *load.Bundle, records []*bundle.Record, now time.Time) (recordFindings, error) {
	analysis, err := Bundle(rules, b.Focus(records), nil, now)
	if err != nil {
		return nil, err
	}
	byPath := make(map[string]*bundle.Record, len(records))
	for _, r := range records {
		byPath[r.Path] = r
	}
	found := recordFindings{}
	for _, finding := range Findings(analysis) {
		if r := byPath[finding.Path]; r != nil {
			found[r] = append(found[r], finding)
		}
	}
	return found, nil
}

func markedFields(found recordFindings) map[*bundle.Record][]string {
	fields := map[*bundle.Record][]string{}
	for r, findings := range found {
		for _, finding := range findings {
			if finding.Rule.MarksField {
				field, _, _ := strings.Cut(finding.Key, "[")
				fields[r] = append(fields[r], field)
			}
		}
	}
	return fields
}

func hasFix(found recordFindings) bool {
	for _, findings := range found {
		if slices.ContainsFunc(findings, func(finding *lint.Finding) bool { return finding.Fix != nil }) {
			return true
		}
	}
	return false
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

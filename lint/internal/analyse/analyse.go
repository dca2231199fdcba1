// Package analyse is the second stage of a check. It runs the rules that look across files, and returns what they
// report as it is. Each function runs one kind of check; a panic in a rule is its error.
package analyse

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// run calls a check for each rule, and gathers the findings. It uses more goroutines than there are cores, since
// many rules start by waiting for an index that another builds.
func run(rules lint.Rules, where string, check func(*lint.Pass)) ([]*lint.Finding, error) {
	return runOn(manyWorkers(), rules, where, check)
}

func manyWorkers() int { return 2 * runtime.GOMAXPROCS(0) }

func runOn(workers int, rules lint.Rules, where string, check func(*lint.Pass)) ([]*lint.Finding, error) {
	passes := make([]lint.Pass, len(rules))
	errs := make([]error, len(rules))
	parallel.EachOn(workers, len(rules), func(i int) {
		pass := &passes[i]
		pass.Rule = rules[i]
		errs[i] = pass.Run(cmp.Or(where, "the repository"), func() { check(pass) })
	})
	var findings []*lint.Finding
	for i := range passes {
		for j := range passes[i].Findings {
			findings = append(findings, &passes[i].Findings[j])
		}
	}
	return findings, cmp.Or(errs...)
}

// Analysis is what the rules found in one bundle.
type Analysis struct {
	Bundle *load.Bundle
	// across are the findings of the rules that look across files. Those of the checks for single files are in current.
	across  []*lint.Finding
	current *load.Bundle
	rules   lint.Rules
	// isTimeless is true if the findings depend on nothing but the bundle and what it was recorded to read.
	isTimeless bool
}

// Bundle runs the checks of a bundle, and adds what those for single files found.
// changes are the bundle's changes from the old sides, if it has any.
func Bundle(rules lint.Rules, b *load.Bundle, changes []*bundle.Change, now time.Time) (*Analysis, error) {
	clock := lint.NewClock(now)
	workers := manyWorkers()
	if len(b.Records) < parallel.Few {
		workers = 1
	}
	findings, err := runOn(workers, rulesFor(b, rules), b.Root, func(pass *lint.Pass) {
		p := &lint.BundlePass{Pass: pass, Bundle: b.Bundle, Changes: changes, Clock: clock}
		if pass.Rule.OnBundle != nil {
			pass.Rule.OnBundle(p)
		}
		if pass.Rule.OnWisk != nil && b.Wisk {
			pass.Rule.OnWisk(p)
		}
	})
	isTimeless := !clock.WasRead() && !anyDiffers(changes)
	analysis := Analysis{Bundle: b, across: findings, rules: rules, isTimeless: isTimeless}
	return analysis.WithFilesOf(b), err
}

func rulesFor(b *load.Bundle, rules lint.Rules) lint.Rules {
	return rules.Where(func(rule *lint.Rule) bool {
		return (rule.OnBundle != nil || b.Wisk && rule.OnWisk != nil) && b.Plan.Runs(rule)
	})
}

// WithFilesOf returns the analysis with what the checks for single files found in a bundle that it holds for.
func (a Analysis) WithFilesOf(b *load.Bundle) *Analysis {
	a.current = b
	return &a
}

// Findings returns those of some analyses as one new list. The findings themselves are shared, and must not be changed.
func Findings(analyses ...*Analysis) []*lint.Finding {
	var findings []*lint.Finding
	for _, a := range analyses {
		findings = a.appendTo(findings)
	}
	return findings
}

func (a *Analysis) appendTo(findings []*lint.Finding) []*lint.Finding {
	findings = append(findings, a.across...)
	if len(a.current.Own) == 0 {
		return findings
	}
	// In record order, they are nearly sorted already.
	for _, r := range a.current.Records {
		own := a.current.Own[r]
		for i := range own {
			if slices.Contains(a.rules, own[i].Rule) {
				findings = append(findings, &own[i])
			}
		}
	}
	return findings
}

func anyDiffers(changes []*bundle.Change) bool {
	return slices.ContainsFunc(changes, func(change *bundle.Change) bool {
		return len(change.Pairs) > 0 || change.Files.RemovesAny()
	})
}

// HoldsFor reports whether the same rules would give the same analysis of another bundle with its changes.
func (a *Analysis) HoldsFor(b *load.Bundle, changes []*bundle.Change) bool {
	hasSameRules := slices.Equal(rulesFor(a.Bundle, a.rules), rulesFor(b, a.rules))
	return a.isTimeless && hasSameRules && !anyDiffers(changes) && b.LooksTheSameAs(a.Bundle)
}

// Repository runs the checks of the files outside bundles. It also returns the files that they took for their own.
// old are the old sides, if the layout is the new side of a change.
func Repository(
	rules lint.Rules, layout *load.Layout, old []*source.Snapshot, git source.Git,
) (findings []*lint.Finding, checked []string, err error) {
	repository := &lint.Repository{
		Files:      layout.Files,
		Paths:      layout.Others,
		Named:      layout.Scope.Paths,
		Unreadable: layout.UnreadableFolders(),
		Bundles:    layout.Roots,
		Old:        old,
		Git:        git,
		Excludes:   layout.Config.Excludes,
	}
	for _, before := range old {
		repository.Changes = append(repository.Changes, source.NewChange(before, layout.Files, git))
	}
	usesWisk := len(discover.WiskFolders(layout.Files, layout.Roots)) > 0
	if len(repository.Paths) == 0 && len(repository.Unreadable) == 0 && !usesWisk {
		return nil, nil, nil
	}
	applicable := rules.Where(func(rule *lint.Rule) bool { return rule.OnRepository != nil })
	findings, err = run(applicable, "", func(pass *lint.Pass) {
		pass.Rule.OnRepository(&lint.RepositoryPass{Pass: pass, Repository: repository})
	})
	return findings, repository.CheckedPaths(), err
}

// Gate runs the checks of the ways in which a change checks less.
func Gate(rules lint.Rules, gate *lint.Gate) ([]*lint.Finding, error) {
	applicable := rules.Where(func(rule *lint.Rule) bool { return rule.OnGate != nil })
	return run(applicable, "", func(pass *lint.Pass) {
		pass.Rule.OnGate(&lint.GatePass{Pass: pass, Gate: gate})
	})
}

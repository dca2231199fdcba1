package engine

import (
	"slices"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
)

// each runs every rule on its own goroutine, since most of them start by waiting for an index that one of them builds.
func each(rules lint.Rules, run func(*lint.Rule) []lint.Finding) []lint.Finding {
	findings := make([][]lint.Finding, len(rules))
	var group sync.WaitGroup
	for i, rule := range rules {
		group.Go(func() { findings[i] = run(rule) })
	}
	group.Wait()
	return slices.Concat(findings...)
}

func ofKind[C lint.Check](rules lint.Rules) lint.Rules {
	return slices.DeleteFunc(slices.Clone(rules), func(rule *lint.Rule) bool {
		_, is := lint.CheckOf[C](rule)
		return !is
	})
}

func (c *check) bundleFindings(s *side, rules lint.Rules) []lint.Finding {
	var findings []lint.Finding
	for _, root := range s.found.Roots {
		findings = append(findings, c.findingsIn(s, s.bundle(root), rules)...)
	}
	return findings
}

func (c *check) findingsIn(s *side, b *loaded, rules lint.Rules) []lint.Finding {
	changes := sync.OnceValue(func() (changes []*bundle.Change) {
		for i := 0; i < len(c.Sides.Old) && s.files == c.Sides.New; i++ {
			changes = append(changes, slices.DeleteFunc(slices.Clone(s.changesFrom(c.oldSide(c.Sides.Old[i]))), func(change *bundle.Change) bool { return change.New != b.Bundle })...)
		}
		return changes
	})
	applicable := ofKind[lint.OnBundle](rules)
	if b.Wisk {
		applicable = append(applicable, ofKind[lint.OnWisk](rules)...)
	}
	newPass := func(rule *lint.Rule) *lint.BundlePass {
		return &lint.BundlePass{Pass: lint.Pass{Rule: rule}, Bundle: b.Bundle, Changes: changes, Now: c.Now}
	}
	findings := each(applicable, func(rule *lint.Rule) []lint.Finding {
		pass := newPass(rule)
		if check, onAny := lint.CheckOf[lint.OnBundle](rule); onAny {
			check(pass)
		} else {
			rule.Check.(lint.OnWisk)(pass)
		}
		return pass.Findings
	})
	if passes := parallel.Map(ofKind[lint.OnRun](rules), newPass); len(passes) > 0 {
		runs := b.Runs()
		parallel.Each(len(runs), func(i int) {
			for _, pass := range passes {
				pass.Rule.Check.(lint.OnRun)(pass, runs[i])
			}
		})
		for _, pass := range passes {
			findings = append(findings, pass.Findings...)
		}
	}
	for _, own := range b.own {
		for _, finding := range own {
			if slices.Contains(rules, finding.Rule) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// repositoryFindings runs the history family only if it is given loosenings, and the other families only if not.
func (c *check) repositoryFindings(s *side, rules lint.Rules, loosenings []lint.Loosening) []lint.Finding {
	unreadable, unusedSchemas := s.unreadableFolders(), s.unusedSchemas()
	if len(s.found.Others)+len(loosenings)+len(unreadable)+len(unusedSchemas) == 0 {
		return nil
	}
	shared := &sync.Map{}
	rules = slices.DeleteFunc(ofKind[lint.OnRepository](rules), func(rule *lint.Rule) bool { return rule.Guarded() != (loosenings != nil) })
	return each(rules, func(rule *lint.Rule) []lint.Finding {
		pass := &lint.RepositoryPass{
			Pass: lint.Pass{Rule: rule}, Files: s.files, Paths: s.found.Others, Named: c.Paths, Bundles: s.found.Roots,
			Unreadable: unreadable, UnusedSchemas: unusedSchemas, AtCommit: c.Sides.AtCommit, Loosenings: loosenings, Shared: shared, Checked: func(path string) { s.checked.Store(path, true) },
		}
		if s == c.current {
			pass.Old = c.Sides.Old
		}
		check, _ := lint.CheckOf[lint.OnRepository](rule)
		check(pass)
		return pass.Findings
	})
}

package engine

import (
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/config"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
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
	if len(s.found.Others)+len(loosenings) == 0 {
		return nil
	}
	shared := &sync.Map{}
	rules = slices.DeleteFunc(ofKind[lint.OnRepository](rules), func(rule *lint.Rule) bool { return rule.Guarded() != (loosenings != nil) })
	return each(rules, func(rule *lint.Rule) []lint.Finding {
		pass := &lint.RepositoryPass{
			Pass: lint.Pass{Rule: rule}, Files: s.files, Paths: s.found.Others, Named: c.Paths, Bundles: s.found.Roots,
			AtCommit: c.Sides.AtCommit, Loosenings: loosenings, Shared: shared, Checked: func(path string) { s.checked.Store(path, true) },
		}
		if s == c.current {
			pass.Old = c.Sides.Old
		}
		rule.Check.(lint.OnRepository)(pass)
		return pass.Findings
	})
}

// historyFindings returns what the change does to published history, less what its parents had already done.
func (c *check) historyFindings(withBundles bool) []lint.Finding {
	if !withBundles {
		return nil
	}
	findings := c.changeFindings(c.oldSide(c.Sides.Published), c.guard)
	for _, step := range c.Sides.Inherited {
		if len(findings) == 0 || c.All {
			break
		}
		inherited := map[string]bool{}
		for _, f := range c.changeFindings(c.oldSide(step.From), c.oldSide(step.To)) {
			inherited[f.Identity()+f.Path] = true
		}
		findings = slices.DeleteFunc(findings, func(f lint.Finding) bool { return inherited[f.Identity()+f.Path] })
	}
	return findings
}

func (c *check) changeFindings(before, after *side) []lint.Finding {
	mended := sync.OnceValue(func() *source.Snapshot {
		sides := *c.Sides
		sides.New, sides.Old, sides.Published, sides.Inherited, sides.Unmerged, sides.Verify = before.files, nil, nil, nil, nil, nil
		repairs, _, _, _ := Mend(Request{Sides: &sides, Rules: c.Rules, Paths: before.found.Roots, WithoutBaseline: true, Now: c.Now}) // without them, more is reported
		return before.files.Overlay(repairs.after())
	})
	var findings []lint.Finding
	for _, change := range after.changesFrom(before) {
		if len(change.Pairs) == 0 {
			continue
		}
		oldFaults, newFaults := c.faultsIn(before, change.Old), c.faultsIn(after, change.New)
		findings = append(findings, each(ofKind[lint.OnChange](c.Rules), func(rule *lint.Rule) []lint.Finding {
			pass := &lint.ChangePass{
				Pass: lint.Pass{Rule: rule}, Change: change, OldFaults: oldFaults, NewFaults: newFaults,
				Mended: func(r *bundle.Record) *document.Document { return document.Load(mended().ReadPath(r.Path)) },
			}
			rule.Check.(lint.OnChange)(pass)
			return pass.Findings
		})...)
	}
	return findings
}

// faultsIn returns the function that gives a record's fields with a schema/ or ref/ finding, whatever the settings say.
func (c *check) faultsIn(s *side, b *bundle.Bundle) func(*bundle.Record) []string {
	byPath := sync.OnceValue(func() map[string][]string {
		rules := slices.DeleteFunc(slices.Clone(c.Rules), func(rule *lint.Rule) bool {
			return rule.Family() != "schema" && rule.Family() != "ref" && rule.ID != "lineage/unresolved"
		})
		fields := map[string][]string{}
		for _, f := range c.findingsIn(s, &loaded{b, s.bundle(b.Root).own}, rules) {
			key, _, _ := strings.Cut(f.Key, "[")
			fields[f.Path] = append(fields[f.Path], key)
		}
		return fields
	})
	return func(r *bundle.Record) []string { return byPath()[r.Path] }
}

// gateFindings reports the ways in which the new side checks less than every old side.
func (c *check) gateFindings(history []lint.Finding) []lint.Finding {
	var loosenings []lint.Loosening
	for i, files := range c.Sides.Old {
		against := c.loosenings(c.oldSide(files), history)
		if i == 0 {
			loosenings = against
		}
		loosenings = slices.DeleteFunc(loosenings, func(l lint.Loosening) bool {
			return !slices.ContainsFunc(against, func(other lint.Loosening) bool { return other.Path == l.Path && (other.What == l.What || l.Key != "") })
		})
	}
	if len(loosenings) == 0 {
		return nil
	}
	return c.repositoryFindings(c.current, c.Rules, loosenings)
}

func (c *check) loosenings(old *side, history []lint.Finding) []lint.Loosening {
	now := c.current
	loosenings := now.baseline.Additions(old.baseline, history)
	if now.config.Text != old.config.Text {
		for _, loosening := range now.config.Loosenings(old.config, c.Rules) {
			loosening.Gone = !now.files.Is(config.FileName, source.File)
			loosenings = append(loosenings, loosening)
		}
	}
	for _, root := range old.found.Roots {
		if !slices.Contains(now.found.Roots, root) && now.config.Text != old.config.Text && now.files.Is(root, source.Dir) {
			loosenings = append(loosenings, lint.Loosening{Place: lint.AtSpan(config.FileName, "", now.config.BundlesSpan), What: "stops checking " + lint.Quote(root)})
		}
		text, earlier := now.ignoreText(root), strings.Fields(old.ignoreText(root))
		for lines, number := source.NewLines(text), 1; number <= lines.Count(); number++ {
			span := lines.Line(number)
			if pattern := strings.TrimSpace(span.Of(text)); pattern != "" && pattern[0] != '#' && pattern[0] != '!' && !slices.Contains(earlier, strings.Fields(pattern)[0]) {
				loosenings = append(loosenings, lint.Loosening{Place: lint.AtSpan(source.Join(root, okfignore), "", span), What: "excludes " + lint.Quote(pattern)})
			}
		}
	}
	if c.touchesBundles() {
		for _, change := range now.changesFrom(old) {
			loosenings = append(loosenings, slices.Concat(parallel.Map(change.Pairs, func(pair bundle.Pair) []lint.Loosening { return newSuppressions(change.New, pair) })...)...)
		}
	}
	return loosenings
}

func newSuppressions(b *bundle.Bundle, pair bundle.Pair) (added []lint.Loosening) {
	if pair.New == nil || !pair.New.HasBodyFacts {
		return nil
	}
	for comment := range pair.New.Each(bundle.FactIgnore) {
		if comments := b.Document(pair.New.Path).Suppressions(); comment.Item < len(comments) && comment.Text != "" && (pair.Old == nil || !pair.Old.Holds(bundle.FactIgnore, comment.Text)) {
			added = append(added, lint.Loosening{Place: lint.AtSpan(pair.New.Path, "", comments[comment.Item].Span), What: "suppresses " + lint.Shorten(comment.Text) + " in this file"})
		}
	}
	return added
}

package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// tracked is a finding that can be recognised on another side.
type tracked struct {
	lint.Finding
	identity string
	// occurrence counts the earlier findings with the same identity.
	occurrence int
}

func (t *tracked) fingerprint() string {
	return lint.Digest(t.identity, t.home(), strconv.Itoa(t.occurrence))
}

// home is what tells equal findings of different files apart, where no id does.
func (t *tracked) home() string {
	if t.Subject != "" {
		return ""
	}
	return t.Path
}

type settled struct {
	findings      []tracked
	suppressed    int
	unusedEntries []baseline.Entry
}

// settle applies a side's settings to raw findings: severities, one rule hiding another, comments, the baseline.
func (c *check) settle(s *side, findings []lint.Finding, rules lint.Rules) settled {
	raw := findings
	findings = hide(c.grade(s, slices.Clone(raw)))
	before := len(findings)
	findings = s.suppress(findings)
	result := settled{suppressed: before - len(findings)}
	findings = append(findings, c.grade(s, c.unusedSuppressions(s, raw, rules))...)

	result.findings = track(findings)
	if !c.WithoutBaseline && len(s.baseline.Findings) > 0 {
		before = len(result.findings)
		result.findings, result.unusedEntries = c.subtractBaseline(s, result.findings)
		result.suppressed += before - len(result.findings)
	}
	return result
}

// grade gives each finding its severity, and drops those that are off.
func (c *check) grade(s *side, findings []lint.Finding) []lint.Finding {
	allows := s.baseline.Allows()
	for i := range findings {
		f := &findings[i]
		f.Severity = min(s.config.Severity(f.Rule, f.Path), cmp.Or(f.AtMost, lint.Error))
		if !f.Rule.Guarded() || s != c.current || len(c.Sides.Old) == 0 {
			continue
		}
		earlier := c.oldSide(c.Sides.Old[0]).config
		f.Severity = max(f.Severity, earlier.Severity(f.Rule, f.Path), earlier.Severity(f.Rule, cmp.Or(f.OldPath, f.Path)))
		if reason := allows(f); reason != "" {
			f.Severity, f.Message, f.Help, f.Transition = min(f.Severity, lint.Warning), f.Message+" (allowed: "+reason+")", "review the reason in "+baseline.FileName, nil
		} else if f.Transition != nil && c.Sides.Doubt != "" && f.Severity == lint.Error {
			f.Severity, f.Message = lint.Warning, f.Message+" (only a warning: "+c.Sides.Doubt+", so the record may be unpublished)"
		}
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool { return f.Severity == lint.Off })
}

// hide drops each finding that one at least as severe, on the same topic, makes redundant.
func hide(findings []lint.Finding) []lint.Finding {
	type hider struct {
		rule     *lint.Rule
		severity lint.Severity
	}
	hiders := map[string][]hider{}
	for i := range findings {
		f := &findings[i]
		if topic, h := cmp.Or(f.Topic, f.Path), (hider{f.Rule, f.Severity}); f.Rule.Hides != nil && !slices.Contains(hiders[topic], h) {
			hiders[topic] = append(hiders[topic], h)
		}
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool {
		hides := func(h hider) bool {
			return h.rule != f.Rule && h.severity >= f.Severity && slices.ContainsFunc(h.rule.Hides, f.Rule.Matches)
		}
		return slices.ContainsFunc(hiders[f.Topic], hides) || slices.ContainsFunc(hiders[f.Path], hides) ||
			len(hiders) > 0 && slices.ContainsFunc(hiders[f.ValueTopic()], hides)
	})
}

// withoutFallbacks drops the findings that stand in for an error which is shown anyway.
func withoutFallbacks(findings []tracked) []tracked {
	failing := map[string]bool{}
	for i := range findings {
		if findings[i].Severity == lint.Error && !findings[i].Fallback {
			failing[findings[i].Path] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f tracked) bool { return f.Fallback && failing[f.Path] })
}

func (s *side) suppress(findings []lint.Finding) []lint.Finding {
	comments := map[string][]string{}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool {
		if f.Rule.Guarded() || !bundle.IsMarkdown(f.Path) {
			return false
		}
		patterns, known := comments[f.Path]
		if !known {
			if r := s.record(f.Path); r != nil {
				patterns = r.Texts(bundle.FactIgnore)
			} else {
				for _, comment := range document.Load(s.files.ReadPath(f.Path)).Suppressions() {
					patterns = append(patterns, comment.Text)
				}
			}
			patterns = slices.Compact(slices.Sorted(slices.Values(patterns)))
			comments[f.Path] = patterns
		}
		return slices.ContainsFunc(patterns, f.Rule.Matches)
	})
}

// unusedSuppressions judges comments by the raw findings, so that one for a rule that is off still counts as used.
func (c *check) unusedSuppressions(s *side, raw []lint.Finding, rules lint.Rules) []lint.Finding {
	if !c.touchesBundles() {
		return nil
	}
	var fired map[string][]*lint.Rule
	return each(ofKind[lint.OnUnusedSuppression](rules), func(rule *lint.Rule) []lint.Finding {
		pass := &lint.Pass{Rule: rule}
		for _, root := range s.found.Roots {
			for _, r := range s.bundle(root).WithBodyFacts() {
				for comment := range r.Each(bundle.FactIgnore) {
					if fired == nil {
						fired = map[string][]*lint.Rule{}
						for i := range raw {
							if !slices.Contains(fired[raw[i].Path], raw[i].Rule) {
								fired[raw[i].Path] = append(fired[raw[i].Path], raw[i].Rule)
							}
						}
					}
					if !r.Broken && !slices.ContainsFunc(fired[r.Path], func(other *lint.Rule) bool { return other.Matches(comment.Text) && !other.Guarded() }) {
						check, _ := lint.CheckOf[lint.OnUnusedSuppression](rule)
						check(pass, s.bundle(root).Bundle, r, comment, c.Rules)
					}
				}
			}
		}
		return pass.Findings
	})
}

// track puts findings in an order that does not depend on which goroutine found them, and identifies them.
func track(findings []lint.Finding) []tracked {
	order := make([]*lint.Finding, len(findings))
	for i := range findings {
		order[i] = &findings[i]
	}
	start := func(f *lint.Finding) int { return cmp.Or(f.Span, &source.Span{}).Start }
	slices.SortFunc(order, func(a, b *lint.Finding) int {
		if a.Path != b.Path {
			return source.ComparePaths(a.Path, b.Path)
		}
		return cmp.Or(strings.Compare(a.Rule.ID, b.Rule.ID), strings.Compare(a.Key, b.Key), a.Item-b.Item, start(a)-start(b), strings.Compare(a.Value, b.Value), strings.Compare(a.Message, b.Message))
	})
	all := parallel.Map(order, func(f *lint.Finding) tracked { return tracked{Finding: *f, identity: f.Identity()} })
	seen := make(map[[2]string]int, len(all))
	// A copy of a record has its id and usually a longer name. Counting it last leaves the original's fingerprints alone.
	byNameLength := make([]*tracked, len(all))
	for i := range all {
		byNameLength[i] = &all[i]
	}
	slices.SortStableFunc(byNameLength, func(a, b *tracked) int { return len(source.Base(a.Path)) - len(source.Base(b.Path)) })
	for _, t := range byNameLength {
		key := [2]string{t.identity, t.home()}
		t.occurrence = seen[key]
		seen[key]++
	}
	return all
}

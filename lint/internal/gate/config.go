package gate

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/config"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func (c *Change) ofConfig(out takenOut) []lint.Loosening {
	if c.Now.Config.Text == c.Old.Config.Text {
		return nil
	}
	entries := c.Now.Config.Loosenings(c.Old.Config, c.Rules)
	for _, root := range c.Old.Roots {
		if _, isChecked := c.Now.RootOf(root); !isChecked && c.Now.Files.Is(root, source.Dir) {
			entries = append(entries, config.Loosening{Span: c.Now.Config.BundlesSpan, What: stopsChecking(root)})
		}
	}

	var ofRules, ofExcludes, ofBundles []candidate
	for _, entry := range entries {
		loosening := lint.Loosening{Place: c.inConfig(entry.Span), What: entry.What, Reason: entry.Reason}
		switch {
		case entry.Excludes:
			ofExcludes = append(ofExcludes, candidate{loosening, config.Matcher(entry.Pattern)})
		case entry.FromError != nil:
			ofRules = append(ofRules, candidate{Loosening: c.lowering(loosening, entry)})
		default:
			ofBundles = append(ofBundles, candidate{loosening, c.coversBundle(entry.What)})
		}
	}
	excludeKey := c.inConfig(source.Span{})
	if len(c.Now.Config.Exclude) > 0 {
		excludeKey = c.inConfig(c.Now.Config.Exclude[0].Span)
	}
	return slices.Concat(
		c.blame(nil, ofRules, excludeKey),
		c.ofOverrideOrder(entries),
		c.blame(out.byExclude, ofExcludes, excludeKey),
		c.blame(out.byBundles, ofBundles, c.inConfig(c.Now.Config.BundlesSpan)),
		c.ofApprovers(),
	)
}

func stopsChecking(root string) string { return "stops checking " + lint.Quote(root) }

func (c *Change) inConfig(span source.Span) lint.Place {
	place := lint.AtSpan(config.FileName, "", span)
	place.Gone = !c.Now.Files.Is(config.FileName, source.File)
	return place
}

// coversBundle returns the test for the files of the old bundle that a loosening names, if it names one.
func (c *Change) coversBundle(what string) func(path string) bool {
	return func(path string) bool {
		root, inBundle := c.Old.RootOf(path)
		return inBundle && (what == stopsChecking(root) || what == config.FewerRules(root))
	}
}

// lowering needs approval if it lowers an error of a Wisk bundle, even if there is none to hide yet.
func (c *Change) lowering(loosening lint.Loosening, entry config.Loosening) lint.Loosening {
	rules := entry.FromError.Where(appliesToBundles)
	mayCover := func(root string) bool { return entry.Pattern == "" || config.MayCover(entry.Pattern, root) }
	if len(rules) == 0 || !slices.ContainsFunc(c.wiskRootsOfBothSides(), mayCover) {
		return loosening
	}
	covers := config.Matcher(entry.Pattern)
	return needingApproval(loosening, c.wouldHide(func(f settle.Finding) bool {
		return slices.Contains(rules, f.Rule) && (entry.Pattern == "" || covers(f.Path))
	}))
}

func (c *Change) wiskRootsOfBothSides() []string {
	roots := slices.Clone(c.WiskRoots)
	for _, change := range c.Bundles {
		if change.Before.Wisk && change.After.Root != change.Before.Root {
			roots = append(roots, change.After.Root)
		}
	}
	return roots
}

// ofOverrideOrder finds an error rule that is lowered for some record, though no single entry says so: by the order of
// the overrides, say, or by a "!" pattern.
func (c *Change) ofOverrideOrder(entries []config.Loosening) []lint.Loosening {
	was, now := c.Old.Config, c.Now.Config
	if len(was.Overrides) == 0 && len(now.Overrides) == 0 {
		return nil
	}
	isExplained := func(rule *lint.Rule, path string) bool {
		return slices.ContainsFunc(entries, func(entry config.Loosening) bool {
			if !slices.Contains(entry.FromError, rule) {
				return false
			}
			return entry.Pattern == "" || config.Matcher(entry.Pattern)(path)
		})
	}
	isTried := map[[2]string]bool{}
	for r := range c.wiskRecords {
		overrides := [2]string{was.Applying(r.Path), now.Applying(r.Path)}
		if isTried[overrides] {
			continue
		}
		isTried[overrides] = true
		for _, rule := range c.Rules.Where(appliesToBundles) {
			isLowered := was.Severity(rule, r.Path) == lint.Error && now.Severity(rule, r.Path) < lint.Error
			if !isLowered || isExplained(rule, r.Path) {
				continue
			}
			what := "lowers " + rule.ID + " for " + lint.Quote(r.Path) + " through its overrides"
			hidden := c.wouldHide(func(f settle.Finding) bool { return now.Severity(f.Rule, f.Path) < lint.Error })
			loosening := lint.Loosening{Place: c.inConfig(source.Span{}), What: what}
			return []lint.Loosening{needingApproval(loosening, hidden)}
		}
	}
	return nil
}

func (c *Change) ofApprovers() []lint.Loosening {
	logins := func(settings *config.Config) []string {
		var logins []string
		for _, login := range settings.Approvers {
			logins = append(logins, strings.ToLower(login))
		}
		return slices.Compact(slices.Sorted(slices.Values(logins)))
	}
	if len(c.WiskRoots) == 0 || slices.Equal(logins(c.Old.Config), logins(c.Now.Config)) {
		return nil
	}
	describe := func(settings *config.Config) string {
		if len(settings.Approvers) == 0 {
			return "any user but the author"
		}
		return lint.Shorten(lint.List(settings.Approvers))
	}
	return []lint.Loosening{{
		Place:    c.inConfig(c.Now.Config.ApproversSpan),
		What:     "sets the approvers to " + describe(c.Now.Config),
		Effect:   ", in place of " + describe(c.Old.Config),
		Approval: lint.NeedsApproval,
	}}
}

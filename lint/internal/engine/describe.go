package engine

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/review"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
)

// describe returns all of an outcome but its findings: what was checked, and what the settings hid.
func (c *check) describe(s *sides, found *analysis, settled settle.Settled) *Outcome {
	outcome := &Outcome{}
	if !c.IsLast {
		outcome.Memory = Memory{sides: s.all(), analyses: found.bundles}
	}
	outcome.IsChange = c.Sides.IsChange() && !c.All
	outcome.Bundles, outcome.Files = c.count(s, found)
	if len(outcome.Bundles) == 0 && outcome.Files == 0 {
		outcome.Notices = append(outcome.Notices, "found no bundle and no skill, so there is nothing to check")
	}
	if !c.Sides.IsStored && c.Sides.IsChange() && c.Sides.Published.MetFiltered() {
		notice := "git stores some files through a filter, so they were not compared with their earlier versions"
		outcome.Notices = append(outcome.Notices, notice)
	}

	// Whether an untouched bundle is loaded depends on the cache and the formats, and the result must not.
	anyUntouched := slices.ContainsFunc(s.now.Roots, func(root string) bool { return s.reach.Untouched[root] })
	isCounted := func(path string, rule *lint.Rule) bool {
		if c.All {
			return true
		}
		if root, inBundle := s.now.RootOf(path); inBundle {
			return !s.reach.Untouched[root]
		}
		// A finding in a declaration or in the config may come from any bundle.
		return !anyUntouched || rule.OnBundle == nil && rule.OnWisk == nil && rule.OnSettings == nil
	}
	isLeftOut := func(f settle.Finding) bool { return !isCounted(f.Path, f.Rule) || !c.isRequested(f, s.now) }
	outcome.commented = slices.DeleteFunc(slices.Clone(settled.Commented), isLeftOut)
	outcome.accepted = slices.DeleteFunc(slices.Clone(settled.Accepted), isLeftOut)
	outcome.Suppressed = len(outcome.commented) + len(outcome.accepted)
	for _, entry := range settled.Unneeded {
		if isCounted(entry.Path, c.Rules.Find(entry.Rule)) && c.Scope.Covers(entry.Path) {
			outcome.Unneeded = append(outcome.Unneeded, entry)
		}
	}
	if len(outcome.Unneeded) > 0 {
		unneeded := lint.Count(len(outcome.Unneeded), "finding")
		notice := "no longer needed: " + unneeded + " in " + baseline.FileName + "; run `wisk-lint baseline --prune`"
		outcome.Notices = append(outcome.Notices, notice)
	}
	if c.WantReview && len(s.old) > 0 {
		outcome.Review = review.Of(s.old[0].changes, c.Scope.Covers)
	}
	return outcome
}

// count returns the bundles, and the number of files in the scope that were checked, in or outside them.
func (c *check) count(s *sides, found *analysis) (bundles []lint.CheckedBundle, files int) {
	outside := map[string]bool{}
	for _, path := range found.checked {
		outside[path] = c.Scope.Covers(path)
	}
	for _, listing := range listingsOf(s) {
		checked := lint.CheckedBundle{Root: listing.plan.Context.Root, IsWisk: listing.plan.Context.Wisk}
		for path := range listing.paths {
			if c.Scope.Covers(path) {
				checked.Files++
			}
			if len(outside) > 0 {
				delete(outside, path)
			}
		}
		bundles = append(bundles, checked)
		files += checked.Files
	}
	for _, isCovered := range outside {
		if isCovered {
			files++
		}
	}
	slices.SortFunc(bundles, func(a, b lint.CheckedBundle) int { return strings.Compare(a.Root, b.Root) })
	return bundles, files
}

// listing is the documents of one bundle, loaded or not.
type listing struct {
	plan  *load.Plan
	paths func(yield func(string) bool)
}

func listingsOf(s *sides) []listing {
	var listings []listing
	for _, b := range s.now.Bundles {
		listings = append(listings, listing{b.Plan, func(yield func(string) bool) {
			for _, r := range b.Records {
				if !yield(r.Path) {
					return
				}
			}
		}})
	}
	for _, plan := range s.reach.Unaffected {
		listings = append(listings, listing{plan, func(yield func(string) bool) {
			for _, file := range plan.Documents() {
				if !yield(file.Path) {
					return
				}
			}
		}})
	}
	return listings
}

// isRequested reports whether a finding is in the scope. Those about the settings and the declarations always are,
// and so is a looser gate that needs approval.
func (c *check) isRequested(f settle.Finding, now *load.Side) bool {
	if f.Rule.OnGate != nil && f.NeedsApproval() {
		return true
	}
	// A change to history is also found by where the record was, and by the run that it is shown with.
	isCovered := func(path string) bool { return path != "" && c.Scope.Covers(path) }
	if f.Transition != nil && (isCovered(f.Transition.OldPath) || isCovered(f.Topic.Path)) {
		return true
	}
	if c.Scope.Covers(f.Path) || load.IsSettings(f.Path) {
		return true
	}
	_, inBundle := now.RootOf(f.Path)
	isDeclaration := !inBundle || strings.HasSuffix(f.Path, ".schema.sql")
	return isDeclaration && f.Rule.OnBundle != nil
}

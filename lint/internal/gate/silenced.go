package gate

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/internal/baseline"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
)

// Silenced is what the new side's comments and baseline hide, beside what the old side had.
type Silenced struct {
	// Commented and Accepted are the errors about Wisk bundles that the old side does not have, shown or not.
	Commented, Accepted []settle.Finding
	// Unneeded are the entries of the new baseline that accept nothing.
	Unneeded []baseline.Entry
	// Before is the old side's findings, at least of the rules of all these.
	Before settle.Settled
}

func (c *Change) ofBaseline() []lint.Loosening {
	added := c.Now.Baseline.EntriesBeyond(c.Old.Baseline)
	isAdded := map[string]bool{}
	for _, entry := range added {
		isAdded[entry.Finding] = true
	}
	// An entry that the old side has is trusted, since it needed approval to get there.
	hidden := slices.DeleteFunc(slices.Clone(c.Silenced.Accepted), func(f settle.Finding) bool {
		return !isAdded[f.Identity()] && !isAdded[f.FormerIdentity()]
	})

	var loosenings []lint.Loosening
	if len(added) > 0 {
		loosening := lint.Loosening{
			Place: lint.AtSpan(baseline.FileName, "findings", added[0].Span),
			What:  "adds " + lint.Count(len(added), "finding") + " to the baseline",
		}
		if len(hidden) > 0 {
			loosening = needingApproval(loosening, hidden)
		} else if planted := c.planted(isAdded); planted > 0 {
			loosening.Approval = lint.NeedsApproval
			loosening.Effect = ", with " + lint.Count(planted, "error") +
				" that neither side has, which a later change could bring"
		}
		loosenings = append(loosenings, loosening)
	}
	unused := c.Now.Baseline.UnusedAllowancesBeyond(c.Old.Baseline, c.History)
	// Without the default branch, History lacks what earlier commits did. The check of the pull request decides.
	if len(unused) > 0 && !c.Sides.IsPublishedAGuess {
		loosening := lint.Loosening{
			Place:  lint.AtSpan(baseline.FileName, "allowed", unused[0].Span),
			What:   "adds " + lint.Count(len(unused), "allowance") + " for which it has no use",
			Reason: unused[0].Reason,
		}
		if len(c.WiskRoots) > 0 {
			loosening.Approval = lint.NeedsApproval
		}
		loosenings = append(loosenings, loosening)
	}
	return loosenings
}

// planted counts the added entries for errors that could be in a Wisk bundle, and are on neither side.
func (c *Change) planted(isAdded map[string]bool) int {
	if len(c.WiskRoots) == 0 || len(c.Silenced.Unneeded) == 0 {
		return 0
	}
	wasFound := map[string]bool{}
	for _, f := range c.Silenced.Before.All() {
		wasFound[f.Identity()] = true
		wasFound[f.FormerIdentity()] = true
	}
	count := 0
	for _, entry := range c.Silenced.Unneeded {
		rule := c.Rules.Find(entry.Rule)
		isError := max(rule.Severity, c.Old.Config.Severity(rule, entry.Path)) == lint.Error
		if isError && appliesToBundles(rule) && isAdded[entry.Finding] && !wasFound[entry.Finding] {
			count++
		}
	}
	return count
}

// ofComments finds the comments that a change adds, and those that hid nothing until it brought them an error.
func (c *Change) ofComments() []lint.Loosening {
	hidden := c.newlyCommented()
	var loosenings []lint.Loosening
	for _, change := range c.Bundles {
		for _, pair := range change.Pairs {
			for _, comment := range c.addedComments(pair) {
				loosenings = append(loosenings, c.ofComment(comment, "suppresses ", hidden))
			}
		}
	}
	for _, f := range c.Silenced.Commented {
		if hidden[f.Path] == nil {
			continue
		}
		for _, comment := range c.Now.CommentsOf(f.Path).List() {
			loosening := c.ofComment(comment, "makes use of a comment that suppresses ", hidden)
			if loosening.Related != nil {
				loosenings = append(loosenings, loosening)
			}
		}
		delete(hidden, f.Path)
	}
	return loosenings
}

// newlyCommented returns, by path, the new errors that a comment hides, unless it hid some of that rule before.
func (c *Change) newlyCommented() map[string][]settle.Finding {
	type use struct {
		rule *lint.Rule
		home string
	}
	wasUsed := map[use]bool{}
	for _, f := range c.Silenced.Before.Commented {
		if f.IsCommentedByLine {
			continue // that comment was accepted for one finding
		}
		wasUsed[use{f.Rule, f.Path}] = true
		wasUsed[use{f.Rule, f.Subject}] = f.Subject != ""
	}
	hidden := map[string][]settle.Finding{}
	for _, f := range c.Silenced.Commented {
		if f.IsCommentedByLine || !wasUsed[use{f.Rule, f.Path}] && !wasUsed[use{f.Rule, f.Subject}] {
			hidden[f.Path] = append(hidden[f.Path], f)
		}
	}
	return hidden
}

// ofComment takes the errors that a comment hides out of hidden, so that they are blamed on one comment only.
func (c *Change) ofComment(comment lint.Comment, verb string, hidden map[string][]settle.Finding) lint.Loosening {
	place := comment.Place
	place.Subject, place.Key = "", ""
	loosening := lint.Loosening{Place: place, What: verb + lint.Shorten(comment.Pattern) + " in this file"}
	var own, others []settle.Finding
	for _, f := range hidden[place.Path] {
		if f.Rule.Matches(comment.Pattern) {
			own = append(own, f)
		} else {
			others = append(others, f)
		}
	}
	if own == nil {
		return loosening
	}
	hidden[place.Path] = others
	loosening.Reason = c.reasonAfter(place)
	return needingApproval(loosening, own)
}

// reasonAfter returns what follows the " -- " of the comment at a place.
func (c *Change) reasonAfter(place lint.Place) string {
	text, _ := c.Now.Files.ReadPath(place.Path) // it was read for its comment
	if place.Span == nil || place.Span.End > len(text) {
		return ""
	}
	line, _, _ := strings.Cut(text[place.Span.End:], "\n")
	line, _, _ = strings.Cut(line, "-->")
	_, reason, _ := strings.Cut(line, "--")
	return strings.TrimSpace(reason)
}

// addedComments returns the comments of a record beyond those that it had. Where their lines have moved does not count.
func (c *Change) addedComments(pair bundle.Pair) []lint.Comment {
	if pair.New == nil || !pair.New.HasBodyFacts || !pair.New.Has(bundle.FactIgnore) {
		return nil
	}
	// The counts are by pattern.
	forFile, forLine := map[string]int{"": 1}, map[string]int{}
	if pair.Old != nil {
		for _, comment := range c.Old.CommentsOf(pair.Old.Path).List() {
			if comment.Line == 0 {
				forFile[comment.Pattern]++
			} else {
				forLine[comment.Pattern]++
			}
		}
	}
	var added []lint.Comment
	for _, comment := range c.Now.CommentsOf(pair.New.Path).List() {
		switch {
		case forFile[comment.Pattern] > 0:
		case comment.Line > 0 && forLine[comment.Pattern] > 0:
			forLine[comment.Pattern]--
		default:
			added = append(added, comment)
		}
	}
	return added
}

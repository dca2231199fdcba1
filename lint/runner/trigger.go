package runner

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// triggered returns the checks of a workflow's jobs, once for each event that starts it.
func triggered(file config, checks []check) []check {
	var all []check
	add := func(occasion occasion, event string, limits ...limit) {
		trigger := workflow.Trigger(file.root, event)
		if trigger == nil {
			return
		}
		for _, c := range limitedBy(on(occasion, checks), limits...) {
			c.trigger = trigger
			all = append(all, c)
		}
	}
	var reruns []limit
	if push := workflow.Trigger(file.root, "push"); workflow.TakesAnyBranch(push) {
		what := "runs the check on a push to any branch, which can replace a pull request's failed check"
		reruns = append(reruns, limit{what: what, place: file.at(push)})
	}
	add(onPullRequests, "pull_request", reruns...)
	blocked := limit{what: "moves the check to pull_request_target, which GitHub may block"}
	add(onPullRequests, "pull_request_target", blocked)
	add(onMergeQueue, "merge_group")
	add(onPushes, "push")
	// A reusable workflow runs only where it is used.
	if all == nil && !file.root.Get("on").Unset() && workflow.Trigger(file.root, "workflow_call") == nil {
		return on(onOtherEvents, checks)
	}
	return all
}

// narrowerTrigger returns the ways in which a check of this side starts less often than an old one.
func (s *side) narrowerTrigger(c, old check) []limit {
	if old.trigger == nil {
		return nil
	}
	var found []limit
	add := func(what string) { found = append(found, limit{what: what}) }
	for _, activity := range workflow.Types(old.trigger) {
		matters := slices.Contains([]string{"opened", "synchronize", "reopened", "labeled", "edited"}, activity)
		if matters && c.occasion == onPullRequests && !s.checksActivity(c, activity) {
			add("stops wisk-lint from running on the pull request event " + lint.Quote(activity))
		}
	}
	if isNarrowed(old.trigger, c.trigger, "paths") {
		add("narrows the paths for which wisk-lint checks " + string(c.occasion))
	}
	losesBranches := isNarrowed(old.trigger, c.trigger, "branches")
	if c.occasion == onPushes && workflow.TakesAnyBranch(old.trigger) {
		// Other branches than the default one are checked in their pull requests.
		checksPullRequests := slices.ContainsFunc(s.checks, func(c check) bool { return c.occasion == onPullRequests })
		isLeftToPullRequests := checksPullRequests && !c.trigger.Get("branches").Unset()
		losesBranches = (losesBranches || !workflow.TakesAnyBranch(c.trigger)) && !isLeftToPullRequests
	} else if c.occasion == onPushes && c.trigger.Get("branches").Unset() && !workflow.TakesAnyBranch(c.trigger) {
		losesBranches = !old.trigger.Get("branches").Unset() // only tags are left
	}
	if losesBranches {
		add("narrows the branches for which wisk-lint checks " + string(c.occasion))
	}
	return found
}

// checksActivity reports whether a check runs on an activity. Any check will do for a label, which changes no file.
func (s *side) checksActivity(c check, activity string) bool {
	listens := func(c check) bool {
		return c.occasion == onPullRequests && slices.Contains(workflow.Types(c.trigger), activity)
	}
	return listens(c) || activity == "labeled" && slices.ContainsFunc(s.checks, listens)
}

// isNarrowed reports whether a filter, or its "-ignore" twin, may leave out what the old trigger took.
func isNarrowed(old, now *document.Value, key string) bool {
	selected, ignored := now.Get(key), now.Get(key+"-ignore")
	selectsAll := selected.Unset() || slices.Equal(workflow.Texts(selected), []string{"**"})
	if !selectsAll && (old.Get(key).Unset() || !includes(selected, old.Get(key))) {
		return true
	}
	return !ignored.Unset() && !includes(old.Get(key+"-ignore"), ignored)
}

// includes reports whether one list of patterns is sure to match all that another does.
func includes(wide, narrow *document.Value) bool {
	if wide.Canonical() == narrow.Canonical() {
		return true
	}
	narrowPatterns := workflow.Texts(narrow)
	for _, pattern := range workflow.Texts(wide) {
		if strings.HasPrefix(pattern, "!") && !slices.Contains(narrowPatterns, pattern) {
			return false
		}
	}
	filter := workflow.ParseFilter(wide)
	for _, pattern := range narrowPatterns {
		if strings.HasPrefix(pattern, "!") {
			continue
		}
		// No pattern names a NUL, so only a wildcard can match it.
		for _, folders := range []string{"\x00", "\x00/\x00/\x00/\x00/\x00/\x00/\x00/\x00"} {
			example := strings.NewReplacer("**", folders, "*", "\x00").Replace(pattern)
			selected, named := filter.Match(example)
			if !selected && (named || !slices.Contains(workflow.Texts(wide), pattern)) {
				return false
			}
		}
	}
	return true
}

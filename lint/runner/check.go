package runner

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/source"
	"github.com/wisk-lint/wisk-lint/lint/workflow"
)

// occasion is what a check runs for, as a message names it.
type occasion string

const (
	onPullRequests occasion = "pull requests"
	onMergeQueue   occasion = "the merge queue"
	onPushes       occasion = "pushes to GitHub"
	// onOtherEvents is for a workflow that has none of the above. Any check can take its place.
	onOtherEvents occasion = "on this workflow's events"
	onPipelines   occasion = "GitLab pipelines"
	onCommitHook  occasion = "commits"
	onMergeHook   occasion = "merge commits"
	onPushHook    occasion = "pushes"
)

// check is one run of wisk-lint on one occasion.
type check struct {
	place    lint.Place
	occasion occasion
	// trigger holds the filters of a workflow's event.
	trigger *document.Value
	// origin is the repository that wisk-lint is taken from, if that is known.
	origin string
	// mode is the subcommand, and the arguments that say what is compared or that are not understood.
	mode  string
	paths []string
	// failOn is the lowest severity that fails.
	failOn      lint.Severity
	maxWarnings int
	reportsOld  bool
	limits      []limit
}

// The failOn and the maxWarnings by which nothing fails.
const (
	never     = lint.Error + 1
	unlimited = math.MaxInt
)

// limit is something that can keep a check from running or from failing. To add or to change one is to weaken it.
type limit struct {
	// what follows "this change" in a message. Two limits are the same if what and detail are.
	what, detail string
	place        lint.Place
	// isTotal is true if the check can never fail.
	isTotal bool
}

// newCheck reads the arguments of a command.
func newCheck(place lint.Place, arguments []string) check {
	command := &workflow.Command{Arguments: arguments}
	c := check{place: place, failOn: lint.Error, maxWarnings: unlimited}
	var mode []string
	for i, operand := range command.Operands() {
		if i == 0 && (operand == "ci" || operand == "hook") || workflow.IsComputed(operand) {
			mode = append(mode, operand)
		} else {
			c.paths = append(c.paths, source.Join(operand))
		}
	}
	for _, flag := range []string{"--base", "--head", "--commit", "--pre-push"} {
		for _, value := range command.Flag(flag) {
			mode = append(mode, flag, value)
		}
	}
	for _, argument := range arguments {
		switch name, value, _ := strings.Cut(argument, "="); name {
		case "--all":
			c.reportsOld = value == "" || strings.EqualFold(value, "true")
		case "--", "--format", "--show-suppressed":
			// These change no verdict.
		case "--approved", "--fail-on", "--max-warnings", "--base", "--head", "--commit", "--pre-push":
			// These are read elsewhere.
		default:
			if strings.HasPrefix(name, "-") && name != "-1" {
				mode = append(mode, argument)
			}
		}
	}
	c.mode = strings.Join(mode, " ")
	c.readThresholds(command)
	return c
}

// readThresholds takes the last of each flag, as the program does.
func (c *check) readThresholds(command *workflow.Command) {
	for _, value := range command.Flag("--fail-on") {
		severity, isKnown := lint.ParseSeverity(value)
		switch {
		case value == "never":
			c.failOn = never
		case isKnown && severity != lint.Off:
			c.failOn = severity
		default:
			c.failOn = lint.Error
			c.limits = append(c.limits, limit{what: "sets fail-on to " + lint.Quote(value), detail: value})
		}
	}
	for _, value := range command.Flag("--max-warnings") {
		count, err := strconv.Atoi(value)
		if err != nil || count < 0 {
			count = unlimited
		}
		c.maxWarnings = count
	}
}

// limitedBy adds limits to each of some checks.
func limitedBy(checks []check, limits ...limit) []check {
	for i := range checks {
		checks[i].limits = slices.Concat(checks[i].limits, limits)
	}
	return checks
}

// on returns copies of some checks for an occasion.
func on(occasion occasion, checks []check) []check {
	checks = slices.Clone(checks)
	for i := range checks {
		checks[i].occasion = occasion
	}
	return checks
}

// targets returns the Wisk bundles, or the parts of them, on which the check can fail.
func (c *check) targets(wiskRoots []string) []string {
	isTotal := func(l limit) bool { return l.isTotal }
	if c.failOn == never && c.maxWarnings == unlimited || slices.ContainsFunc(c.limits, isTotal) {
		return nil
	}
	var targets []string
	for _, root := range wiskRoots {
		if c.covers(root) {
			targets = append(targets, root)
			continue
		}
		for _, path := range c.paths {
			if source.Within(path, root) {
				targets = append(targets, path)
			}
		}
	}
	return targets
}

func (c *check) covers(target string) bool {
	holdsTarget := func(path string) bool { return source.Within(target, path) }
	return len(c.paths) == 0 || slices.ContainsFunc(c.paths, holdsTarget)
}

// weakerThan returns the ways in which the check asks less of a target than an old one did.
func (c *check) weakerThan(old check, target string) []limit {
	var found []limit
	add := func(what string) { found = append(found, limit{what: what}) }
	for _, l := range c.limits {
		if !slices.ContainsFunc(old.limits, func(o limit) bool { return o.what == l.what && o.detail == l.detail }) {
			found = append(found, l)
		}
	}
	if c.origin != "" && old.origin != "" && c.origin != old.origin {
		add("takes wisk-lint from " + lint.Quote(c.origin) + " in place of " + lint.Quote(old.origin))
	}
	if !c.covers(target) {
		add("gives wisk-lint paths that leave out " + lint.Quote(target))
	}
	if c.mode != old.mode && !c.seesWholeChange(old) {
		add("runs " + c.commandLine() + " in place of " + old.commandLine())
	}
	if c.failOn > old.failOn {
		add("raises fail-on, so that " + old.failOn.String() + "s no longer fail")
	}
	if c.maxWarnings > old.maxWarnings && c.failOn > lint.Warning {
		add("raises or removes max-warnings")
	}
	if old.reportsOld && !c.reportsOld && c.mode != "" {
		add("stops wisk-lint from reporting old findings")
	}
	return found
}

func (c *check) commandLine() string {
	return lint.Quote(strings.TrimSpace(workflow.Program + " " + c.mode))
}

// seesWholeChange reports whether the mode is known to compare all that its occasion is about.
func (c *check) seesWholeChange(old check) bool {
	switch c.occasion {
	case onCommitHook, onMergeHook:
		return slices.Contains([]string{"hook", "hook --staged", "--staged"}, c.mode)
	case onPushHook:
		return c.mode == "hook --pre-push $1"
	}
	if c.mode == "ci" {
		return true
	}
	base, isBranchMode := strings.CutPrefix(c.mode, "--base ")
	// On a push, the base branch is the pushed commit itself.
	if !isBranchMode || c.occasion == onPushes || old.mode == "ci" && c.occasion != onPullRequests {
		return false
	}
	return slices.Contains(baseBranches, base)
}

// baseBranches are the usual names for what a change is to be merged into, as workflow.Words spells them.
var baseBranches = []string{
	"origin/main", "origin/master",
	"origin/${_github_base_ref}", "origin/$GITHUB_BASE_REF", "origin/${GITHUB_BASE_REF}",
	"${_github_event_pull_request_base_sha}", "$CI_MERGE_REQUEST_DIFF_BASE_SHA",
}

// settings returns a limit for each of some keys that a mapping has. owner names the mapping in a message.
func (c config) settings(mapping *document.Value, owner string, keys ...string) []limit {
	var limits []limit
	for _, key := range keys {
		value := mapping.Get(key)
		if !value.Unset() && !workflow.Is(value, "false") {
			limits = append(limits, c.setting(value, key, owner))
		}
	}
	return limits
}

func (c config) setting(value *document.Value, key, owner string) limit {
	return limit{what: "sets or changes `" + key + "` of " + owner, detail: value.Canonical(), place: c.at(value)}
}

// variables returns a limit for each variable of a mapping that steers wisk-lint.
func (c config) variables(mapping *document.Value) []limit {
	var limits []limit
	for _, variable := range workflow.Fields(mapping) {
		if steersCheck(variable.Key) {
			what := "sets the variable " + lint.Quote(variable.Key) + " for wisk-lint"
			limits = append(limits, limit{what: what, detail: variable.Canonical(), place: c.at(&variable)})
		}
	}
	return limits
}

// steersCheck reports whether a variable decides what is compared, or which program runs.
func steersCheck(name string) bool {
	names := []string{
		"GITHUB_SHA", "GITHUB_REF", "GITHUB_BASE_REF", "GITHUB_ACTIONS", "GITLAB_CI", "GIT_DIR", "GIT_WORK_TREE",
		"GIT_INDEX_FILE", "BASH_ENV", "SHELLOPTS",
	}
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
	prefixes := []string{"GITHUB_EVENT_", "CI_MERGE_REQUEST_", "CI_COMMIT_", "CI_DEFAULT_", "PRE_COMMIT_"}
	return slices.Contains(names, name) || slices.ContainsFunc(prefixes, hasPrefix)
}

// originOf returns one spelling for the addresses of a repository.
func originOf(address string) string {
	address = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(address), "/"), ".git")
	for _, prefix := range []string{"https://github.com/", "ssh://git@github.com/", "git@github.com:"} {
		address = strings.TrimPrefix(address, prefix)
	}
	return address
}

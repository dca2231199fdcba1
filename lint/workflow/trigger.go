package workflow

import (
	"cmp"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// Trigger returns what a workflow says of an event under `on`; nil if the event does not start it.
func Trigger(root *document.Value, event string) *document.Value {
	on := root.Get("on")
	if on.Is(document.Map) {
		return on.Get(event)
	}
	for _, name := range on.Each() {
		if name.Text == event {
			return &name
		}
	}
	return nil
}

// PullRequestTrigger is Trigger for either event of a pull request.
func PullRequestTrigger(root *document.Value) *document.Value {
	return cmp.Or(Trigger(root, "pull_request"), Trigger(root, "pull_request_target"))
}

// Types returns the activities on a pull request that a trigger listens to.
func Types(trigger *document.Value) []string {
	if trigger.Get("types").Unset() {
		return []string{"opened", "synchronize", "reopened"}
	}
	return Texts(trigger.Get("types"))
}

// Texts returns the texts of a list, or of a single value.
func Texts(list *document.Value) []string {
	var texts []string
	for _, item := range list.Each() {
		texts = append(texts, item.Text)
	}
	return texts
}

// TakesAnyBranch reports whether a push trigger starts for a branch that it does not name.
func TakesAnyBranch(push *document.Value) bool {
	if push == nil {
		return false
	}
	if branches := Texts(push.Get("branches")); branches != nil {
		return slices.Contains(branches, "**") || slices.Contains(branches, "*")
	}
	isOnlyForTags := cmp.Or(push.Get("tags"), push.Get("tags-ignore")) != nil && push.Get("branches-ignore") == nil
	return !isOnlyForTags
}

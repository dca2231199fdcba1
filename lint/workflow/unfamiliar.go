package workflow

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rhysd/actionlint"

	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/suggest"
)

// GitHub adds keys, events, permissions and properties faster than actionlint learns them. This file tells a name
// that may be such an addition from a mistake: a near miss of a known name, or a known key in the wrong place.

var (
	stepKeys  = strings.Fields("id if name uses run with env shell working-directory continue-on-error timeout-minutes")
	knownKeys = append(strings.Fields(`on jobs steps runs-on needs permissions strategy matrix concurrency defaults
		container services outputs secrets environment branches branches-ignore tags tags-ignore paths paths-ignore
		types inputs cron group cancel-in-progress fail-fast max-parallel run-name`), stepKeys...)

	// unknownName matches the messages about a name that is not in one of actionlint's lists.
	unknownName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:unexpected key|expected "[\w-]+" key for .* but got|unknown permission scope|` +
			`unknown Webhook event|invalid activity type|undefined variable|undefined function|` +
			`shell name|input|property|) ?` +
			`"([A-Za-z][\w-]*)"(.*)`)
	})
	listedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([\w-]+)"|([\w-]+):`) })
	// ownedByGitHub matches an expression that starts with something whose properties the workflow does not define.
	ownedByGitHub = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i)(github|job|runner|strategy)\.(event\.inputs)?|^steps\.([\w-]+)`)
	})
)

// novelties finds the faults of one workflow that may only be newer than actionlint.
type novelties struct {
	text string
	// newSteps holds where the steps start that have neither `run` nor `uses`, and a key that may be new.
	newSteps map[int]bool
}

func findNovelties(text string, root *document.Value) novelties {
	n := novelties{text: text, newSteps: map[int]bool{}}
	mayBeNew := func(field document.Value) bool { return isNewKey(field.Key, stepKeys) }
	for _, job := range Fields(root.Get("jobs")) {
		for _, step := range job.Get("steps").Each() {
			fields := Fields(&step)
			if step.Get("run") == nil && step.Get("uses") == nil && slices.ContainsFunc(fields, mayBeNew) {
				n.newSteps[step.Span.Start], n.newSteps[fields[0].KeySpan.Start] = true, true
			}
		}
	}
	return n
}

// covers reports whether GitHub may well accept what a fault, at some offset, is about.
func (n novelties) covers(message string, at int) bool {
	if strings.HasPrefix(message, "step must run script") {
		return n.newSteps[at]
	}
	if strings.HasPrefix(message, `specifying action "$/`) || strings.HasPrefix(message, `reusable workflow call "$/`) {
		return true
	}
	parts := unknownName().FindStringSubmatch(message)
	if parts == nil {
		return false
	}
	name, rest := parts[1], parts[2]
	listed := listedNames(rest)
	switch kind, _, _ := strings.Cut(message, `"`); kind {
	case "unexpected key ", "expected ":
		return isNewKey(name, append(listed, knownKeys...))
	case "unknown Webhook event ":
		listed = slices.Collect(maps.Keys(actionlint.AllWebhookTypes))
		return isNewKey(name, append(listed, "schedule", "workflow_call", "workflow_dispatch"))
	case "property ":
		return n.mayHaveNewProperty(name, at) && !isNearMiss(name, listed)
	case "input ":
		return strings.HasPrefix(rest, " is not defined in action") && !isNearMiss(name, listed)
	case "":
		// Of the values of permissions, only a known one can be new to a scope.
		return strings.HasPrefix(rest, " is invalid as permission of scope") && (name == "read" || name == "write")
	default:
		return !isNearMiss(name, listed)
	}
}

func (n novelties) mayHaveNewProperty(name string, at int) bool {
	parts := ownedByGitHub().FindStringSubmatch(n.text[at:])
	switch {
	case parts == nil || parts[2] != "":
		return false
	case strings.EqualFold(parts[3], name):
		return len(n.newSteps) > 0 // actionlint has not seen the ids inside those
	default:
		return true
	}
}

func listedNames(text string) []string {
	var names []string
	for _, parts := range listedName().FindAllStringSubmatch(text, -1) {
		names = append(names, parts[1]+parts[2])
	}
	return names
}

func isNewKey(key string, expected []string) bool {
	isWord := key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
	return isWord && !slices.Contains(knownKeys, key) && !isNearMiss(key, expected)
}

func isNearMiss(name string, known []string) bool {
	const mostSlips, lettersPerSlip = 2, 3
	_, isSlip := suggest.NearMiss(name, known)
	_, isNear := suggest.Nearest(name, known, min(mostSlips, len(name)/lettersPerSlip))
	letters := slices.Sorted(slices.Values([]byte(name)))
	isGarbled := func(other string) bool {
		return other == name+"ed" || slices.Equal(letters, slices.Sorted(slices.Values([]byte(other))))
	}
	return isSlip || isNear || slices.ContainsFunc(known, isGarbled)
}

package runner

import (
	"slices"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/host"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func isHostSettings(path string) bool {
	return slices.ContainsFunc(host.All, func(h host.Host) bool { return h.Settings == path })
}

// lostAgentHooks finds the hooks of an agent's host that no longer run wisk-lint, or do so for fewer tools.
func lostAgentHooks(old, now *side) []lint.Loosening {
	var loosenings []lint.Loosening
	for _, h := range host.All {
		kept := slices.DeleteFunc(h.Entries(now.text(h.Settings)), isMuted)
		var lost []string
		for _, was := range slices.DeleteFunc(h.Entries(old.text(h.Settings)), isMuted) {
			if !slices.ContainsFunc(kept, func(entry host.Entry) bool { return coversTools(entry, was) }) {
				lost = append(lost, was.Event)
			}
		}
		if lost == nil {
			continue
		}
		place := lint.AtSpan(h.Settings, "", source.Span{})
		place.Gone = !now.files.Is(h.Settings, source.File)
		hooks := lint.List(slices.Compact(lost))
		what := "removes or narrows the hooks by which " + h.Name + " runs wisk-lint: " + hooks
		loosenings = append(loosenings, needingApproval(place, what))
	}
	return loosenings
}

// isMuted reports whether a hook only mentions wisk-lint, or keeps its answer from the host.
func isMuted(entry host.Entry) bool {
	before, after, _ := strings.Cut(entry.Command.String(), "wisk-lint agent")
	arguments, _, _ := strings.Cut(strings.ReplaceAll(after, "2>", ""), "||")
	isSkipped := func(word string) bool {
		return slices.Contains([]string{"echo", "true", ":", "exit", "false"}, word) || strings.HasPrefix(word, "#")
	}
	return slices.ContainsFunc(strings.Fields(before), isSkipped) || strings.ContainsAny(arguments, "<>|")
}

// coversTools reports whether a hook runs whenever an old one did.
func coversTools(now, was host.Entry) bool {
	if now.Event != was.Event {
		return false
	}
	isLeftOut := func(tool string) bool { return !slices.Contains(strings.Split(now.Matcher, "|"), tool) }
	return now.Matcher == "" || !slices.ContainsFunc(strings.Split(was.Matcher, "|"), isLeftOut)
}

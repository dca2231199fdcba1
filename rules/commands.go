package rules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
)

// An agent runs the commands in a finding's help as they are printed. Words in capitals are for it to fill in.

// wiskCommand returns a command for a bundle, in backticks, to be run at the top of the repository.
func wiskCommand(b *bundle.Bundle, words ...string) string {
	const foundByWisk = ".wisk/knowledge"
	if b.Root != foundByWisk {
		words = append(words, "--path", shellWord("./"+b.Root))
	}
	return "`wisk " + strings.Join(words, " ") + "`"
}

var plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./-]+$`) })

// shellWord keeps text from the repository one word, in which a shell runs nothing.
func shellWord(text string) string {
	if plainWord().MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(lint.Shorten(text), "'", `'\''`) + "'"
}

func startCommand(b *bundle.Bundle) string { return wiskCommand(b, "start", `"TASK"`) }

// handoffCommand creates a Handoff for some goals of a run. Wisk takes that for a closed run too.
func handoffCommand(b *bundle.Bundle, run *bundle.Run, goals ...string) string {
	// Wisk overwrites a Handoff that has the same id.
	name := lint.Digest(append([]string{run.ID}, goals...)...)[:8]
	for b.ByID("handoffs/left-"+name, bundle.Handoff) != nil {
		name = lint.Digest(name)[:8]
	}
	words := []string{"handoff create", "left-" + name, `"TITLE"`, shellWord(run.ID), `"STATE"`, `"NEXT ACTION"`}
	for _, goal := range goals {
		words = append(words, "--goals", shellWord(goal))
	}
	return wiskCommand(b, words...)
}

// finishHelp says how to go on with an open run.
func finishHelp(b *bundle.Bundle, run *bundle.Run) string {
	check := wiskCommand(b, "check", shellWord(run.ID))
	return "finish the run, with a Handoff for any work that is left: " + check + " says what it needs"
}

// reopenHelp says how to add to a closed run, which Wisk refuses.
func reopenHelp(b *bundle.Bundle, run *bundle.Run) string {
	return "if the run is not published yet, reopen it (delete its RunOutcome, remove `outcome` and `finished_at`, " +
		"set `status: in_progress`) and do the work: " + wiskCommand(b, "check", shellWord(run.ID)) +
		" says what it needs"
}

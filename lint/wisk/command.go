// Package wisk writes the command lines of the Wisk program, for help and for `status`, and knows what
// `wisk init` installs.
//
// An agent runs a command as it is printed, at the top of the repository. Words in capitals are for it to fill in.
package wisk

import (
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Command is a command line.
type Command string

// InText returns the command as it stands in a sentence.
func (c Command) InText() string { return "`" + string(c) + "`" }

// New returns a command for a bundle. Text from the repository has to go through Word first.
func New(b *bundle.Bundle, words ...string) Command {
	const foundByWisk = ".wisk/knowledge"
	if b.Root != foundByWisk {
		words = append(words, "--path", Word("./"+b.Root))
	}
	return Command("wisk " + strings.Join(words, " "))
}

// Word keeps a text one word, in which a shell runs nothing.
func Word(text string) string {
	if source.IsShellWord(text) {
		return text
	}
	return "'" + strings.ReplaceAll(lint.Shorten(text), "'", `'\''`) + "'"
}

// Start starts a run. sessionType may be "".
func Start(b *bundle.Bundle, sessionType string) Command {
	if sessionType == "" {
		return New(b, "start", `"TASK"`)
	}
	return New(b, "start", `"TASK"`, "--session-type", Word(sessionType))
}

// Check says what a run still needs.
func Check(b *bundle.Bundle, run *bundle.Run) Command { return New(b, "check", Word(run.ID)) }

// HandOff creates a Handoff for some goals of a run. Wisk takes that for a closed run too.
func HandOff(b *bundle.Bundle, run *bundle.Run, goals ...string) Command {
	// Wisk overwrites a Handoff that has the same id.
	name := lint.Digest(append([]string{run.ID}, goals...)...)[:8]
	for b.ByID("handoffs/left-"+name, bundle.Handoff) != nil {
		name = lint.Digest(name)[:8]
	}
	words := []string{"handoff create", "left-" + name, `"TITLE"`, Word(run.ID), `"STATE"`, `"NEXT ACTION"`}
	for _, goal := range goals {
		words = append(words, "--goals", Word(goal))
	}
	return New(b, words...)
}

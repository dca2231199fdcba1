package report

import (
	"regexp"
	"strings"
	"sync"
)

// inlineCommand matches the start of what a CI system takes for a command anywhere in a line: "##[" on GitHub,
// "##vso[" on Azure, "##teamcity[" and others of that form, and the section markers of GitLab and Travis.
var inlineCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`##[\w.-]*\[|(?:section_start|section_end|travis_fold|travis_time):`)
})

// mayHoldCommand spares nearly all text the regular expression.
func mayHoldCommand(text string) bool {
	return strings.Contains(text, "##") || strings.Contains(text, "section_") || strings.Contains(text, "travis_")
}

// breakCommands rewrites the punctuation mark that completes each inline command.
func breakCommands(text string, escape func(mark byte) string) string {
	if !mayHoldCommand(text) {
		return text
	}
	escapeLast := func(command string) string {
		last := len(command) - 1
		return command[:last] + escape(command[last])
	}
	// A report can be large, and only a few of its lines need the regular expression.
	var safe strings.Builder
	safe.Grow(len(text))
	for line := range strings.Lines(text) {
		if mayHoldCommand(line) {
			line = inlineCommand().ReplaceAllStringFunc(line, escapeLast)
		}
		safe.WriteString(line)
	}
	return safe.String()
}

// isGitHubCommand reports whether a GitHub runner would take a line for a command.
func isGitHubCommand(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "::") }

// isBuildkiteGroup reports whether Buildkite would take a line for the start of a group, or an order to open one.
func isBuildkiteGroup(line string) bool {
	first, _, hasMore := strings.Cut(line, " ")
	return hasMore && (first == "---" || first == "+++" || first == "~~~" || first == "^^^")
}

// HasLogCommand reports whether a CI system would obey something in a patch or a name, if it were logged as it is.
// Buildkite's groups do not count, since every patch has lines that look like them.
func HasLogCommand(text string) bool {
	if mayHoldCommand(text) && inlineCommand().MatchString(text) {
		return true
	}
	// Jenkins and Buildkite hide commands in escape sequences.
	if strings.Contains(text, "\x1b") {
		return true
	}
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(text, isLineEnd) {
		// A whole command has a second "::". This leaves Markdown's ":::" blocks alone.
		if isGitHubCommand(line) && strings.Contains(strings.TrimLeft(line, " \t:"), "::") {
			return true
		}
	}
	return false
}

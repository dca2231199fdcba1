// Package host describes the programs that run coding agents: their settings, their events and their answers.
package host

import (
	"slices"
	"time"
)

// Moment is a point in an agent's loop.
type Moment int

// The values of Moment.
const (
	Start Moment = iota + 1
	BeforeEdit
	AfterTool
	Stop
)

// Hook is a host's event for a Moment. Matcher, if set, names the tools that it is wanted for.
type Hook struct {
	Moment         Moment
	Event, Matcher string
}

// Host is one program.
type Host struct {
	Name string
	// Settings is the file, from the top of the repository, that holds its hooks.
	Settings string
	Hooks    []Hook
	// timeUnit is that of a hook's timeout.
	timeUnit time.Duration
	// deniesByDecision is true if an edit is denied in the way that a stop is.
	deniesByDecision bool
	// Advice is what a user has to do before the hooks run.
	Advice string
}

// All are the hosts that wisk-lint can answer.
var All = []Host{
	{
		Name: "claude", Settings: ".claude/settings.json", timeUnit: time.Second,
		Hooks: []Hook{
			{Start, "SessionStart", ""},
			{BeforeEdit, "PreToolUse", "Edit|Write|MultiEdit"},
			{AfterTool, "PostToolUse", ""},
			{AfterTool, "PostToolUseFailure", ""},
			{Stop, "Stop", ""},
		},
	},
	{
		Name: "codex", Settings: ".codex/hooks.json", timeUnit: time.Second,
		Hooks: []Hook{
			{Start, "SessionStart", ""},
			{BeforeEdit, "PreToolUse", "Edit|Write"},
			{AfterTool, "PostToolUse", ""},
			{Stop, "Stop", ""},
		},
		Advice: "Codex runs them once you trust the project, and approve them under /hooks.",
	},
	{
		Name: "gemini", Settings: ".gemini/settings.json", timeUnit: time.Millisecond, deniesByDecision: true,
		Hooks: []Hook{
			{Start, "SessionStart", ""},
			{BeforeEdit, "BeforeTool", "write_file|replace"},
			{AfterTool, "AfterTool", ""},
			{Stop, "AfterAgent", ""},
		},
		Advice: "Gemini runs them once you trust the folder.",
	},
}

// Names returns the names of all hosts.
func Names() []string {
	var names []string
	for _, h := range All {
		names = append(names, h.Name)
	}
	return names
}

// Named returns a host, or nil.
func Named(name string) *Host {
	at := slices.Index(Names(), name)
	if at < 0 {
		return nil
	}
	return &All[at]
}

// momentOf returns 0 for an event that wisk-lint has no use for.
func (h *Host) momentOf(event string) Moment {
	for _, hook := range h.Hooks {
		if hook.Event == event {
			return hook.Moment
		}
	}
	return 0
}

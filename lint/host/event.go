package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Event is what a host tells a hook.
type Event struct {
	// Moment is 0 if there is nothing to answer.
	Moment Moment
	// Dir is the folder that the agent is in.
	Dir string
	// Agent tells one conversation from another, and a subagent from its parent.
	Agent string
	// Edits are those that a tool is about to make.
	Edits []Edit
	// WasBlocked is true at a stop that a hook has put off before.
	WasBlocked bool

	host *Host
	name string
	// isCopilot is true if Claude's hook may be run by GitHub Copilot, which reads a text at the top of the answer.
	isCopilot bool
}

// ReadEvent reads one event.
func (h *Host) ReadEvent(from io.Reader) (Event, error) {
	var sent struct {
		Name       string          `json:"hook_event_name"`
		Dir        string          `json:"cwd"`
		Session    string          `json:"session_id"`
		Subagent   string          `json:"agent_id"`
		Tool       string          `json:"tool_name"`
		Input      json.RawMessage `json:"tool_input"`
		WasBlocked bool            `json:"stop_hook_active"`
		Cursor     string          `json:"cursor_version"`
		Timestamp  json.RawMessage `json:"timestamp"`
	}
	if err := json.NewDecoder(from).Decode(&sent); err != nil {
		return Event{}, fmt.Errorf("the event on standard input is not %s's JSON: %w", h.Name, err)
	}
	// Cursor runs Claude's hooks too, and reads their answers in another way.
	if sent.Cursor != "" {
		return Event{}, nil
	}
	if sent.Name == "" {
		return Event{}, errors.New("the event on standard input has no hook_event_name")
	}
	return Event{
		Moment:     h.momentOf(sent.Name),
		Dir:        sent.Dir,
		Agent:      h.Name + " " + sent.Session + " " + sent.Subagent,
		Edits:      editsOf(sent.Tool, sent.Input),
		WasBlocked: sent.WasBlocked,
		host:       h,
		name:       sent.Name,
		isCopilot:  h.Name == "claude" && sent.Timestamp != nil,
	}, nil
}

// Answer is what a hook writes as JSON. None of the ways to make one grants a permission.
type Answer struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Notice is shown to the user, and not to the agent.
	Notice   string   `json:"systemMessage,omitempty"`
	Context  string   `json:"additionalContext,omitempty"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event      string `json:"hookEventName"`
	Context    string `json:"additionalContext,omitempty"`
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
}

// Tell gives the agent a text and lets it go on. Before an edit and at a stop, only the user can be told.
func (e Event) Tell(text string) Answer {
	switch {
	case text == "":
		return Answer{}
	case e.Moment == Start || e.Moment == AfterTool:
		answer := Answer{Specific: specific{Event: e.name, Context: text}}
		if e.isCopilot {
			answer.Context = text
		}
		return answer
	default:
		return Answer{Notice: text}
	}
}

// Refuse keeps the agent from an edit or from stopping, and tells it why.
func (e Event) Refuse(reason string) Answer {
	switch {
	case e.host.deniesByDecision:
		return Answer{Decision: "deny", Reason: reason}
	case e.Moment == Stop:
		return Answer{Decision: "block", Reason: reason}
	default:
		return Answer{Specific: specific{Event: e.name, Permission: "deny", Reason: reason}}
	}
}

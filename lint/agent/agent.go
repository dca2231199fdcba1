// Package agent answers the hooks of a coding agent, so that it hears of a fault while it can still put it right.
package agent

import (
	"context"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/host"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

// Answer answers an event. A check that cannot run never holds the agent up, and is mentioned once.
func Answer(ctx context.Context, event host.Event, options session.Options) host.Answer {
	if event.Moment == 0 || event.Moment == host.BeforeEdit && !slices.ContainsFunc(event.Edits, mayEditRecord) {
		return host.Answer{}
	}
	s, err := session.Open(options)
	if err != nil {
		return failure(event, notebookOf("", event), err)
	}
	defer s.Close()
	t := turn{ctx, s, event, notebookOf(s.GitDir(), event)}
	answer, err := t.answer()
	if err != nil {
		return failure(event, t.told, err)
	}
	return answer
}

func failure(event host.Event, told notebook, err error) host.Answer {
	// An agent cannot be told anything before an edit, so it is left for the hook after it.
	if event.Moment == host.BeforeEdit {
		return host.Answer{}
	}
	reason := report.Printable(clip(err.Error()))
	if !told.addFailure(reason) {
		return host.Answer{}
	}
	return event.Tell("wisk-lint could not check the records: " + reason)
}

// turn is one event in one repository.
type turn struct {
	ctx     context.Context
	session *session.Session
	event   host.Event
	told    notebook
}

func (t turn) answer() (host.Answer, error) {
	switch t.event.Moment {
	case host.Start:
		return t.atStart()
	case host.BeforeEdit:
		return t.beforeEdit()
	case host.AfterTool:
		return t.afterTool()
	default:
		return t.atStop()
	}
}

// findings returns the errors and warnings that the branch has caused, committed or not, the most severe first.
func (t turn) findings(mode session.Unpublished) ([]lint.Diagnostic, error) {
	result, err := t.session.Check(t.ctx, session.Request{Mode: mode, MayBeEmpty: true})
	if err != nil {
		return nil, err
	}
	findings := slices.DeleteFunc(result.Diagnostics, func(d lint.Diagnostic) bool { return d.Severity < lint.Warning })
	slices.SortStableFunc(findings, func(a, b lint.Diagnostic) int { return int(b.Severity) - int(a.Severity) })
	return findings, nil
}

func (t turn) afterTool() (host.Answer, error) {
	findings, err := t.findings(session.Unpublished{IsInProgress: true})
	if err != nil {
		return host.Answer{}, err
	}
	var text string
	t.told.update(findings, func(untold []lint.Diagnostic) []lint.Diagnostic {
		var count int
		text, count = t.list("wisk-lint found new faults in what this branch has written.", untold)
		return untold[:count]
	})
	return t.event.Tell(text), nil
}

func (t turn) atStop() (host.Answer, error) {
	if t.event.WasBlocked {
		return host.Answer{}, nil
	}
	findings, err := t.findings(session.Unpublished{})
	if err != nil {
		return host.Answer{}, err
	}
	var blocking, awaiting []lint.Diagnostic
	for _, d := range findings {
		if d.AwaitsApproval() {
			awaiting = append(awaiting, d)
		} else if d.Severity == lint.Error || d.Rule.ID == "run/left-open" {
			blocking = append(blocking, d)
		}
	}
	if blocking == nil {
		text, _ := t.list("This branch needs a maintainer's approval. Its pull request should say so.", awaiting)
		return t.event.Tell(text), nil
	}
	text, _ := t.list("wisk-lint: this branch is not ready to be merged.", append(blocking, awaiting...))
	return t.event.Refuse(text), nil
}

package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

const fixAll = protocol.CodeActionKindSourceFixAll + ".wisk-lint"

func (s *server) CodeAction(
	ctx context.Context, params *protocol.CodeActionParams,
) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	b := s.buffers[params.TextDocument.URI]
	if b == nil {
		return actions, nil
	}
	s.bringUpToDate(ctx, b.workspace)
	lacksFix := func(d lint.Diagnostic) bool { return d.Fix == nil }
	fixable := slices.DeleteFunc(slices.Clone(b.workspace.findings[b.path]), lacksFix)
	textOf := b.workspace.locator()
	for _, finding := range fixable {
		d := b.workspace.diagnostic(finding, textOf)
		isAtCursor := d.Range.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= d.Range.End.Line
		if isAtCursor && isWanted(protocol.CodeActionKindQuickFix, params.Context.Only) {
			actions = append(actions, b.quickFix(finding, d))
		}
	}

	// An editor asks by itself whenever the cursor moves, and fixing all takes several checks.
	isByItself := params.Context.TriggerKind == protocol.CodeActionTriggerKindAutomatic && len(params.Context.Only) == 0
	if len(fixable) == 0 || isByItself || !isWanted(fixAll, params.Context.Only) {
		return actions, nil
	}
	fixed, err := b.workspace.session.Fixed(ctx, b.path)
	if fixed != "" {
		actions = append(actions, b.fixAll(fixed))
	}
	return actions, err
}

func isWanted(kind protocol.CodeActionKind, only []protocol.CodeActionKind) bool {
	covers := func(wanted protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind+"."), string(wanted+"."))
	}
	return len(only) == 0 || slices.ContainsFunc(only, covers)
}

func (b *buffer) quickFix(finding lint.Diagnostic, d protocol.Diagnostic) *protocol.CodeAction {
	var edits []protocol.TextEdit
	for _, replacement := range finding.Fix {
		edits = append(edits, b.edit(replacement.Edit))
	}
	return &protocol.CodeAction{
		Title:       "Fix " + finding.Rule.ID + ": " + finding.Help,
		Kind:        new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{d},
		IsPreferred: new(true),
		Edit:        &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{b.uri: edits}},
	}
}

// fixAll replaces only the lines that differ, so that the cursor and the marks stay.
func (b *buffer) fixAll(fixed string) *protocol.CodeAction {
	var edits []protocol.TextEdit
	for _, edit := range udiff.Lines(b.content, fixed) {
		edits = append(edits, b.edit(source.Edit{Span: source.Span{Start: edit.Start, End: edit.End}, Text: edit.New}))
	}
	return &protocol.CodeAction{
		Title: "Apply all of wisk-lint's safe fixes to this file",
		Kind:  new(fixAll),
		Edit:  &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{b.uri: edits}},
	}
}

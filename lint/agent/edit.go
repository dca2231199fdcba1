package agent

import (
	"slices"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/host"
	"github.com/wisk-lint/wisk-lint/lint/report"
	"github.com/wisk-lint/wisk-lint/lint/session"
)

func mayEditRecord(edit host.Edit) bool { return bundle.IsMarkdown(edit.File) }

func (t turn) beforeEdit() (host.Answer, error) {
	for _, edit := range t.event.Edits {
		path, isInside := t.session.PathOf(edit.File)
		if !isInside || !bundle.IsMarkdown(path) || !t.session.HasFile(path) {
			continue
		}
		breaksSeal, err := t.breaksSeal(edit, path)
		if err != nil {
			return host.Answer{}, err
		}
		if breaksSeal {
			return t.event.Refuse(report.Printable(lint.Quote(t.session.LocalPath(path))) + sealedAdvice), nil
		}
	}
	return host.Answer{}, nil
}

const sealedAdvice = " is a published record that is sealed, and wisk-lint fails any change to what it says. " +
	"Say what is new in a later run, a new Handoff or a wiki entry. " +
	"`wisk-lint --fix` fixes its form. If it has to be corrected, say so in the pull request, for a maintainer."

// breaksSeal tries edits out in memory, so that the rules and the config decide. A file that is changed already is not
// refused, since the edit may undo that.
func (t turn) breaksSeal(edit host.Edit, path string) (bool, error) {
	text, err := t.session.ReadFile(path)
	if err != nil {
		return false, err
	}
	withNewWords, err := t.errorsWith(edit.File, path, text+"\nAn edit.\n")
	if err != nil || !slices.Contains(withNewWords, rewritten) {
		return false, err
	}
	asItIs, err := t.errorsOf(path)
	if err != nil || slices.Contains(asItIs, rewritten) {
		return false, err
	}
	edited, isKnown := edit.Apply(text)
	if !isKnown {
		return true, nil
	}
	asEdited, err := t.errorsWith(edit.File, path, edited)
	return len(asEdited) > 0, err
}

const rewritten = "history/rewritten"

// errorsWith is errorsOf, if the file had another text.
func (t turn) errorsWith(file, path, text string) ([]string, error) {
	if err := t.session.SetFile(file, text); err != nil {
		return nil, err
	}
	defer t.session.ResetFile(file)
	return t.errorsOf(path)
}

// errorsOf returns the ids of the rules by which the branch has caused an error in a file.
func (t turn) errorsOf(path string) ([]string, error) {
	findings, err := t.findings(session.Unpublished{IsInProgress: true})
	var ids []string
	for _, d := range findings {
		isInFile := d.Path == path || slices.ContainsFunc(d.Related, func(l lint.Label) bool { return l.Path == path })
		if isInFile && d.Severity == lint.Error {
			ids = append(ids, d.Rule.ID)
		}
	}
	return ids, err
}

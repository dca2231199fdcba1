package baseline

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/strict"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Load reads the baseline of a side.
func Load(files *source.Snapshot, rules lint.Rules) (*Baseline, error) {
	file, exists := files.Find(FileName)
	if !exists || file.Kind != source.File {
		return &Baseline{}, nil
	}
	text, err := files.ReadUpTo(file, MaxSize)
	if errors.Is(err, source.ErrTooLarge) {
		return nil, ErrTooLarge
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", FileName, err)
	}
	r := &reader{Reader: strict.Reader{Path: FileName, Text: text}, ruleIDs: rules.IDs()}
	root, problem := document.ParseJSON(text)
	if problem != nil {
		r.failSyntax(problem)
		return nil, r.Err
	}
	baseline := r.baseline(root)
	return baseline, r.Err
}

type reader struct {
	strict.Reader
	ruleIDs []string
}

func (r *reader) failSyntax(problem *document.Problem) {
	if at := strings.Index(r.Text, "\n<<<<<<< "); at >= 0 {
		r.Fail(source.Span{Start: at + 1}, "the file holds merge conflict markers; keep the entries of both sides")
		return
	}
	r.Fail(problem.Span, "%s", problem.Message)
}

func (r *reader) baseline(root *document.Value) *Baseline {
	if version := r.Require(root, "version"); version.Text != formatVersion {
		r.Fail(version.Span, "this wisk-lint reads version %s of the baseline, not %s; upgrade wisk-lint",
			formatVersion, lint.Quote(version.Text))
	}
	r.Keys(root, "version", "findings", "allowed")
	b := &Baseline{}
	for _, item := range r.List(root.Get("findings")) {
		b.Findings = append(b.Findings, r.entry(&item))
	}
	for _, item := range r.List(root.Get("allowed")) {
		b.Allowed = append(b.Allowed, r.allowance(&item))
	}
	return b
}

func (r *reader) entry(item *document.Value) Entry {
	r.Keys(item, "path", "rule", "finding", "sketch", "message")
	return Entry{
		Path:    r.requiredText(item, "path"),
		Rule:    r.rule(item),
		Finding: r.requiredText(item, "finding"),
		Sketch:  item.Get("sketch").String(),
		Message: item.Get("message").String(),
		Span:    item.Span,
	}
}

func (r *reader) allowance(item *document.Value) Allowance {
	r.Keys(item, "path", "rule", "record", "old", "new", "reason", "created_by_run")
	return Allowance{
		Path:         r.requiredText(item, "path"),
		Rule:         r.rule(item),
		Record:       item.Get("record").String(),
		Old:          item.Get("old").String(),
		New:          item.Get("new").String(),
		Reason:       r.requiredText(item, "reason"),
		CreatedByRun: item.Get("created_by_run").String(),
		Span:         item.Span,
	}
}

func (r *reader) requiredText(item *document.Value, key string) string {
	return r.String(r.Require(item, key))
}

func (r *reader) rule(item *document.Value) string {
	value := r.Require(item, "rule")
	return r.OneOf(value.Text, value.Span, "rule", r.ruleIDs)
}

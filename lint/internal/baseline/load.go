package baseline

import (
	"errors"
	"fmt"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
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
	c := &lint.Checker{Path: FileName, Text: text}
	root, problem := document.ParseJSON(text)
	if at := strings.Index(text, "\n<<<<<<< "); problem != nil && at >= 0 {
		c.Fail(source.Span{Start: at + 1}, "the file holds merge conflict markers; keep the entries of both sides")
	}
	if problem != nil {
		c.Fail(problem.Span, "%s", problem.Message)
		return nil, c.Err
	}
	if version := c.Require(root, "version"); version.Text != formatVersion {
		c.Fail(version.Span, "this wisk-lint reads version %s of the baseline, not %s; upgrade wisk-lint", formatVersion, lint.Quote(version.Text))
	}
	c.Keys(root, "version", "findings", "allowed")
	b := &Baseline{}
	ids := rules.IDs()
	rule := func(item *document.Value) string {
		value := c.Require(item, "rule")
		return c.OneOf(value.Text, value.Span, "rule", ids)
	}
	for _, item := range c.List(root.Get("findings")) {
		c.Keys(&item, "path", "rule", "finding", "sketch", "message")
		b.Findings = append(b.Findings, Entry{
			c.String(c.Require(&item, "path")), rule(&item), c.String(c.Require(&item, "finding")), item.Get("sketch").String(), item.Get("message").String(), item.Span,
		})
	}
	for _, item := range c.List(root.Get("allowed")) {
		c.Keys(&item, "path", "rule", "record", "old", "new", "reason", "created_by_run")
		b.Allowed = append(b.Allowed, Allowance{
			c.String(c.Require(&item, "path")), rule(&item), item.Get("record").String(), item.Get("old").String(), item.Get("new").String(),
			c.String(c.Require(&item, "reason")), item.Get("created_by_run").String(), item.Span,
		})
	}
	return b, c.Err
}

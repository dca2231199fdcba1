package load

import (
	"sync"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/excerpt"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

var filePasses = sync.Pool{New: func() any { return new(lint.FilePass) }}

// parse runs the checks for single files on a document, and keeps only its facts.
func (l *Loader) parse(
	context *bundle.Context, file source.Entry, doc *document.Document, scratch *document.Scratch,
) (*bundle.Record, []lint.Finding, error) {
	l.fileRulesOnce.Do(func() { l.fileRules = l.Rules.Where(func(rule *lint.Rule) bool { return rule.OnFile != nil }) })
	pass := filePasses.Get().(*lint.FilePass)
	defer filePasses.Put(pass)
	*pass = lint.FilePass{File: bundle.NewFile(context, file.Path, doc)}
	err := pass.Run(file.Path, func() {
		for _, rule := range l.fileRules {
			pass.Rule = rule
			rule.OnFile(pass)
		}
		if l.ShowsAll && pass.Findings != nil {
			attachExcerpts(pass, scratch)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	record := bundle.NewRecord(context, file, pass.Facts())
	for i := range pass.Findings {
		pass.Findings[i].Subject = record.Identity()
	}
	return &record, pass.Findings, nil
}

func attachExcerpts(pass *lint.FilePass, scratch *document.Scratch) {
	file := excerpt.OfDocument(pass.Document, scratch)
	for i := range pass.Findings {
		pass.Rule = pass.Findings[i].Rule
		file.Attach(&pass.Findings[i])
	}
}

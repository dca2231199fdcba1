package locate

import (
	"cmp"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/document"
	"github.com/wisk-lint/wisk-lint/lint/internal/excerpt"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// file is one reported file. It is read only if a finding has no excerpt yet.
type file struct {
	name  fileName
	sides *source.Sides
	// keepsText is set if the text is wanted for applying fixes to.
	keepsText bool
	opened    *excerpt.File
	scratch   *document.Scratch
	hasFix    bool
}

func (f *file) open() *excerpt.File {
	if f.opened != nil {
		return f.opened
	}
	from := f.sides.New
	if f.name.gone {
		from = f.sides.Published
	}
	f.scratch = document.Borrow()
	text, _ := from.ReadPathInto(&f.scratch.Buffer, f.name.path) // the place in a file that cannot be read is its start
	f.opened = excerpt.OfText(text, f.scratch)
	return f.opened
}

func (f *file) close() {
	if f.scratch != nil {
		f.scratch.Return()
	}
}

func (f *file) textToFix() *string {
	if !f.hasFix || !f.keepsText {
		return nil
	}
	text := f.open().Text
	return new(f.scratch.Keep(text))
}

// do fills in the part of a diagnostic that a task is about.
func (f *file) do(t task, finding settle.Finding, d *lint.Diagnostic) error {
	if t.related != ownPlace {
		related := finding.Related[t.related]
		d.Related[t.related] = lint.Label{Location: f.open().Location(related.Place), Message: related.Message}
		return nil
	}
	// A suggestion and a fix are the rule's own code.
	pass := lint.Pass{Rule: finding.Rule}
	return pass.Run(finding.Path, func() {
		if finding.Suggest != nil {
			d.Help = cmp.Or(finding.Suggest(), d.Help)
		}
		shown := f.open().Of(finding.Finding)
		d.Location, d.Fix = shown.Location, shown.Fix
		f.hasFix = f.hasFix || d.Fix != nil
	})
}

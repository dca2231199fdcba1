package engine

import (
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/internal/approve"
	"github.com/wisk-lint/wisk-lint/lint/internal/flood"
	"github.com/wisk-lint/wisk-lint/lint/internal/load"
	"github.com/wisk-lint/wisk-lint/lint/internal/locate"
	"github.com/wisk-lint/wisk-lint/lint/internal/settle"
)

// locate fills in the diagnostics of an outcome. shown are all the findings of the new side, old ones included.
func (c *check) locate(
	outcome *Outcome, now *load.Side, shown, loosened []settle.Finding, verdict approve.Verdict,
) error {
	request := locate.Request{Sides: c.Sides, WithTexts: c.isForFixing}
	if c.FoldsFloods && !c.isForFixing && !c.WantWhole {
		request.Shown = func(diagnostics []lint.Diagnostic) []bool {
			return lint.ShownAmong(diagnostics, flood.Find(diagnostics, now))
		}
	}
	if c.Unchanged != nil {
		request.Known = c.knownPlaces
	}
	located, err := locate.Locate(verdict.Apply(settle.HideAmongReported(outcome.Findings)), request)
	if err != nil {
		return err
	}
	outcome.Diagnostics, outcome.texts, outcome.Memory.places = located.Diagnostics, located.Texts, located.Places
	if !c.WantWhole {
		return nil
	}
	whole := merge(shown, loosened)
	if len(whole) != len(outcome.Findings) {
		located, err = locate.Locate(verdict.Apply(settle.HideAmongReported(whole)), locate.Request{Sides: c.Sides})
	}
	outcome.Whole = located.Diagnostics
	return err
}

func (c *check) knownPlaces(path string) locate.Places {
	if !c.Unchanged(path) {
		return nil
	}
	return c.Memory.places[path]
}

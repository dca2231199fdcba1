package rules

import (
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/wisk"
)

// finishHelp says how to go on with an open run.
func finishHelp(b *bundle.Bundle, run *bundle.Run) string {
	return "finish the run, with a Handoff for any work that is left: " + wisk.Check(b, run).InText() +
		" says what it needs"
}

// reopenHelp says how to add to a closed run, which Wisk refuses.
func reopenHelp(b *bundle.Bundle, run *bundle.Run) string {
	return "if the run is not published yet, reopen it (delete its RunOutcome, remove `outcome` and `finished_at`, " +
		"set `status: in_progress`) and do the work: " + wisk.Check(b, run).InText() + " says what it needs"
}

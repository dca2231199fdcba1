package main_test

import (
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

// The first release wrote this baseline, for findings whose fingerprints it made from the words of their messages.
func TestBaselineOfVersion1HidesAllItsFindings(t *testing.T) {
	t.Parallel()
	const baseline = ".wisk-lint-baseline.json"
	d := linttest.NewRepository(t)
	d.Copy(linttest.Root()+"/testdata/stored/v1-findings", ".")
	d.Commit()
	d.Want("")

	entries := strings.Count(d.Read(baseline), `"finding"`)
	if findings := d.Remove(baseline).Check(); len(findings) != entries {
		t.Errorf("the baseline has %d entries, but without it there are %d findings", entries, len(findings))
	}
}

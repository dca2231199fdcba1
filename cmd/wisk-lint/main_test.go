package main_test

import (
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/linttest"
)

func TestMain(m *testing.M) { linttest.Main(m) }

// Files and ids of the example bundle.
const (
	firstRun      = "knowledge/runs/import.md"
	firstGoal     = "knowledge/runs/import-goal.md"
	firstEvidence = "knowledge/runs/import-evidence.md"
	firstCheck    = "knowledge/runs/import-check.md"
	firstOutcome  = "knowledge/runs/import-outcome.md"
	secondRun     = "knowledge/runs/resume.md"
	secondCheck   = "knowledge/runs/resume-check.md"
	handoffFile   = "knowledge/handoffs/time-zones.md"
	specFile      = "knowledge/local/repair.md"
	wikiFile      = "knowledge/wiki/dates.md"
	skillFile     = "knowledge/skills/parse-dates.md"
	configFile    = ".wisk-lint.yaml"
	baselineFile  = ".wisk-lint-baseline.json"

	firstRunID  = "runs/20260105T090000Z-import"
	secondRunID = "runs/20260106T090000Z-resume"
	firstGoalID = "run-goals/20260105t090000z-import/dates"
)

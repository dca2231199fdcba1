package setup

import (
	"fmt"
	"strings"

	"github.com/wisk-lint/wisk-lint/lint/document"
)

// WorkflowPath is where the workflow is written.
const WorkflowPath = ".github/workflows/wisk-lint.yml"

const workflowStart = `name: wisk-lint

# No paths filter: deleting any file can break a link in the knowledge.
on:
  pull_request:
    # A maintainer approves by a label. Do not skip the job for other labels: a skipped check counts as passed.
    types: [opened, synchronize, reopened, labeled]
  merge_group:
  # Only the default branch: the run for a push to another would replace that of its pull request.
  push:
    branches: [%s]

permissions:
  contents: read

jobs:
  wisk-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
`

const stepsFromSource = `      # GitHub runs only actions that it hosts, so wisk-lint is built from its own repository.
      - name: Build wisk-lint
        env:
          ADDRESS: %s
          REVISION: %s
        run: |
          cd "$(mktemp -d)"
          git init --quiet
          git fetch --quiet --depth=1 "$ADDRESS" "$REVISION"
          git checkout --quiet FETCH_HEAD
          go build -trimpath -o "$RUNNER_TEMP/wisk-lint" ./cmd/wisk-lint
      - name: Check
        run: |
          "$RUNNER_TEMP/wisk-lint" ci
`

// Workflow returns a workflow that checks pull requests, and pushes to the default branch; to main and master if
// its name is not known.
func Workflow(origin Origin, defaultBranch string) string {
	branches := "main, master"
	if IsRevision(defaultBranch) {
		branches = document.Quote(strings.ReplaceAll(defaultBranch, "+", `\+`))
	}
	text := fmt.Sprintf(workflowStart, branches)
	if origin.GitHub != "" {
		return text + "      - uses: " + origin.GitHub + "@" + origin.Revision + "\n"
	}
	return text + fmt.Sprintf(stepsFromSource, scalar(origin.Address), scalar(origin.Revision))
}

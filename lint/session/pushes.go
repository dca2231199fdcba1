package session

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/wisk-lint/wisk-lint/gitx"
	"github.com/wisk-lint/wisk-lint/lint"
)

// ReadPushes returns the refs that git lists for its pre-push hook, without those that it deletes.
func ReadPushes(input io.Reader, remote string) ([]Push, error) {
	var pushes []Push
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) < 4 {
			return nil, fmt.Errorf("%s is not a line that git gives its pre-push hook", lint.Quote(lines.Text()))
		}
		fields = fields[len(fields)-3:] // the local ref is as it was typed, and may hold spaces
		push := Push{Remote: remote, Head: fields[0], RemoteRef: fields[1], Before: fields[2]}
		if !gitx.IsNull(push.Head) {
			pushes = append(pushes, push)
		}
	}
	return pushes, lines.Err()
}

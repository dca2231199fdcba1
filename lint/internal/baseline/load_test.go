package baseline

import (
	"strings"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

func loadText(text string) (*Baseline, error) {
	return Load(source.InMemory(map[string]string{FileName: text}), lint.Rules{{ID: "link/broken"}})
}

func TestLoadReadsWhatEncodeWrites(t *testing.T) {
	written := &Baseline{
		Findings: []Entry{{Path: "a.md", Rule: "link/broken", Finding: "f", Sketch: "s", Message: `"é"`}},
		Allowed: []Allowance{
			{Path: "b.md", Rule: "link/broken", Record: "Note b", Old: "o", New: "n", Reason: "r", CreatedByRun: "c"},
		},
	}
	read, err := loadText(written.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if read.Encode() != written.Encode() {
		t.Errorf("got %s, want %s", read.Encode(), written.Encode())
	}
}

func TestLoadSaysWhereAndWhatIsWrong(t *testing.T) {
	const start = `{"version": 1,` + "\n"
	for _, test := range []struct{ text, want string }{
		{`{}`, `1:1: this entry has no "version"`},
		{`{"version": 2}`, `1:13: this wisk-lint reads version 1 of the baseline, not "2"`},
		{start + "<<<<<<< ours\n}", "2:1: the file holds merge conflict markers"},
		{start + `"finding": []}`, `2:1: unknown key "finding"; did you mean "findings"?`},
		{start + `"findings": {}}`, "2:13: expected a list, found a mapping"},
		{start + `"findings": [{"path": " "}]}`, "2:23: path has to be some text"},
		{start + `"findings": [{"path": "a", "rule": "broken"}]}`, `2:36: unknown rule "broken"; did you mean`},
		{start + `"allowed": [{"path": "a", "rule": "link/broken"}]}`, `2:13: this entry has no "reason"`},
	} {
		_, err := loadText(test.text)
		if err == nil || !strings.HasPrefix(err.Error(), FileName+":"+test.want) {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
	}
}

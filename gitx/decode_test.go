package gitx

import (
	"reflect"
	"strings"
	"testing"
)

func TestACommitIsReadAsGitReadsIt(t *testing.T) {
	for _, size := range []int{20, 32} {
		id := func(b string) ID { return ID(strings.Repeat(b, size)) }
		self, tree, one, two := id("s"), id("t"), id("1"), id("2")
		spell := strings.NewReplacer("TREE", tree.String(), "ONE", one.String(), "TWO", two.String())
		for content, want := range map[string]*commit{
			"tree TREE\nauthor A <a> 5 +0000\ncommitter C <c> 7 -0300\n\nWhy\n":       {self, tree, nil, 7},
			"tree TREE\nparent ONE\nparent TWO\ncommitter C > 3 <c> 7 +0000\n":        {self, tree, []ID{one, two}, 7},
			"tree TREE\nauthor A <a> 5 +0000\ntree ONE\nparent TWO\n":                 {self, tree, nil, 0},
			"tree TREE\ngpgsig x\n committer C <c> 7 +0000\n\ncommitter C <c> 8 +0\n": {self, tree, nil, 0},
			"tree TREE\ncommitter C <c> soon\n":                                       {self, tree, nil, 0},
			"parent ONE\ntree TREE\n":                                                 nil,
			"tree TREE\nparent ONE00\n":                                               nil,
			"TREE\n":                                                                  nil,
			"":                                                                        nil,
		} {
			got, err := parseCommit(self, spell.Replace(content))
			if !reflect.DeepEqual(got, want) || (err != nil) != (want == nil) {
				t.Errorf("%q: got %v and %v, want %v", content, got, err, want)
			}
		}
		if got, err := parseTag(self, spell.Replace("object ONE\ntype commit\nobject TWO\n")); got != one || err != nil {
			t.Errorf("the tag points at %s (%v)", got, err)
		}
		if _, err := parseTag(self, spell.Replace("type commit\nobject ONE\n")); err == nil {
			t.Error("a tag that does not start with its object was read")
		}
	}
}

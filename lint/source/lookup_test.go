//go:build unix

package source_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wisk-lint/wisk-lint/lint/internal/stagetest"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// randomTree has, at each of the names a and bc, nothing, a file, a symlink, or a folder of the same sort.
func randomTree(t *testing.T, random *rand.Rand, dir string, depth int) {
	for _, name := range []string{"a", "bc"} {
		path := filepath.Join(dir, name)
		switch kind := random.IntN(5); {
		case kind == 0:
			stagetest.OK(t, os.WriteFile(path, nil, 0o644))
		case kind == 1:
			stagetest.OK(t, os.Symlink("elsewhere", path))
		case kind > 2 && depth > 0:
			stagetest.OK(t, os.Mkdir(path, 0o755))
			randomTree(t, random, path, depth-1)
		}
	}
	if random.IntN(3) == 0 {
		stagetest.OK(t, os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("bc\n"), 0o644))
	}
}

func TestWhatALookUpReadDecidesItsAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var trees []*source.Snapshot
	for range 60 {
		root := t.TempDir()
		randomTree(t, random, root, 2)
		trees = append(trees, source.New(source.NewDisk(root), ""))
	}
	for _, path := range []string{"", "a", "a/a", "a/bc", "bc/a/bc", "a/a/a/bc"} {
		for _, files := range trees {
			isOpaque := func(step string) bool { return files.Is(step, source.Opaque) }
			_, isThere := files.Find(path)
			want := isThere || slices.ContainsFunc(slices.Collect(source.Steps(path)), isOpaque)
			stagetest.Equal(t, path+" exists", files.Exists(path), want)

			for _, ask := range []func(*source.Snapshot, string) bool{(*source.Snapshot).Exists, (*source.Snapshot).GitIgnores} {
				view, reads := files.Recording("own")
				answer := ask(view, path)
				for _, other := range trees {
					if other.Agrees(reads.All()) && ask(other, path) != answer {
						t.Fatalf("%s: two trees agree on %v, and answer differently", path, reads.All())
					}
				}
			}
		}
	}
}

func TestStepsLeadFromTheRootToAPath(t *testing.T) {
	for path, want := range map[string][]string{"": nil, "a": {"a"}, "a/b/cd": {"a", "a/b", "a/b/cd"}} {
		stagetest.Equal(t, path, slices.Collect(source.Steps(path)), want)
	}
}

package gitx

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

func TestADeltaGivesItsTargetAndADamagedOneNoCrash(t *testing.T) {
	bytesOf := rand.NewChaCha8([32]byte{1})
	random := rand.New(bytesOf)
	for range 60 {
		base, added := make([]byte, 1+random.IntN(200_000)), make([]byte, random.IntN(400))
		_, _ = bytesOf.Read(base)
		_, _ = bytesOf.Read(added)
		cut := random.IntN(len(base))
		target := slices.Concat(base[cut:], added, base[:cut])
		size, steps := splitDelta(packfile.DiffDelta(base, target))
		if got, err := applyDelta(base, steps, size); err != nil || !bytes.Equal(got, target) {
			t.Fatalf("a delta of %d bytes gives %d, not %d: %v", len(steps), len(got), len(target), err)
		}
		for range 20 {
			damaged := slices.Clone(steps[:1+random.IntN(len(steps))])
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
			if got, _ := applyDelta(base, damaged, size); uint64(len(got)) > size {
				t.Fatalf("a damaged delta gives %d bytes, over its %d", len(got), size)
			}
		}
	}
}

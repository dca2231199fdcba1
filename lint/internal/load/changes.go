package load

import (
	"context"
	"slices"

	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

// Change is one bundle on two sides.
type Change struct {
	*bundle.Change
	Before, After *Bundle
}

// Changes pairs each bundle of one side with its counterpart on a later one, and each new bundle with an empty one.
func (l *Loader) Changes(ctx context.Context, before, after *Side) ([]Change, error) {
	olds := slices.DeleteFunc(slices.Clone(before.Bundles), func(b *Bundle) bool {
		return !before.Files.Is(b.Root, source.Dir)
	})
	fresh := slices.DeleteFunc(slices.Clone(after.Bundles), func(b *Bundle) bool {
		return before.Bundle(b.Root) != nil && before.Files.Is(b.Root, source.Dir)
	})
	if len(fresh) > 0 {
		outside, err := l.movedIntoScope(ctx, before, after)
		if err != nil {
			return nil, err
		}
		olds = append(olds, outside...)
	}

	var changes []Change
	for _, was := range olds {
		now := after.Bundle(was.Root)
		if now == nil || len(now.Records) == 0 {
			if at := slices.IndexFunc(fresh, was.sharesIDs); at >= 0 {
				now = fresh[at]
				fresh = slices.Delete(fresh, at, at+1)
			}
		}
		now, err := l.counterpart(ctx, was, now, after)
		if err != nil {
			return nil, err
		}
		changes = append(changes, Change{bundle.NewChange(was.Bundle, now.Bundle), was, now})
	}
	for _, now := range fresh {
		empty := &Bundle{Bundle: bundle.New(bundle.Parts{Context: now.Context, Files: bundle.NewTree(before.Files)})}
		changes = append(changes, Change{bundle.NewChange(empty.Bundle, now.Bundle), empty, now})
	}
	files := source.NewChange(before.Files, after.Files, l.Sides.Git)
	for _, change := range changes {
		change.Files = files
	}
	return changes, nil
}

// movedIntoScope returns the old bundles outside the scope whose folders are gone: a new bundle may be one of them.
func (l *Loader) movedIntoScope(ctx context.Context, before, after *Side) ([]*Bundle, error) {
	var moved []*Bundle
	for _, root := range before.rootsMissingFrom(after.Layout) {
		if before.Bundle(root) != nil {
			continue
		}
		b, err := l.bundle(ctx, l.Plan(before.Layout, root), nil)
		if err != nil {
			return nil, err
		}
		moved = append(moved, b)
	}
	return moved, nil
}

// counterpart returns what an old bundle is compared with: now, or if that is nil, whatever is left at its root.
// A Wisk bundle stays one, so that deleting its last run does not end the protection of the rest.
func (l *Loader) counterpart(ctx context.Context, was, now *Bundle, after *Side) (*Bundle, error) {
	if now != nil && (now.Wisk || !was.Wisk) {
		return now, nil
	}
	root := was.Root
	if now != nil {
		root = now.Root
	}
	plan := l.Plan(after.Layout, root)
	if was.Wisk {
		plan = plan.AsWisk()
	}
	return l.bundle(ctx, plan, nil)
}

func (b *Bundle) sharesIDs(other *Bundle) bool {
	return slices.ContainsFunc(b.Records, func(r *bundle.Record) bool {
		twin := other.ByID(r.ID, r.Type)
		return twin != nil && twin.Origin == bundle.Tracked
	})
}

// Focus returns a view of the bundle in which rules find all that concerns some records. See bundle.Bundle.Focus.
func (b *Bundle) Focus(records []*bundle.Record) *Bundle {
	view := *b
	view.Bundle = b.Bundle.Focus(records)
	return &view
}

// LooksTheSameAs reports whether rules that have run on an earlier bundle would find the same in this one.
// It goes by what they were recorded to read.
func (b *Bundle) LooksTheSameAs(earlier *Bundle) bool {
	sameFacts := func(x, y *bundle.Record) bool { return x == y || x.Path == y.Path && x.Facts == y.Facts }
	files, earlierFiles := b.Plan.layout.Files, earlier.Plan.layout.Files
	return b.Key() == earlier.Key() &&
		slices.EqualFunc(b.Records, earlier.Records, sameFacts) &&
		slices.Equal(b.Tombstones, earlier.Tombstones) &&
		slices.EqualFunc(b.Installed, earlier.Installed, sameFacts) &&
		source.SameNames(files, earlierFiles, b.Root) &&
		files.Agrees(b.readsInDoubt(earlier))
}

// readsInDoubt returns those of an earlier bundle, less the documents that are known to be the same here.
func (b *Bundle) readsInDoubt(earlier *Bundle) []source.Read {
	return slices.DeleteFunc(earlier.Plan.Reads.All(), func(read source.Read) bool {
		r := b.TrackedAt(read.Path)
		return r != nil && r == earlier.TrackedAt(read.Path)
	})
}

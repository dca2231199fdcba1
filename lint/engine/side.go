package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wisk-lint/wisk-lint/assets"
	"github.com/wisk-lint/wisk-lint/lint"
	"github.com/wisk-lint/wisk-lint/lint/baseline"
	"github.com/wisk-lint/wisk-lint/lint/bundle"
	"github.com/wisk-lint/wisk-lint/lint/config"
	"github.com/wisk-lint/wisk-lint/lint/discover"
	"github.com/wisk-lint/wisk-lint/lint/parallel"
	"github.com/wisk-lint/wisk-lint/lint/source"
)

const okfignore = ".okfignore"

// side is one snapshot with its own settings. Its bundles are loaded when they are first asked for.
type side struct {
	check    *check
	files    *source.Snapshot
	config   *config.Config
	baseline *baseline.Baseline
	found    discover.Found
	roots    source.Folders
	// unmarked are the old side's bundles that this side would not have found.
	unmarked []string
	// noLooserThan is set on the guard side: a file is left out only if that side leaves it out too.
	noLooserThan *side

	listings, bundles, changes sync.Map
	// checked holds the files outside bundles that some rule took for its own.
	checked sync.Map
}

// newSide always returns a side: with the default settings in place of those that it reports an error for.
func (c *check) newSide(files *source.Snapshot) (*side, error) {
	s := &side{check: c, files: files}
	var configErr, baselineErr error
	if s.config, configErr = config.Load(files, c.Rules); configErr != nil {
		s.config = &config.Config{}
	}
	if s.baseline, baselineErr = baseline.Load(files, c.Rules); baselineErr != nil {
		s.baseline = &baseline.Baseline{}
	}
	s.found = s.discover()
	return s, cmp.Or(configErr, baselineErr)
}

func (s *side) discover() discover.Found {
	request := discover.Request{Paths: s.check.Paths, Roots: s.config.Roots()}
	if request.Roots == nil {
		request.Roots = s.check.DefaultRoots
	}
	found := discover.Find(s.files, request)
	found.Others = slices.DeleteFunc(found.Others, s.config.Excludes)
	s.roots = source.NewFolders(found.Roots)
	return found
}

// oldSide passes over faulty settings, or the change that mends them could never be made.
func (c *check) oldSide(files *source.Snapshot) *side {
	return parallel.Once(&c.oldSides, files, func() *side {
		s, _ := c.newSide(files)
		return s
	})
}

func (c *check) guardSide() *side {
	if len(c.Sides.Old) == 0 {
		return c.current
	}
	old := c.oldSide(c.Sides.Old[0])
	roots := slices.Clone(c.current.found.Roots)
	same := old.config.Text == c.current.config.Text
	for _, root := range old.found.Roots {
		if !slices.Contains(roots, root) && c.current.files.Is(root, source.Dir) {
			roots, same = append(roots, root), false
		}
	}
	for _, root := range roots {
		same = same && old.earlierIgnoreText(root) == c.current.ignoreText(root)
	}
	if same {
		return c.current
	}
	return &side{check: c, files: c.current.files, config: c.current.config, baseline: c.current.baseline, found: discover.Found{Roots: roots}, roots: source.NewFolders(roots), noLooserThan: old}
}

func (s *side) ignoreText(root string) string {
	text, _ := s.files.ReadPath(source.Join(root, okfignore)) // none excludes nothing
	return text
}

// earlierIgnoreText returns what an old side ignores in a bundle of the new side, which may have moved since.
func (s *side) earlierIgnoreText(root string) (text string) {
	if s.files.Is(root, source.Dir) {
		return s.ignoreText(root)
	}
	for _, moved := range s.movedRoots() {
		text += s.ignoreText(moved) + "\n"
	}
	return text
}

// movedRoots returns the bundles of an old side, requested or not, whose folders the new side lacks.
func (s *side) movedRoots() []string {
	return parallel.Once(&s.listings, "moved roots", func() []string {
		roots := discover.Find(s.files, discover.Request{Roots: s.config.Roots()}).Roots
		return slices.DeleteFunc(roots, func(root string) bool { return s.check.Sides.New.Is(root, source.Dir) })
	})
}

// excluder returns the test for the files of a bundle that the settings leave out.
func (s *side) excluder(root string) func(path string) bool {
	by := func(settings *config.Config, ignoreText string) func(string) bool {
		patterns := source.ParsePatterns(root, ignoreText)
		return func(path string) bool { return patterns.Covers(path, false) || settings.Excludes(path) }
	}
	own := by(s.config, s.ignoreText(root))
	if s.noLooserThan == nil {
		return own
	}
	earlier := by(s.noLooserThan.config, s.noLooserThan.earlierIgnoreText(root))
	return func(path string) bool { return own(path) && earlier(path) }
}

// documents lists the Markdown files of a bundle, in record order.
func (s *side) documents(context *bundle.Context) []source.Entry {
	type key struct {
		root   string
		strict bool
	}
	root := context.Root
	return parallel.Once(&s.listings, key{root, context.Strict()}, func() []source.Entry {
		excluded := s.excluder(root)
		managed := ""
		if s.showsManagedFiles(root) {
			managed = bundle.ManagedFolder(root)
		}
		var documents []source.Entry
		s.files.Walk(root, func(entry source.Entry) bool {
			if entry.Kind == source.File && bundle.IsMarkdown(entry.Path) && !excluded(entry.Path) {
				documents = append(documents, entry)
			}
			if entry.Kind != source.Dir || discover.IsSkipped(entry.Path) || entry.Path == managed || s.roots[entry.Path] ||
				context.Lenient() && strings.HasPrefix(source.Base(entry.Path), ".") || !context.Strict() && discover.IsToolSettings(entry.Path) {
				return false
			}
			documents = slices.Grow(documents, len(s.files.List(entry.Path)))
			return true
		})
		return documents
	})
}

// showsManagedFiles reports whether the snapshot lists what `wisk init` installed. Outside git, only its manifest says that those files are not tracked.
func (s *side) showsManagedFiles(root string) bool {
	return s.check.Sides.Hash == nil && discover.IsWiskRoot(root) && s.files.Is(source.Join(source.Parent(root), "manifest.json"), source.File)
}

// holdsMarkdown reports whether a bundle has any document besides the managed ones, even an excluded or ignored one.
func (s *side) holdsMarkdown(root string) (found bool) {
	s.check.Sides.Disk.Walk(root, func(entry source.Entry) bool {
		found = found || entry.Kind == source.File && bundle.IsMarkdown(entry.Path)
		return !found && entry.Path != bundle.ManagedFolder(root)
	})
	return found
}

func (s *side) bundle(root string) *loaded {
	return parallel.Once(&s.bundles, root, func() *loaded { return s.load(root) })
}

// record returns the record of a file in any bundle of the side, or nil.
func (s *side) record(path string) *bundle.Record {
	if root, found := s.roots.Innermost(path); found {
		return s.bundle(root).TrackedAt(path)
	}
	return nil
}

// changesFrom pairs each bundle of an earlier side with its counterpart here, and each new one with an empty one.
func (s *side) changesFrom(earlier *side) []*bundle.Change {
	return parallel.Once(&s.changes, earlier, func() []*bundle.Change {
		oldRoots := slices.DeleteFunc(slices.Clone(earlier.found.Roots), func(root string) bool { return !earlier.files.Is(root, source.Dir) })
		fresh := slices.DeleteFunc(slices.Clone(s.found.Roots), func(root string) bool { return slices.Contains(oldRoots, root) })
		if len(fresh) > 0 {
			// A bundle may have moved into the requested paths from outside them.
			for _, root := range earlier.movedRoots() {
				if !slices.Contains(oldRoots, root) && earlier.files.Is(root, source.Dir) {
					oldRoots = append(oldRoots, root)
				}
			}
		}
		var changes []*bundle.Change
		for _, root := range oldRoots {
			before, newRoot := earlier.bundle(root), root
			if !slices.Contains(s.found.Roots, root) || len(s.bundle(root).Records) == 0 {
				if at := slices.IndexFunc(fresh, func(other string) bool { return sharesIDs(before.Bundle, s.bundle(other).Bundle) }); at >= 0 {
					newRoot, fresh = fresh[at], slices.Delete(slices.Clone(fresh), at, at+1)
				}
			}
			fresh = slices.DeleteFunc(fresh, func(other string) bool { return other == newRoot })
			after := s.bundle(newRoot)
			if before.Wisk && !after.Wisk {
				after = s.loadAs(newRoot, config.Wisk) // deleting the last run does not end the protection of the rest
			}
			changes = append(changes, bundle.NewChange(before.Bundle, after.Bundle))
		}
		for _, root := range fresh {
			after := s.bundle(root)
			changes = append(changes, bundle.NewChange(bundle.New(bundle.Parts{Context: after.Context, Files: earlier.files}), after.Bundle))
		}
		return changes
	})
}

func sharesIDs(before, after *bundle.Bundle) bool {
	return slices.ContainsFunc(before.Records, func(r *bundle.Record) bool {
		other := after.ByID(r.ID, r.Type)
		return other != nil && other.Origin == bundle.Tracked
	})
}

// checkedFiles visits the paths of everything that the side checks.
func (s *side) checkedFiles(visit func(path string)) {
	outside := map[string]bool{}
	s.checked.Range(func(path, _ any) bool {
		outside[path.(string)] = true
		return true
	})
	for _, root := range s.found.Roots {
		var context *bundle.Context
		if s.check.touchesBundles() {
			context = s.bundle(root).Context
		} else {
			context = s.context(root, s.config.Bundle(root).Kind)
		}
		for _, entry := range s.documents(context) {
			if visit(entry.Path); len(outside) > 0 {
				delete(outside, entry.Path)
			}
		}
	}
	for path := range outside {
		visit(path)
	}
}

// keepOldBundles has the new side check the old side's bundles, whatever the change did to their markers.
func (c *check) keepOldBundles() {
	now := c.current
	if len(now.config.Bundles) > 0 {
		return
	}
	for _, files := range c.Sides.Old {
		old := c.oldSide(files)
		for _, root := range old.found.Roots {
			if len(old.config.Bundles) > 0 || now.roots.Hold(root) || !now.files.Is(root, source.Dir) {
				continue
			}
			now.found.Roots = slices.DeleteFunc(now.found.Roots, func(other string) bool {
				return source.Within(other, root) && !old.roots[other] && !discover.IsWiskRoot(other)
			})
			now.found.Roots = append(now.found.Roots, root)
			now.unmarked = append(now.unmarked, root)
			now.roots = source.NewFolders(now.found.Roots)
		}
	}
	slices.Sort(now.found.Roots)
}

// unreadableFolders returns the folders that could not be listed, and are in a bundle or may hold one.
func (s *side) unreadableFolders() []string {
	return slices.DeleteFunc(slices.Clone(s.found.Unreadable), func(dir string) bool {
		inside := source.Join(dir, "index.md")
		if root, inBundle := s.roots.Innermost(dir); inBundle {
			return s.excluder(root)(inside)
		}
		isNamed := slices.Contains(s.check.Paths, dir) || discover.IsUnderWisk(dir)
		return s.files.ListError(dir).Untracked && !isNamed || s.config.Excludes(inside)
	})
}

// unusedSchemas returns the config's schemas for types that no bundle has, requested or not.
func (s *side) unusedSchemas() []lint.UnusedSchema {
	if len(s.config.Schemas) == 0 || !s.check.touchesBundles() {
		return nil
	}
	types := map[string]bool{}
	forAgents := false
	roots := s.found.Roots
	if len(s.check.Paths) > 0 {
		roots = slices.Concat(roots, discover.Find(s.files, discover.Request{Roots: s.config.Roots()}).Roots)
	}
	for _, root := range roots {
		b := s.bundle(root)
		forAgents = forAgents || b.Wisk
		for _, r := range b.Records {
			types[r.Type] = true
		}
		for name := range s.config.Schemas {
			if b.Wisk && assets.Type(name) != nil || b.Declared.HasSpec(name) {
				types[name] = true
			}
		}
	}
	var unused []lint.UnusedSchema
	for _, key := range s.config.SchemaTypes {
		if !types[key.Text] {
			unused = append(unused, lint.UnusedSchema{Place: lint.AtSpan(config.FileName, "schemas", key.Span), Type: key.Text, ForAgents: forAgents, InUse: slices.Sorted(maps.Keys(types))})
		}
	}
	return unused
}

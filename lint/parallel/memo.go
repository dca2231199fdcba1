package parallel

import (
	"sync"
	"sync/atomic"
)

// Memo keeps one value for each key. The zero Memo is empty, and it is safe for concurrent use.
type Memo[K comparable, V any] struct{ cells sync.Map }

type cell[V any] struct {
	once  sync.Once
	value V
	// failure is what building the value panicked with. Everyone who asks gets that panic.
	failure any
}

func (c *cell[V]) get(build func() V) V {
	c.once.Do(func() {
		defer func() { c.failure = recover() }()
		c.value = build()
	})
	if c.failure != nil {
		panic(c.failure)
	}
	return c.value
}

// Get returns the value of a key. It calls build for it once, however many goroutines ask.
func (m *Memo[K, V]) Get(key K, build func() V) V {
	stored, isKnown := m.cells.Load(key)
	if !isKnown {
		stored, _ = m.cells.LoadOrStore(key, new(cell[V]))
	}
	return stored.(*cell[V]).get(build)
}

// Store keeps what has been derived from one owner, such as a bundle. The zero Store is empty.
// It is a list, since it holds few values and there may be thousands of owners.
type Store struct{ first atomic.Pointer[stored] }

type stored struct {
	cell[any]
	key  any
	next *stored
}

func (s *Store) at(key any) *stored {
	for {
		first := s.first.Load()
		for known := first; known != nil; known = known.next {
			if known.key == key {
				return known
			}
		}
		if added := (&stored{key: key, next: first}); s.first.CompareAndSwap(first, added) {
			return added
		}
	}
}

// Derived is a value that is computed once for each owner. It is declared at package level.
type Derived[Owner, V any] struct {
	storeOf func(Owner) *Store
	build   func(Owner) V
}

// Derive declares a value that build computes from an owner, and that the owner's store keeps.
func Derive[Owner, V any](storeOf func(Owner) *Store, build func(Owner) V) *Derived[Owner, V] {
	return &Derived[Owner, V]{storeOf, build}
}

// Of returns the value for an owner.
func (d *Derived[Owner, V]) Of(owner Owner) V {
	kept := d.storeOf(owner).at(d).get(func() any { return d.build(owner) })
	value, _ := kept.(V) // this fails only for a nil interface, which is the zero V
	return value
}

// DerivedByKey is a value that is computed once for each owner and key.
type DerivedByKey[Owner any, K comparable, V any] struct {
	memo  *Derived[Owner, *Memo[K, V]]
	build func(Owner, K) V
}

// DeriveByKey is Derive for a value that also depends on a key.
func DeriveByKey[Owner any, K comparable, V any](
	storeOf func(Owner) *Store, build func(Owner, K) V,
) *DerivedByKey[Owner, K, V] {
	memo := Derive(storeOf, func(Owner) *Memo[K, V] { return new(Memo[K, V]) })
	return &DerivedByKey[Owner, K, V]{memo, build}
}

// Of returns the value for an owner and a key.
func (d *DerivedByKey[Owner, K, V]) Of(owner Owner, key K) V {
	return d.memo.Of(owner).Get(key, func() V { return d.build(owner, key) })
}

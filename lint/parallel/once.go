package parallel

import "sync"

// Once returns the value that build computes for a key. It is computed once, however many goroutines ask for it.
func Once[T any](values *sync.Map, key any, build func() T) T {
	value, known := values.Load(key)
	if !known {
		value, _ = values.LoadOrStore(key, sync.OnceValue(build))
	}
	return value.(func() T)()
}

// Memo keeps one value for each key. The zero Memo is empty, and it is safe for concurrent use.
type Memo[K comparable, V any] struct{ values sync.Map }

// Get returns the value of a key. It calls build for it once, however many goroutines ask.
func (m *Memo[K, V]) Get(key K, build func() V) V { return Once(&m.values, key, build) }

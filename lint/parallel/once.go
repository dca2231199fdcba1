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

package bundle

import "github.com/wisk-lint/wisk-lint/lint/parallel"

// Derive declares, at package level, a value that is computed once for each bundle and that all rules share.
func Derive[V any](build func(*Bundle) V) *parallel.Derived[*Bundle, V] {
	return parallel.Derive(storeOf, build)
}

// DeriveByKey is Derive for a value that also depends on a key, such as a path.
func DeriveByKey[K comparable, V any](build func(*Bundle, K) V) *parallel.DerivedByKey[*Bundle, K, V] {
	return parallel.DeriveByKey(storeOf, build)
}

func storeOf(b *Bundle) *parallel.Store { return &b.derived }

// Package parallel spreads a loop over all cores, and shares work between goroutines.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for every index below count, in no fixed order, and waits for all of them.
func Each(count int, work func(index int)) { EachOn(runtime.GOMAXPROCS(0), count, work) }

// EachOn is Each on a given number of goroutines.
func EachOn(workers, count int, work func(index int)) {
	workers = min(workers, count)
	// Batches keep the workers off each other's cache lines, and are small enough to even out the load.
	batch := min(max(count/(16*max(workers, 1)), 1), 256)
	var next atomic.Int64
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for {
				end := int(next.Add(int64(batch)))
				if end-batch >= count {
					return
				}
				for index := end - batch; index < min(end, count); index++ {
					work(index)
				}
			}
		})
	}
	group.Wait()
}

// Map returns convert's result for each item, in the items' order.
func Map[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	Each(len(items), func(i int) { results[i] = convert(items[i]) })
	return results
}

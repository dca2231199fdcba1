// Package parallel spreads a loop over all cores, and shares work between goroutines.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for every index below count, in no fixed order, and waits for all of them.
// A panic in work goes on in the caller, where it can be recovered.
func Each(count int, work func(index int)) { EachOn(runtime.GOMAXPROCS(0), count, work) }

// Few is a number of small items below which starting goroutines costs more than it saves.
const Few = 64

// EachOfMany is Each for small items.
func EachOfMany(count int, work func(index int)) {
	EachOn(min(runtime.GOMAXPROCS(0), 1+count/Few), count, work)
}

// EachBatch is EachOfMany for work that gains from seeing neighbours together.
func EachBatch(count int, work func(start, end int)) {
	const size = 2 * Few
	Each((count+size-1)/size, func(batch int) { work(batch*size, min(batch*size+size, count)) })
}

// EachOn is Each on a given number of goroutines.
func EachOn(workers, count int, work func(index int)) {
	workers = min(workers, count)
	if workers <= 1 {
		for index := range count {
			work(index)
		}
		return
	}
	// Batches keep the workers off each other's cache lines, and are small enough to even out the load.
	batch := min(max(count/(16*workers), 1), 256)
	var next atomic.Int64
	var group sync.WaitGroup
	var firstPanic atomic.Pointer[any]
	worker := func() {
		defer func() {
			if cause := recover(); cause != nil {
				firstPanic.CompareAndSwap(nil, &cause)
			}
		}()
		for {
			end := int(next.Add(int64(batch)))
			if end-batch >= count {
				return
			}
			for index := end - batch; index < min(end, count); index++ {
				work(index)
			}
		}
	}
	for range workers - 1 {
		group.Go(worker)
	}
	worker() // the caller has a core already, and a stack that has grown
	group.Wait()
	if cause := firstPanic.Load(); cause != nil {
		panic(*cause)
	}
}

// Map returns convert's result for each item, in the items' order.
func Map[T, R any](items []T, convert func(T) R) []R {
	results := make([]R, len(items))
	Each(len(items), func(i int) { results[i] = convert(items[i]) })
	return results
}

// TryMap is Map for a conversion that can fail. It returns the error of the first item that has one.
func TryMap[T, R any](items []T, convert func(T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	errs := make([]error, len(items))
	Each(len(items), func(i int) { results[i], errs[i] = convert(items[i]) })
	return results, cmp.Or(errs...)
}

// Do runs tasks at the same time, and waits for all of them.
func Do(tasks ...func()) { EachOn(len(tasks), len(tasks), func(i int) { tasks[i]() }) }

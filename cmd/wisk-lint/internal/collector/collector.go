// Package collector spares a small heap the frequent collections that Go would give it. Go has no setting for that.
//
// It is a package so that it takes effect before the libraries' initialisers, which come close to causing a collection.
package collector

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// freeHeap is how far the heap may grow without regard to what is live. Most hooks never get there.
	freeHeap = 24 << 20
	// leastHeap is what Go takes for live before its first collection.
	leastHeap = 4 << 20
	// usualPercent is the growth between collections, once the heap is larger.
	usualPercent = 120
)

func init() {
	if os.Getenv("GOGC") != "" {
		return
	}
	percent := 100 * freeHeap / leastHeap
	debug.SetGCPercent(percent)
	go func() {
		const step, longest = 8 * time.Millisecond, time.Second
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for start := time.Now(); percent > usualPercent && time.Since(start) < longest; {
			time.Sleep(step)
			metrics.Read(live)
			bytes := int(live[0].Value.Uint64())
			if lower := 100 * (freeHeap - bytes) / max(bytes, 1); lower < percent {
				percent = max(lower, usualPercent)
				debug.SetGCPercent(percent)
			}
		}
		debug.SetGCPercent(usualPercent)
	}()
}

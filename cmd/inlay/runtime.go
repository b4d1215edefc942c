package main

import (
	"os"
	"runtime"
	"time"
)

// relaxCollector spares a short run its collections: the heap counts as 8 MB
// larger, by memory that is never touched.
func relaxCollector() { ballast = make([]byte, 8<<20) }

var ballast []byte //nolint:unused // it only has to exist

// allowWaits lets many syncs and renames be under way on few cores. Go takes about
// as long as one of them lasts to give a waiting thread's turn to another.
// More threads cost a millisecond, so a run gets them only once it has lasted a while.
func allowWaits() {
	const threads = 16
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) < threads {
		time.AfterFunc(15*time.Millisecond, func() { runtime.GOMAXPROCS(threads) })
	}
}

package apply

import (
	"iter"
	"runtime"
	"sync"
)

const (
	jobsAhead    = 8  // for each core, so that one slow job leaves no core idle
	resultsAhead = 32 // of one job, before it waits for its turn
)

// inOrder does jobs on all cores, and returns what they emit in the order of the
// jobs. Workers get only so far ahead of the consumer, which bounds the memory.
func inOrder[Job, Result any](jobs iter.Seq[Job], work func(job Job, emit func(Result) bool)) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		type task struct {
			job     Job
			results chan Result
		}
		cores := runtime.GOMAXPROCS(0)
		tasks := make(chan task, cores*jobsAhead)
		queue := make(chan chan Result, cores*jobsAhead) // each job's results, in the order of the jobs
		left := make(chan struct{})                      // closed when the consumer has left
		var running sync.WaitGroup
		defer running.Wait()
		defer close(left)
		running.Go(func() {
			defer close(queue)
			defer close(tasks)
			for job := range jobs {
				results := make(chan Result, resultsAhead)
				if !send(queue, results, left) || !send(tasks, task{job, results}, left) {
					return
				}
			}
		})
		for range cores {
			running.Go(func() {
				for t := range tasks {
					if !isClosed(left) {
						work(t.job, func(r Result) bool { return send(t.results, r, left) })
					}
					close(t.results)
					runtime.Gosched() // the workers fill every core, so the consumer needs a turn
				}
			})
		}
		for results := range queue {
			for r := range results {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// send reports false, without waiting any longer, once the consumer has left.
func send[T any](to chan<- T, value T, left <-chan struct{}) bool {
	select {
	case to <- value:
		return !isClosed(left)
	case <-left:
		return false
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/inlay/inlay/apply"
)

const barWidth = 24

// showProgress draws a bar for the files among inputs, if s is a terminal and they
// take long enough. The function that it returns takes the bar away.
func (s *stream) showProgress(inputs []apply.Input) (stop func()) {
	if !s.terminal {
		return func() {}
	}
	var read atomic.Int64
	var total int64
	for _, in := range inputs {
		total += in.Size()
	}
	if total == 0 {
		return func() {}
	}
	for i := range inputs {
		inputs[i].OnRead = func(n int) { read.Add(int64(n)) }
	}
	done := make(chan struct{})
	ticker := time.NewTicker(100 * time.Millisecond)
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				s.drawProgress(min(read.Load(), total), total, len(inputs))
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		drawing.Wait()
		s.screen.Lock()
		defer s.screen.Unlock()
		s.wipeProgress()
	}
}

func (s *stream) drawProgress(read, total int64, files int) {
	s.screen.Lock()
	defer s.screen.Unlock()
	if s.screen.midLine {
		return
	}
	full := int(read * barWidth / total)
	bar := strings.Repeat("#", full) + strings.Repeat("-", barWidth-full)
	percent := read * 100 / total
	_, _ = fmt.Fprintf(s.file, "\r[%s] %3d%% of %s, %.1f MB", bar, percent, plural(files, "file"), float64(total)/1e6)
	s.screen.progress = true
}

// wipeProgress takes the bar off the screen, whose lock the caller holds.
func (s *stream) wipeProgress() {
	if s.screen.progress {
		_, _ = io.WriteString(s.file, "\r\x1b[K")
		s.screen.progress = false
	}
}

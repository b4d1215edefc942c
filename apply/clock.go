package apply

import (
	"sync"
	"time"
)

// A clock tells when the next run of a batch began. The first begins with the
// batch, since the model may be at work long before its first byte. A later one
// begins with its first bytes: between the turns of an open stream, the user and
// the model's other tools change files as they please.
type clock struct {
	mu      sync.Mutex
	start   time.Time
	waiting bool // a run has ended, and nothing has been read since
}

func newClock() *clock { return &clock{start: time.Now()} }

func (c *clock) began() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.start
}

func (c *clock) endRun() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.start = time.Now()
	c.waiting = true
}

func (c *clock) read() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting {
		c.start = time.Now()
		c.waiting = false
	}
}

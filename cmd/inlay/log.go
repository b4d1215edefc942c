package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/inlay/inlay/guard"
)

const (
	// logScreenful is how many sessions a terminal is shown, unless a number is given.
	logScreenful = 20
	// logFiles is how many of a session's files a person is shown.
	logFiles = 8
	// largeStore is the size from which the log says how to prune.
	largeStore = 100 << 20
)

func logCommand(c *console, flags *pflag.FlagSet) action {
	count := flags.IntP("max-count", "n", 0, "list at most `N` sessions (default: 20 on a terminal, and otherwise all)")
	g := newGuarded(c, flags)
	return func(ctx context.Context, paths []string) (int, error) {
		limit := math.MaxInt
		switch {
		case flags.Changed("max-count") && *count < 1:
			return 0, errors.New("--max-count is a positive number")
		case flags.Changed("max-count"):
			limit = *count
		case c.out.terminal:
			limit = logScreenful
		}
		return g.do(ctx, func(ctx context.Context) error { return g.log(ctx, paths, limit) })
	}
}

func (g *guarded) log(ctx context.Context, paths []string, limit int) error {
	entries, err := g.Log(ctx, paths, limit)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if g.json {
			printJSON(g.out, entry)
		} else {
			g.out.print(g.out.logEntry(entry))
		}
	}
	if len(entries) == 0 && len(paths) > 0 {
		g.announce("no session has changed " + strings.Join(paths, " or "))
	} else if len(entries) == 0 {
		g.announce("there is no session here yet; inlay apply and inlay guard pre make them")
	}
	if len(entries) == logScreenful && limit == logScreenful {
		g.announce("there may be older sessions; -n lists more")
	}
	if size := g.StoreSize(); size >= largeStore {
		g.announce(fmt.Sprintf("the sessions take %d MB; inlay guard prune --older-than 30d frees the old ones", size>>20))
	}
	return nil
}

func (s *stream) logEntry(entry guard.LogEntry) string {
	files := entry.Files
	if entry.Status == guard.Opened {
		files = entry.Paths
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %-14s  %-7s  %s\n",
		s.paint(yellow, entry.ID), age(time.Since(entry.Time)), stateWord(entry.Status), s.paint(bold, entry.Comment))
	for _, path := range files[:min(len(files), logFiles)] {
		out.WriteString("    " + escapeLine(path) + "\n")
	}
	if more := len(files) - logFiles; more > 0 {
		out.WriteString("    and " + plural(more, "more file") + "\n")
	}
	return out.String()
}

// stateWord is what people call a session's status.
func stateWord(status guard.Status) string {
	if status == guard.Closed {
		return "applied"
	}
	return string(status)
}

// age words a duration by its largest unit, as in "3 hours ago".
func age(since time.Duration) string {
	const day = 24 * time.Hour
	units := []struct {
		name   string
		length time.Duration
	}{{"year", 365 * day}, {"month", 30 * day}, {"day", day}, {"hour", time.Hour}, {"minute", time.Minute}}
	for _, unit := range units {
		if since >= unit.length {
			return plural(int(since/unit.length), unit.name) + " ago"
		}
	}
	return "just now"
}

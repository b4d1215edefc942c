package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"
)

// A job is a command, with what comes before and after it untimed.
type job struct {
	dir           string
	args, env     []string
	stdin         string // a file
	before, after func()
}

func (j job) command() *exec.Cmd {
	cmd := exec.Command(j.args[0], j.args[1:]...)
	cmd.Dir = j.dir
	cmd.Env = append(os.Environ(), j.env...)
	return cmd
}

func (j job) runInto(stdout io.Writer) time.Duration {
	if j.before != nil {
		j.before()
	}
	var stderr bytes.Buffer
	cmd := j.command()
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	if j.stdin != "" {
		file := must(os.Open(j.stdin))
		defer func() { check(file.Close()) }()
		cmd.Stdin = file
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Panicf("%.200q: %v\n%.2000s", j.args, err, &stderr)
	}
	took := time.Since(start)
	if j.after != nil {
		j.after()
	}
	return took
}

func (j job) run() time.Duration { return j.runInto(nil) }

// cpuTime runs the command, and returns its user and system time.
func (j job) cpuTime() time.Duration {
	cmd := j.command()
	check(cmd.Run())
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func (j job) output() string {
	var out bytes.Buffer
	j.runInto(&out)
	return out.String()
}

func git(dir string, args ...string) string {
	return job{dir: dir, args: append([]string{"git"}, args...)}.output()
}

// medians lets the contenders take turns, so that they meet the same machine.
func (b *bench) medians(contenders ...func() time.Duration) []time.Duration {
	times := make([][]time.Duration, len(contenders))
	for range b.runs {
		for i, run := range contenders {
			times[i] = append(times[i], run())
		}
	}
	medians := make([]time.Duration, len(times))
	for i := range times {
		slices.Sort(times[i])
		medians[i] = times[i][b.runs/2]
	}
	return medians
}

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1e3) }

func ratio(a, b float64) string { return fmt.Sprintf("%.2f", a/b) }

// rate is in MB a second.
func rate(size int, d time.Duration) float64 { return float64(size) / 1e6 / d.Seconds() }

func mbs(rate float64) string { return fmt.Sprintf("%.0f MB/s", rate) }

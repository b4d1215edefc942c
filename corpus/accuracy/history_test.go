package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestHistoryTargets(t *testing.T) {
	if exec.Command("git", "cat-file", "-e", firstRelease).Run() != nil {
		t.Skip("this copy of the source lacks the repository's history")
	}
	var out strings.Builder
	if err := reportHistories(&out, config{seed: 1, histories: []string{firstRelease}, misses: &out}); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
}

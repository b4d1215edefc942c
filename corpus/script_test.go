//go:build unix

package corpus_test

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
)

// `go test -fuzz` passes when no target matches, so a misspelt name would fuzz nothing in silence.
func TestTheFuzzScriptRefusesAnUnknownTarget(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("sh", "fuzz", "1s", "Nope").CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 2 {
		t.Errorf("got %v, want exit status 2", err)
	}
	for _, want := range []string{"there is no target Nope", "Chunking"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
}

//go:build unix

package guard

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestErrorsIsFindsEachReason(t *testing.T) {
	t.Parallel()
	err := fmt.Errorf("wrapped: %w", Refusals{{Code: Staged}, {Code: Stale}})
	for reason, want := range map[Reason]bool{Staged: true, Stale: true, Missing: false} {
		if got := errors.Is(err, reason); got != want {
			t.Errorf("errors.Is(err, %s) = %v", reason, got)
		}
	}
}

func TestRefusalsCarryARemedyAndNameNoFlag(t *testing.T) {
	t.Parallel()
	s := busyRepo(t)
	ctx := t.Context()
	check := func(want Remedy, err error) {
		t.Helper()
		refusals, _ := errors.AsType[Refusals](err)
		if len(refusals) != 1 || refusals[0].Remedy != want || strings.Contains(err.Error(), " --") {
			t.Errorf("got %#v, want the remedy %q and no flag", err, want)
		}
	}
	check(NameRoot, errorOf(s.open().Post(ctx, "", "")))
	check(StripPrefix, errorOf(s.open().Resolve("../x", true)))
	check(AllowStaged, errorOf(s.open().Write(ctx, s.batch(plain, "staged", "x"))))
	check("", errorOf(s.open().Write(ctx, s.batch(committed, "staged", "x"))))
	check(NameOutFolder, s.open().Export(s.path("old"), nil))

	small := s.open()
	small.MaxFile = 1
	check(RaiseMaxFile, errorOf(small.Read("edit")))

	s.write(plain, "edit", "theirs")
	s.put("edit", "mine")
	check(Force, errorOf(s.open().Undo(ctx, "", false)))

	for range 2 {
		s.ok(errorOf(s.open().Pre(ctx, "", []string{"edit"}, plain)))
	}
	check(NameSession, errorOf(s.open().Post(ctx, "", "")))
}

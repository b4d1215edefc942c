package corpus_test

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/corpus"
	"github.com/inlay/inlay/parse"
	"github.com/inlay/inlay/parse/change"
)

// The fuzzer chooses options by the bits of one byte. Saved inputs hold these values, so add new ones at the end.
const (
	bitStrict uint8 = 1 << iota
	bitByteExact
	bitEach
	bitAllFormats
	bitLowLimits
	bitPartial
	bitAllowRepeat
)

func readOptions(bits uint8) (opts adapters.Options) {
	opts.Strict = bits&bitStrict != 0
	opts.ByteExact = bits&bitByteExact != 0
	opts.Each = bits&bitEach != 0
	if bits&bitAllFormats != 0 {
		opts.Formats, _ = adapters.Select("all")
	}
	if bits&bitLowLimits != 0 {
		opts.Limits = parse.Limits{Block: 300, Total: 500, Changes: 3, Depth: 5}
	}
	return opts
}

func FuzzChunking(f *testing.F) {
	for i, c := range allCases(f) {
		choices := []uint8{0, bitAllFormats, bitLowLimits, bitAllFormats | bitLowLimits}
		f.Add(c.Reply, choices[i%len(choices)], uint64(i))
	}
	f.Fuzz(func(t *testing.T, reply string, bits uint8, seed uint64) {
		opts := readOptions(bits)
		whole := parsed(t, strings.NewReader(reply), opts)
		if got := parsed(t, corpus.Chunks(reply, 1), opts); got != whole {
			t.Fatalf("byte by byte:\n%s\nwhole:\n%s", got, whole)
		}
		if got := parsed(t, corpus.RandomChunks(reply, seed), opts); got != whole {
			t.Fatalf("in random chunks:\n%s\nwhole:\n%s", got, whole)
		}
		if reply == "" || !utf8.ValidString(reply) {
			return
		}
		// Nor does it matter where a provider cuts its deltas.
		opts.Limits = parse.Limits{}
		provider := corpus.Providers()[seed%uint64(len(corpus.Providers()))]
		inDeltas := func(size int) []change.Event {
			stream, end := provider.Frame(reply, size)
			return withoutPlaces(stream+end, opts)
		}
		if small, one := inDeltas(1+int(seed%7)), inDeltas(len(reply)); !reflect.DeepEqual(small, one) {
			t.Fatalf("%s in small deltas:\n%s\nin one:\n%s", provider.Name, show(small), show(one))
		}
	})
}

// withoutPlaces keeps of a note or a problem only its code and path, since messages name lines.
func withoutPlaces(input string, opts adapters.Options) (events []change.Event) {
	for e := range adapters.Read("-", strings.NewReader(input), opts) {
		e.Pos = change.Pos{}
		if e.Note != nil {
			e.Note = &change.Note{Code: e.Note.Code, Path: e.Note.Path, Since: e.Note.Since}
		} else if e.Problem != nil {
			e.Problem = &change.Problem{Code: e.Problem.Code, Path: e.Problem.Path}
		}
		events = append(events, e)
	}
	return events
}

func show(events []change.Event) string {
	var out strings.Builder
	for _, e := range events {
		_ = change.NewEncoder(&out).Encode(e)
	}
	return out.String()
}

// inOddSeeds sets bit for every other seed.
func inOddSeeds(i int, bit uint8) uint8 {
	if i%2 == 1 {
		return bit
	}
	return 0
}

func FuzzRoundTrip(f *testing.F) {
	for i, c := range allCases(f) {
		f.Add(c.Reply, inOddSeeds(i, bitAllFormats))
	}
	f.Fuzz(func(t *testing.T, reply string, bits uint8) {
		opts := readOptions(bits &^ bitEach) // the IR already marks where each run ends
		want := withoutPlaces(reply, opts)
		first := parsed(t, strings.NewReader(reply), opts)
		if got := withoutPlaces(first, adapters.Options{}); !reflect.DeepEqual(got, want) {
			t.Fatalf("read back:\n%s\nwant:\n%s", show(got), show(want))
		}
		if again := parsed(t, strings.NewReader(first), adapters.Options{}); again != first {
			t.Fatalf("printed again:\n%s\nwant:\n%s", again, first)
		}
	})
}

// FuzzCost repeats a piece of a reply, and compares the cost of two sizes, to read and to fit.
func FuzzCost(f *testing.F) {
	for i, c := range allCases(f) {
		quarter := i % 4
		from, to := len(c.Reply)*quarter/4, len(c.Reply)*(quarter+1)/4
		f.Add(c.Reply[:from], c.Reply[from:to], c.Reply[to:], inOddSeeds(i, bitAllFormats))
		f.Add("", c.Reply, "", inOddSeeds(i, bitAllowRepeat))
	}
	for _, format := range adapters.Formats() {
		for _, opener := range format.Openers {
			f.Add("", opener.Text, "", bitAllFormats)
			f.Add("", opener.Text+` path="a" file_path="a">`+"\n", "", bitAllFormats)
		}
	}
	starts := []string{
		"", "a ", `{"action":"change_file","properties":`, "data: ", `[{"role":"assistant","content":`,
		"<think>\n", "```\n", "--- a\n+++ a\n@@\n",
	}
	for _, start := range starts {
		for _, piece := range []string{"[", `{"a":`, `"`, "x", " ", "\n", "`", "<"} {
			f.Add(start, piece, "", bitAllFormats)
		}
	}
	f.Add("<proposed_file_replace file_path=\"", "a/", "f\">x</proposed_file_replace>", uint8(0))
	tree := corpus.Tree{"f": corpus.Plain("a\nb\nc\n"), "a": corpus.Plain(strings.Repeat("x\n\ty\n", 20))}.FS()
	// Time is judged only while fuzzing; as a plain test this counts bytes allocated.
	timed := flag.Lookup("test.fuzz").Value.String() != ""
	f.Fuzz(func(t *testing.T, start, piece, end string, bits uint8) {
		const small, growth = 8 << 10, 8
		mayBeGzip := strings.HasPrefix(start+piece, "\x1f") // which can rightly grow faster than its input
		if piece == "" || len(piece) > small || mayBeGzip {
			return
		}
		measure := func(size int) (uint64, time.Duration) {
			opts := apply.Options{
				Tree: tree, Read: readOptions(bits), KeepGoing: true, AllowRepeat: bits&bitAllowRepeat != 0,
			}
			return costOf(t.Context(), start+strings.Repeat(piece, size/len(piece))+end, opts)
		}
		smallBytes, smallTime := measure(small)
		largeBytes, largeTime := measure(small * growth)
		if largeBytes > 3*growth*smallBytes+2<<20 {
			t.Fatalf("%d times the input allocates %d bytes in place of %d", growth, largeBytes, smallBytes)
		}
		// Only a gap that stays, try after try, is not noise.
		for try := 0; timed && largeTime > 3*growth*smallTime+5*time.Millisecond; try++ {
			if try == 10 {
				t.Fatalf("%d times the input takes %v in place of %v", growth, largeTime, smallTime)
			}
			_, again := measure(small * growth)
			_, smallTime = measure(small)
			largeTime = min(largeTime, again)
		}
	})
}

func costOf(ctx context.Context, input string, opts apply.Options) (allocated uint64, took time.Duration) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	for range apply.Runs(ctx, []apply.Input{{Name: "-", Reader: corpus.Chunks(input, 61)}}, opts) {
		continue
	}
	took = time.Since(start)
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc, took
}

// FuzzApply applies a reply to a tree that has the fuzzer's file, and links that lead astray.
func FuzzApply(f *testing.F) {
	if runtime.GOOS != "linux" {
		f.Skip("it needs symlinks, Unix modes, and a file system that takes any name and tells case apart")
	}
	for _, c := range allCases(f) {
		name, text := "f", ""
		for path, file := range c.Before {
			if file.Mode.IsRegular() && (text == "" || path < name) {
				name, text = path, file.Text
			}
		}
		f.Add(c.Reply, name, text, uint8(0))
	}
	base := scratch(f)
	root := filepath.Join(base, "root")
	git(f, base, "init", "-q", root)
	must(f, corpus.Tree{"outside/keep.txt": corpus.Plain("keep\n")}.Write(base))
	fixtures := corpus.Tree{
		"out": {Mode: fs.ModeSymlink, Text: "../outside"}, "g": {Mode: fs.ModeSymlink, Text: ".git"},
		"link": {Mode: fs.ModeSymlink, Text: "lib/run.sh"}, "lib/run.sh": {Mode: 0o750, Text: "a\r\nb\r\nc"},
	}
	must(f, fixtures.Write(root))
	f.Fuzz(func(t *testing.T, reply, name, text string, bits uint8) {
		first, _, _ := strings.Cut(name, "/")
		isPortable := fs.ValidPath(name) && len(name) <= 100 && !strings.ContainsAny(name, "\x00\\:")
		reserved := []string{".", ".git", "out", "g", "link", "lib", "guarded-edit.ignore"}
		if !isPortable || slices.Contains(reserved, strings.ToLower(first)) {
			return
		}
		before := corpus.Tree{name: corpus.Plain(text)}
		must(t, before.Write(root))
		defer func() { must(t, os.RemoveAll(filepath.Join(root, first))) }()
		maps.Copy(before, fixtures)
		outside := beyond(t, base)
		opts := apply.Options{
			Root: root, Read: readOptions(bits), KeepGoing: true,
			Partial: bits&bitPartial != 0, AllowRepeat: bits&bitAllowRepeat != 0,
		}
		var sessions int
		inputs := []apply.Input{{Name: "-", Reader: strings.NewReader(reply)}}
		for report := range apply.Runs(t.Context(), inputs, opts) {
			wrote := report.Status == apply.Applied || report.Status == apply.Partial
			if report.Status == apply.Failed || wrote != (report.Session != nil) {
				t.Errorf("the status is %s, and the session %v: %v", report.Status, report.Session, report.Err())
			} else if wrote {
				sessions++
			}
		}
		if now := beyond(t, base); !maps.Equal(now, outside) {
			t.Fatalf("outside the root or inside .git there is now %v", now)
		}
		for range sessions {
			undo(t, root)
		}
		must(t, before.Expect(root))
	})
}

// beyond returns what a run must never touch: all but the root's files and the guard's store.
func beyond(t *testing.T, base string) corpus.Tree {
	t.Helper()
	found := corpus.Tree{}
	must(t, fs.WalkDir(os.DirFS(base), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isStore := name == "root/.git/.guarded-edit"
		isInWorkTree := filepath.Dir(name) == "root" && name != "root/.git"
		mayChange := isStore || isInWorkTree
		switch {
		case mayChange && entry.IsDir():
			return fs.SkipDir
		case mayChange:
			return nil
		case entry.IsDir():
			found[name] = corpus.File{Mode: fs.ModeDir}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		found[name] = corpus.File{Mode: info.Mode(), Text: fmt.Sprint(info.Size(), info.ModTime())}
		return nil
	}))
	return found
}

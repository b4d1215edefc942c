package main

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/envelope"
)

// readFlags declares the flags that say how an input is read.
func readFlags(flags *pflag.FlagSet, opts *adapters.Options) {
	var formats []string
	flags.Func("format", "look only for this `LIST` of edit formats; \"default\" and \"all\" are names too", func(list string) (err error) {
		formats = append(formats, splitList(list)...)
		opts.Formats, err = adapters.Select(formats...)
		return err
	})
	flags.Func("input", "the `KIND` of stream or transcript, in place of detection", func(kind string) error {
		opts.Input = envelope.Kind(kind)
		return nil
	})
	flags.Func("turns", "only this `RANGE` of the turns that hold a change: 3, 2-5, 2- or last", func(text string) (err error) {
		opts.Turns, err = adapters.ParseTurns(text)
		return err
	})
	flags.BoolVar(&opts.Each, "each", false, "make every turn a run of its own, for a stream that stays open")
	flags.StringVar(&opts.StripPrefix, "strip-prefix", "", "make the reply's paths under `DIR`, such as /workspace, relative")
	flags.BoolVar(&opts.Strict, "strict", false, "no repairs and no tolerant matching")
	flags.BoolVar(&opts.ByteExact, "byte-exact", false, "no handling of line endings or final newlines")
	flags.Func("max-block", "the largest block or target file, as a `SIZE` (default 64M)", limit(&opts.Limits.Block))
	flags.Func("max-total", "the `SIZE` of all the changes of a run (default 1G)", limit(&opts.Limits.Total))
	flags.Func("max-changes", "at most `N` changes in a run (default 100000)", limit(&opts.Limits.Changes))
	flags.Func("max-depth", "JSON nested at most `N` deep (default 1000)", limit(&opts.Limits.Depth))
}

func kindNames() string {
	var names []string
	for _, kind := range envelope.Kinds() {
		names = append(names, string(kind))
	}
	return strings.Join(names, ", ")
}

func splitList(list string) []string { return strings.Split(strings.ReplaceAll(list, " ", ""), ",") }

// limit reads a number that may end in K, M or G.
func limit(into *int) func(string) error {
	return func(text string) error {
		digits, shift := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 0
		if unit := strings.IndexAny(digits, "KMG"); unit >= 0 && unit == len(digits)-1 {
			digits, shift = digits[:unit], 10*(1+strings.IndexByte("KMG", digits[unit]))
		}
		n, err := strconv.Atoi(digits)
		if err != nil || n <= 0 || n > math.MaxInt>>(shift+2) {
			return errors.New("give a positive number, such as 500, 128M or 2G")
		}
		*into = n << shift
		return nil
	}
}

// findInputs returns the inputs that args name; "-", or no name, is standard input.
func (c *console) findInputs(ctx context.Context, args []string) (inputs []apply.Input) {
	if len(args) == 0 {
		args = []string{"-"}
	}
	for _, name := range args {
		if name == "-" {
			inputs = append(inputs, apply.Input{Name: name, Reader: c.stdin(ctx)})
		} else {
			inputs = append(inputs, apply.Find(name)...)
		}
	}
	return inputs
}

// stdin returns standard input, with reads that end when ctx does.
func (c *console) stdin(ctx context.Context) io.Reader {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		c.err.linef("inlay: reading the reply from the terminal; paste it, and end it with Ctrl-D")
	}
	if info, err := os.Stdin.Stat(); ctx.Done() == nil || err != nil || info.Mode().IsRegular() {
		return os.Stdin
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.CopyBuffer(w, struct{ io.Reader }{os.Stdin}, make([]byte, 64<<10))
		w.CloseWithError(err)
	}()
	return r
}

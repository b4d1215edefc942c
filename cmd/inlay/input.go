package main

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/inlay/inlay/adapters"
	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/envelope"
)

// readFlags declares the flags that say how an input is read.
func readFlags(flags *pflag.FlagSet, opts *adapters.Options) {
	var formats []string
	addFormats := func(list string) (err error) {
		formats = append(formats, splitList(list)...)
		opts.Formats, err = adapters.Select(formats...)
		return err
	}
	setTurns := func(text string) (err error) {
		opts.Turns, err = adapters.ParseTurns(text)
		return err
	}
	flags.Func("format", "look only for this `LIST` of edit formats; \"default\" and \"all\" are names too", addFormats)
	flags.Func("input", "the `KIND` of stream or transcript, in place of detection", func(kind string) error {
		opts.Input = envelope.Kind(kind)
		return nil
	})
	flags.Func("turns", "only this `RANGE` of the turns that hold a change: 3, 2-5, 2- or last", setTurns)
	flags.BoolVar(&opts.Each, "each", false, "make every turn a run of its own, for a stream that stays open")
	flags.StringVar(&opts.StripPrefix, "strip-prefix", "",
		"make the reply's paths under `DIR`, such as /workspace, relative")
	flags.BoolVar(&opts.Strict, "strict", false, "no repairs and no tolerant matching")
	flags.BoolVar(&opts.ByteExact, "byte-exact", false, "no handling of line endings or final newlines")
	flags.Func("max-block", "the largest block or target file, as a `SIZE` (default 64M)", limit(&opts.Limits.Block))
	flags.Func("max-total", "the `SIZE` of all the changes of a run (default 1G)", limit(&opts.Limits.Total))
	flags.Func("max-changes", "at most `N` changes in a run (default 100000)", limit(&opts.Limits.Changes))
	flags.Func("max-depth", "JSON nested at most `N` deep (default 1000)", limit(&opts.Limits.Depth))
}

func kindNames() []string {
	var names []string
	for _, kind := range envelope.Kinds() {
		names = append(names, string(kind))
	}
	return names
}

func splitList(list string) []string { return strings.Split(strings.ReplaceAll(list, " ", ""), ",") }

// sizeUnits are the suffixes of a size.
var sizeUnits = map[string]int{
	"": 1, "B": 1,
	"K": 1 << 10, "KB": 1 << 10, "KI": 1 << 10, "KIB": 1 << 10,
	"M": 1 << 20, "MB": 1 << 20, "MI": 1 << 20, "MIB": 1 << 20,
	"G": 1 << 30, "GB": 1 << 30, "GI": 1 << 30, "GIB": 1 << 30,
}

// limit returns the setter of a flag whose number may end in K, M or G.
func limit(into *int) func(string) error {
	const largest = math.MaxInt / 4 // so that sums of limits cannot overflow
	return func(text string) error {
		digits := strings.TrimRightFunc(text, unicode.IsLetter)
		unit, known := sizeUnits[strings.ToUpper(text[len(digits):])]
		n, err := strconv.Atoi(digits)
		if err != nil || !known || n <= 0 || n > largest/unit {
			return errors.New("give a positive number, such as 500, 128M or 2G")
		}
		*into = n * unit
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
		// The wrapper hides the file's WriteTo, which would not use the larger buffer.
		_, err := io.CopyBuffer(w, struct{ io.Reader }{os.Stdin}, make([]byte, 64<<10))
		w.CloseWithError(err)
	}()
	return r
}

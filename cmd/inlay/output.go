package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/inlay/inlay/apply"
	"github.com/inlay/inlay/parse/change"
)

// openReport creates the file of --report. It comes before the run, so that a bad name changes nothing.
func (a *applier) openReport(inputs []apply.Input) (err error) {
	if a.reportName == "" {
		return nil
	}
	if isInput(a.reportName, inputs) {
		return fmt.Errorf("--report would overwrite the input %s", a.reportName)
	}
	a.reportFile, err = os.Create(a.reportName)
	return err
}

// isInput reports whether name is a plain file that is also one of the inputs.
func isInput(name string, inputs []apply.Input) bool {
	file, err := os.Stat(name)
	if err != nil || !file.Mode().IsRegular() {
		return false
	}
	return slices.ContainsFunc(inputs, func(in apply.Input) bool {
		info, err := os.Stat(in.Name)
		if in.Reader != nil {
			info, err = os.Stdin.Stat()
		}
		return err == nil && os.SameFile(file, info)
	})
}

func (a *applier) closeReport() error {
	if a.reportFile == nil {
		return nil
	}
	return errors.Join(a.reportErr, a.reportFile.Close())
}

const notUTF8 = "the diff is not UTF-8, so JSON cannot hold it; without --json it is printed as it is"

// A reportLine is a report as --json prints it.
type reportLine struct {
	*apply.Report
	Feedback string `json:"feedback,omitempty"`
}

func (a *applier) lineOf(report *apply.Report) reportLine {
	line := reportLine{Report: advisedReport(report)}
	if !utf8.ValidString(report.Diff) {
		line.Diff = ""
		line.Notes = append(line.Notes, &change.Note{Code: change.Info, Message: notUTF8})
	}
	if a.feedback || a.events {
		line.Feedback = report.Feedback()
	}
	return line
}

// emit writes a run's report in each form that the flags ask for.
func (a *applier) emit(report *apply.Report, ofSeveral bool) {
	if a.reportFile != nil && a.reportErr == nil {
		// Others may read the file, and git may take it in.
		a.reportErr = writeJSON(a.reportFile, a.lineOf(report.WithoutSecrets()))
	}
	line := a.lineOf(report)
	switch {
	case a.events:
		a.log.report(line)
	case a.json:
		printJSON(a.out, line)
	case a.tee != "" || line.Feedback != "": // standard output is taken
		a.err.diff(escape(report.Diff))
	default:
		a.out.diff(report.Diff)
	}
	a.showReport(report, ofSeveral)
	if !a.json && !a.events && line.Feedback != "" {
		if a.tee != "" {
			line.Feedback = "\n" + line.Feedback
		}
		_, _ = io.WriteString(a.out.data(), line.Feedback)
	}
}

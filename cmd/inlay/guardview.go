package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/inlay/inlay/guard"
)

func field(label, value string) string {
	return fmt.Sprintf("%-16s%s\n", label+":", escapeLine(value))
}

func sessionText(s *guard.Session) string {
	where := "in the guard's own store, not on the branch"
	if s.OnBranch {
		where = "on the branch"
	}
	paths := make([]string, len(s.Paths))
	for i, p := range s.Paths {
		paths[i] = guard.Quote(p)
	}
	return field("Session", s.ID) +
		field("Comment", s.Comment) +
		field("Status", string(s.Status)) +
		field("Paths", strings.Join(paths, " ")) +
		field("PRE", s.Pre+"  "+s.PreComment) +
		field("POST", cmp.Or(s.Post, "none")+"  "+s.PostComment) +
		field("Snapshots", where)
}

func reportText(r *guard.Report) string {
	exclusions := r.ExclusionFile
	if !r.HasExclusionFile {
		exclusions += " (not there, so only the built-in rules apply)"
	}
	return field("Repository", r.Repository) + sessionText(r.Session) + field("Exclusion file", exclusions) +
		"\nRecent commits on these paths:\n" + commitsText(r.Recent, "  ") +
		"\nRecent sessions:\n" + sessionsText(r.Sessions, "  ") +
		"\nRollback is supported.\n" + rollbackText(r.Rollback)
}

func commitsText(commits []guard.Commit, indent string) string {
	var out strings.Builder
	for _, c := range commits {
		out.WriteString(indent + short(c.ID) + "  " + escapeLine(c.Subject) + "\n")
	}
	return cmp.Or(out.String(), indent+"none\n")
}

func sessionsText(sessions []*guard.Session, indent string) string {
	var out strings.Builder
	for _, s := range sessions {
		fmt.Fprintf(&out, "%s%s  %s  %-6s  %s (%s; PRE %s, POST %s)\n",
			indent, s.ID, s.Time.Local().Format(time.DateTime), s.Status, escapeLine(s.Comment),
			plural(len(s.Paths), "path"), short(s.Pre), short(s.Post))
	}
	return cmp.Or(out.String(), indent+"none\n")
}

// rollbackText puts each command, which the guard has quoted, on a line of its own.
func rollbackText(ways []guard.Rollback) string {
	var out strings.Builder
	for _, way := range ways {
		out.WriteString(way.Purpose + ":\n  " + strings.Join(way.Commands, "\n  ") + "\n")
	}
	return out.String()
}

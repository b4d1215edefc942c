package plan_test

import (
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/plan"
	"github.com/inlay/inlay/parse/change"
)

func TestPlacement(t *testing.T) {
	first := func(c *change.Change) { c.Place = change.First }
	check(t, plan.Options{}, []rule{
		{"in order", "a\n", do{replace("a", "b"), replace("b", "c")}, "c\n", ""},
		{"two spellings", "a\n", do{replace("a", "b"), in("x/../f", replace("b", "c"))}, "c\n", ""},
		{"absent", "a\n", do{replace("b", "c")}, "", "no_match"},
		{"twice", "a a\n", do{replace("a", "b")}, "", "ambiguous"},
		{"overlapping", "aaa\n", do{replace("aa", "b")}, "", "ambiguous"},
		{"overlapping lines", "a\na\na\n", do{onLines("a\na\n", "")}, "", "ambiguous"},
		{"empty search", "a\n", do{replace("", "b")}, "", "malformed"},
		{"empty block", "", do{block("\n", "b\n")}, "", "malformed"},
		{"whole lines only", "ab\nb\nba\n", do{onLines("b\n", "x\n")}, "ab\nx\nba\n", ""},
		{"a block takes its newline", "a\nb\nc\n", do{block("b\n", "")}, "a\nc\n", ""},
		{"a block in a line", "f(a)\n", do{block("a\n", "b\n")}, "", "no_match"},
		{"a hint decides", "a\na\n", do{with(onLines("a\n", "b\n"), func(c *change.Change) { c.Start = 2 })},
			"a\nb\n", ""},
		{"a wrong hint is no harm", "a\nc\n", do{with(onLines("a\n", "b\n"), func(c *change.Change) { c.Start = 9 })},
			"b\nc\n", ""},
		{"first after the last", "a b a\n", do{with(replace("b", "x"), first), with(replace("a", "y"), first)},
			"a x y\n", ""},
		{"every", "aaa a\n", do{every("aa", "b"), every("a", "aa")}, "baa aa\n", "(info)"},
		{"every of many", strings.Repeat("aa", 5000) + "a", do{every("aa", "b")}, strings.Repeat("b", 5000) + "a",
			"(info)"},
		{"every of none", "a\n", do{every("b", "c")}, "", "no_match"},
		{"all problems are told", "a\na\n", do{replace("b", ""), replace("a", "")}, "", "no_match ambiguous"},
	})
	check(t, plan.Options{Unique: true}, []rule{
		{"unique overrides every", "a a\n", do{every("a", "b")}, "", "ambiguous"},
		{"unique overrides first", "a a\n", do{with(replace("a", "b"), first)}, "", "ambiguous"},
	})
	check(t, plan.Options{MaxFile: 8}, []rule{
		{"grows too large", "a\n", do{appendTo("123456789")}, "", "too_large"},
		{"every grows too large", "aaa\n", do{every("a", "bbb")}, "", "too_large"},
	})
}

func TestHunks(t *testing.T) {
	type hunk = change.Hunk
	const twice = "func a\nx\nfunc b\nx\n"
	check(t, plan.Options{}, []rule{
		{"numbers follow earlier hunks", twice, do{patch(hunk{Old: "func a\n", New: "1\n2\n3\n", Line: 1},
			hunk{Old: "x\n", New: "y\n", Line: 4})}, "1\n2\n3\nx\nfunc b\ny\n", ""},
		{"anchor", twice, do{patch(hunk{Old: "x\n", New: "y\n", Anchors: []string{"func b"}})},
			"func a\nx\nfunc b\ny\n", ""},
		{"added under an anchor", twice, do{patch(hunk{New: "y\n", Anchors: []string{"func b"}})},
			"func a\nx\nfunc b\ny\nx\n", ""},
		{"no such anchor", twice, do{patch(hunk{Old: "x\n", Anchors: []string{"func c"}})}, "", "no_match"},
		{"anchor twice", twice, do{patch(hunk{New: "y\n", Anchors: []string{"x"}})}, "", "ambiguous"},
		{"at the end", twice, do{patch(hunk{Old: "x\n", New: "y\n", AtEnd: true})}, "func a\nx\nfunc b\ny\n", ""},
		{"added nowhere", twice, do{patch(hunk{New: "y\n"})}, "", "ambiguous"},
		{"added past the end", twice, do{patch(hunk{New: "y\n", Line: 9})}, "", "out_of_range"},
		{"drops the final newline", "a\n", do{patch(hunk{Old: "a\n", New: "a"})}, "a", ""},
		{"adds the final newline", "a", do{patch(hunk{Old: "a", New: "a\n"})}, "a\n", ""},
		{"added after no final newline", "a", do{patch(hunk{New: "b\n", AtEnd: true})}, "a\nb", ""},
	})
}

func TestLineNumbers(t *testing.T) {
	const four = "1\n2\n3\n4\n"
	many := strings.Repeat("a\n-\n", 20)
	check(t, plan.Options{}, []rule{
		{"as the turn began", four, do{insert(1, "a\n"), insert(3, "b\n"), deleteLines(4, 4)}, "a\n1\n2\nb\n3\n", ""},
		{"a new turn renumbers", four, do{insert(1, "a\n"), nextTurn, insert(3, "b\n")}, "a\n1\nb\n2\n3\n4\n", ""},
		{"as written whole", four, do{write("x\ny\n"), insert(3, "z\n")}, "x\ny\nz\n", ""},
		{"as written, though the write was skipped", "\n\n1\n2\n", do{write("1\n2\n"), insert(2, "a\n")},
			"\n\n1\na\n2\n", ""},
		{"two at one line", four, do{insert(2, "a\n"), insert(2, "b\n")}, "1\na\nb\n2\n3\n4\n", ""},
		{"around a deletion", four, do{deleteLines(2, 3), insert(4, "b\n"), insert(2, "a\n")}, "1\na\nb\n4\n", ""},
		{"first replaced line", four, do{onLines("2\n3\n", "x\n"), insert(2, "a\n"), insert(4, "b\n")},
			"1\na\nx\nb\n4\n", ""},
		{"inside replaced text", four, do{replace("2\n3", "x"), insert(3, "a\n")}, "", "conflict"},
		{"inside removed lines", four, do{deleteLines(2, 3), insert(3, "a\n")}, "", "conflict"},
		{"deleting an edited line", four, do{replace("2", "x"), deleteLines(2, 2)}, "", "conflict"},
		{"deleting across an insert", four, do{insert(3, "a\n"), deleteLines(2, 3)}, "", "conflict"},
		{"between many replacements", many, do{every("a", "b\nb"), deleteLines(4, 4)},
			"b\nb\n-\nb\nb\n" + strings.Repeat("b\nb\n-\n", 18), "(info)"},
		{"after the last", four, do{insert(5, "a\n")}, four + "a\n", ""},
		{"line 0", four, do{insert(0, "a\n")}, "", "out_of_range"},
		{"past the end", four, do{appendTo("5\n"), insert(6, "a\n")}, "", "out_of_range"},
		{"range leaves the file", four, do{deleteLines(4, 5)}, "", "out_of_range"},
		{"range falls", four, do{deleteLines(3, 2)}, "", "out_of_range"},
	})
}

func TestRepeatsAndConflicts(t *testing.T) {
	alone := func(c change.Change) change.Change { return with(c, func(c *change.Change) { c.Standalone = true }) }
	recorded := with(appendTo("b\n"), func(c *change.Change) { c.Recorded = true })
	check(t, plan.Options{}, []rule{
		{"replacement", "a\n", do{replace("a", "aa"), replace("a", "aa")}, "aa\n", "(repeat)"},
		{"write", "a\n", do{write("b\n"), write("b\n")}, "b\n", "(repeat)"},
		{"append", "a\n", do{appendTo("b\n"), appendTo("b\n")}, "", "duplicate"},
		{"prepend", "a\n", do{prepend("b\n"), prepend("b\n")}, "", "duplicate"},
		{"insert", "a\n", do{insert(1, "b\n"), insert(2, "b\n"), insert(1, "b\n")}, "", "duplicate"},
		{"deletion", "a\nb\n", do{deleteLines(1, 1), deleteLines(1, 1)}, "", "duplicate"},
		{"same text, other operation", "a\n", do{appendTo("b\n"), prepend("b\n")}, "b\na\nb\n", ""},
		{"in another turn", "a\n", do{appendTo("b\n"), nextTurn, appendTo("b\n")}, "a\nb\nb\n", ""},
		{"the payload before", "a\n", do{alone(appendTo("b\n")), nextTurn, alone(appendTo("b\n"))}, "", "duplicate"},
		{"an earlier payload", "a\n", do{alone(appendTo("b\n")), nextTurn, alone(appendTo("c\n")), nextTurn,
			alone(appendTo("b\n"))}, "a\nb\nc\nb\n", ""},
		{"recorded", "a\n", do{recorded, recorded}, "a\nb\nb\n", ""},
		{"write over an edit", "a\n", do{replace("a", "b"), write("c\n")}, "", "conflict"},
		{"write over an earlier turn", "a\n", do{replace("a", "b"), nextTurn, write("c\n")}, "c\n", ""},
		{"write after a delete", "a\n", do{replace("a", "b"), remove("f"), write("c\n")}, "c\n", ""},
		{"write after a rename", "a\n", do{replace("a", "b"), rename("f", "g"), write("c\n")}, "c\n", ""},
		{"exclusive", "a\n", do{with(write("b\n"), func(c *change.Change) { c.Exclusive = true })}, "", "exists"},
	})
	check(t, plan.Options{AllowRepeat: true},
		[]rule{{"allowed", "a\n", do{appendTo("b\n"), appendTo("b\n")}, "a\nb\nb\n", ""}})
	check(t, plan.Options{Strict: true}, []rule{{"strict", "a\n", do{write("b\n"), write("b\n")}, "", "repeat"}})
}

func TestLineEndings(t *testing.T) {
	check(t, plan.Options{}, []rule{
		{"LF finds CRLF", "a\r\nb\r\n", do{replace("a\nb", "a\nx\nb")}, "a\r\nx\r\nb\r\n", ""},
		{"CRLF finds LF", "a\nb\n", do{replace("a\r\nb", "x\r\ny")}, "x\ny\n", ""},
		{"mixed", "a\r\nb\nc\r\nd\n", do{onLines("b\nc\n", "b\nc\nx\n")}, "a\r\nb\nc\r\nx\r\nd\n", ""},
		{"mixed, in a line", "a\r\nb\n", do{replace("a", "x\ny"), replace("b", "p\nq")}, "x\r\ny\r\np\nq\n", ""},
		{"a lone CR is text", "a\rb\r\r\nc\r\n", do{replace("c", "x")}, "a\rb\r\r\nx\r\n", ""},
		{"a write takes the old file's", "a\r\n", do{write("x\ny\n")}, "x\r\ny\r\n", ""},
		{"an empty file has none", "", do{write("x\r\ny\n")}, "x\r\ny\n", ""},
		{"a new file has its own", "a\n", do{remove("f"), write("x\r\n"), appendTo("y\n")}, "x\r\ny\r\n", ""},
		{"the end is a line end", "a\nb", do{onLines("b\n", "x\n")}, "a\nx", ""},
		{"last line removed", "a\nb", do{onLines("b\n", "")}, "a", ""},
		{"append unglued", "a", do{appendTo("b")}, "a\nb", ""},
		{"append brings its newline", "a", do{appendTo("\nb")}, "a\nb", ""},
		{"prepend unglued", "a\r\n", do{prepend("b")}, "b\r\na\r\n", ""},
		{"insert unglued", "a\nb\n", do{insert(2, "x")}, "a\nx\nb\n", ""},
		{"no newline to spare", "", do{prepend("a")}, "a", ""},
	})
	check(t, plan.Options{ByteExact: true}, []rule{
		{"exact search", "a\r\nb\r\n", do{replace("a\nb", "x")}, "", "no_match"},
		{"exact write", "a\r\n", do{write("a\n")}, "a\n", ""},
		{"exact append", "a", do{appendTo("b")}, "ab", ""},
		{"exact mark", "\uFEFFa", do{write("a")}, "a", ""},
	})
}

func TestEncodings(t *testing.T) {
	const bom = "\uFEFF"
	check(t, plan.Options{}, []rule{
		{"mark stays first", bom + "a\n", do{prepend("b\n")}, bom + "b\na\n", ""},
		{"mark stays once", bom + "a\n", do{write(bom + "b\n")}, bom + "b\n", ""},
		{"mark survives a write", bom + "a\n", do{write("b\n")}, bom + "b\n", ""},
		{"mark quoted", bom + "a\n", do{onLines(bom+"a\n", bom+"b\n")}, bom + "b\n", ""},
		{"UTF-16LE", "\xff\xfea\x00\r\x00\n\x00", do{appendTo("é\n")},
			"\xff\xfea\x00\r\x00\n\x00\xe9\x00\r\x00\n\x00", ""},
		{"UTF-16BE", "\xfe\xff\x00a", do{replace("a", "😀")}, "\xfe\xff\xd8\x3d\xde\x00", ""},
		{"the mark wins", bom + "a", do{encoded("latin1", replace("a", "é"))}, bom + "é", ""},
		{"named", "caf\xe9\n", do{encoded("ISO_8859_1", replace("é", "è"))}, "caf\xe8\n", ""},
		{"named loosely", "a", do{encoded("shiftjis", replace("a", "あ"))}, "\x82\xa0", ""},
		{"code page", "a", do{encoded("CP1252", replace("a", "€"))}, "\x80", ""},
		{"named late", "a\n\xe9\n", do{prepend("b\n"), encoded("latin1", insert(2, "è\n"))}, "b\na\n\xe8\n\xe9\n", ""},
		{"unknown", "a", do{encoded("klingon", replace("a", "b"))}, "", "encoding"},
		{"cannot hold", "a", do{encoded("latin1", replace("a", "€"))}, "", "encoding"},
		{"cannot hold an entity", "a<b", do{encoded("latin1", replace("a&lt;b", "&#8364;"))}, "", "encoding"},
		{"invalid, ASCII edit", "a\xe9\n", do{replace("a", "b")}, "b\xe9\n", ""},
		{"invalid, other edit", "a\xe9\n", do{replace("a", "è")}, "", "encoding"},
		{"broken UTF-16", "\xff\xfe\x2d\x4e\x2d", do{appendTo("a")}, "", "encoding"},
		{"binary", "a\x00", do{replace("a", "b")}, "", "not_text"},
	})
}

func TestIdempotence(t *testing.T) {
	check(t, plan.Options{}, []rule{
		{"line endings", "a\r\nb\n", do{write("a\nb\r\n")}, "a\r\nb\n", ""},
		{"blank lines at the start", "a\n", do{write("\n \na\n")}, "a\n", ""},
		{"white space at the end", "a", do{write("a \n\n")}, "a", ""},
		{"the first indentation counts", "a\n", do{write("  a\n")}, "  a\n", ""},
	})
}

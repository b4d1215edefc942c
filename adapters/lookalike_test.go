package adapters_test

import (
	"strings"
	"testing"

	"github.com/inlay/inlay/parse"
)

func TestWhatOnlyLooksLikeAnEditIsRefused(t *testing.T) {
	for _, text := range []string{
		"<file path=\"a.py\">\nx\n</file>",
		"```xml\n<file path=\"a.py\">\nx\n</file>\n```",
		"<file name=\"a.html\">\n<!DOCTYPE html>\n</file>",
		"<file>\n<path>a.py</path>\n<content>x</content>\n</file>",
		"<file path=\"a.patch\">\n" + diffNames + hunkAToB + "</file>",
		"<edit>\n<file>a.py</file>\n<old>a</old><new>b</new>\n</edit>",
		`<edit file="a.py" old="a" new="b"/>`,
		"<write_file>\n<path>a.py</path>\n<content>x</content>\n</write_file>",
		"Here: <lov-write file_path=\"a.py\">\nx\n</lov-write>",
		`<lov-delete file_path="a.py" />`,
		`<createFile path="a.py">x</createFile>`,
		"<acme-write path=\"a.py\">\nx\n</acme-write>",
		"<antArtifact identifier=\"a\" type=\"application/vnd.ant.code\">\nx\n</antArtifact>",
		"<dyad-wirte path=\"a.py\">\nx\n</dyad-wirte>",
		`<dyad-copy from="a.py" to="b.py"></dyad-copy>`,
		`<proposed_file_delete file_path="a.py"/>`,
		"<DYAD-WRITE path=\"a.py\">\nx\n</DYAD-WRITE>",
		"<boltaction type=\"file\" filePath=\"a.py\">\nx\n</boltaction>",
		"<boltAction type=\"diff\" filePath=\"a.py\">\nx\n</boltAction>",
		"<write\\_to\\_file>\n<path>a.py</path>\n<content>x</content>\n</write\\_to\\_file>",
		"&lt;dyad-write path=&quot;a.py&quot;&gt;\nx\n&lt;/dyad-write&gt;",
		"a.py\n&lt;&lt;&lt;&lt;&lt;&lt;&lt; SEARCH\na\n=======\nb\n&gt;&gt;&gt;&gt;&gt;&gt;&gt; REPLACE",
		"<old_str>a</old_str>",
		"x\n</lov-write>",
		"<path>a.py</path>\n<content>\nx\n</content>",
		"\x1b[1m--- a/f\x1b[m\n\x1b[1m+++ b/f\x1b[m\n\x1b[36m@@ -1 +1 @@\x1b[m\n\x1b[31m-a\x1b[m",
		"<\x1b[34mdyad-write\x1b[0m path=\"f\">\nx",
		"> <dyad-write path=\"f\">\n> x\ny\n> </dyad-write>",
	} {
		got := outline(readEveryFormat(t, finalBlock+"\n"+text+"\n", parse.Options{}))
		if !strings.HasPrefix(got, finalEdit+"; refused as malformed") || strings.Contains(got, "patch f") {
			t.Errorf("%q\ngives %s", text, got)
		}
	}
}

func TestOrdinaryMarkupIsProse(t *testing.T) {
	for _, text := range []string{
		"Other tools write `<file path=\"a.py\">` or `</lov-write>` or `<old_str>`.",
		"Use the <file path=\"a.py\"> tag, then <old_str> and </old_str> too.",
		"Run it as: tool <file>\nor: tool <new_file> <path>\nor: tool <write_file>",
		"```xml\n<delete file=\"a.jar\"/>\n<copy file=\"a\" todir=\"b\">\n<filterset/>\n</copy>\n```",
		"```xml\n<file name=\"A.java\">\n  <error line=\"1\"/>\n</file>\n<file>app.log</file>\n```",
		"```xml\n<update id=\"a\">\nUPDATE t\n</update>\n<path d=\"M0 0\"/>\n<input type=\"file\" name=\"a\">\n```",
		"```jsx\n<Route path=\"/edit\">\n<EditFile file={file} />\n<NewFile>\n<p/>\n</NewFile>\n</Route>\n```",
		"<read_file>\n<path>a.py</path>\n</read_file>",
		"<details>\n<summary>More</summary>\n<code>x</code>\n</details>",
		"> A quote.\n> --- its author\n\n\x1b[32mok\x1b[0m &lt;div&gt;",
	} {
		expectOutline(t, text+"\n\n"+finalBlock, finalEdit)
	}
}

func TestATagLosesTheMarginOfItsListOrQuote(t *testing.T) {
	const written = `repaired; write f "a\n\n b\n"`
	block := func(margin string) string {
		return "<dyad-write path=\"f\">\n" + margin + "a\n\n" + margin + " b\n" + margin + "</dyad-write>\n"
	}
	expectOutline(t, "1. Add:\n\n   ```xml\n   "+block("   ")+"   ```\n", written)
	expectOutline(t, "- Add:\n\n  "+block("  ")+"  "+block("  "), written+"; "+written)
	expectOutline(t, "10. "+block("    "), written)
	expectOutline(t, "> "+block("> "), written)
	expectOutline(t, "- Add:\n\n  "+block(""), `write f "a\n\n b\n"`)
	expectOutline(t, "Add:\n\n  "+block("  "), `write f "  a\n\n   b\n"`)
}

func TestABoltMigrationIsAFile(t *testing.T) {
	const action = `<boltAction type="supabase" operation="migration" filePath="a.sql">x</boltAction>`
	expectOutline(t, action, `write a.sql "x"`)
}

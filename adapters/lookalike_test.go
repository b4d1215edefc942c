package adapters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/adapters"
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
		"a.py\n<SEARCH>\na\n</SEARCH>\n<REPLACE>\nb\n</REPLACE>",
		`{"file_path": "a", "old_string": "a", "new_string": "b"}`,
		"<tool_use>\n<name>edit</name>\n<arguments>{}</arguments>\n</tool_use>",
		"<start_function_call>call:edit{path:<escape>a<escape>}<end_function_call>",
		`<tool_call>{"name":"write","arguments":{"path":"a</arg_value>","content":"x"}}</tool_call>`,
		"<file name=\"Makefile\">\nx\n</file>",
		`[read_file(path="a"), edit(path="a", old="a", new="b")]`,
		"```tool_code\nprint(default_api.write_file(\n  path='a', content='x'))\n```",
		`<tool_call>{"name":"insert_edit_into_file","arguments":{"filePath":"a","code":"x"}}</tool_call>`,
		`<tool_call>{"name":"deleteFiles","arguments":{"paths":["a"]}}</tool_call>`,
		`<tool_call>{"name":"write_to_file","arguments":{"path":"a","content":"x","line_count":90}}</tool_call>`,
		"<write_to_file><path>a</path><content>x</content><line_count>90</line_count></write_to_file>",
		"<write_to_file><path>a</path><content>x</content><start_line>2</start_line></write_to_file>",
		`<dyad-write path="a" mode="append">x</dyad-write>`,
		`<boltAction type="file" filePath="a" encoding="base64">eA==</boltAction>`,
		`<proposed_file_replace file_path="a" line_number="2">x</proposed_file_replace>`,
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
		"[edit](a.md)\n[edit(s)] and so on",
		"Action: none\nIt calls default_api.write_file(path=p) then.",
		"<function name=\"area\">\n<param name=\"path\"/>\n</function>\n<search>\n<form/>\n</search>",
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

func TestAReplyMayEndInTheFirstWordOfACall(t *testing.T) {
	expectOutline(t, finalBlock+"Then run the GitHub Action", finalEdit)
}

func TestAListInAProgramIsNoCall(t *testing.T) {
	got := describe("```python\nx = 1\n[write(path=n) for n in all]\n```\n", adapters.Options{})
	if !slices.Equal(got, []string{"end"}) {
		t.Errorf("got %q", got)
	}
}

func TestABoltMigrationIsAFile(t *testing.T) {
	const action = `<boltAction type="supabase" operation="migration" filePath="a.sql">x</boltAction>`
	expectOutline(t, action, `write a.sql "x"`)
}

func TestAnAttributeThatChangesNothingIsPassedOver(t *testing.T) {
	expectOutline(t, `<dyad-write path="a" lang="go" mode="overwrite" append="false">x</dyad-write>`, `write a "x"`)
}

func TestAReActStepIsACallAndAFileURLIsAPath(t *testing.T) {
	const step = "Action: write_file\nAction Input: " + `{"path": "file:///a%20b", "content": "x"}` + "\n"
	if got := describe(step, adapters.Options{}); got[0] != `write /a b "x"` {
		t.Errorf("got %q", got)
	}
}

func TestLookalikesAreRefusedWhileAFormatIsLeftOut(t *testing.T) {
	formats, err := adapters.Select("search-replace")
	if err != nil {
		t.Fatal(err)
	}
	const leftOut = "<write_to_file>\n<path>a</path>\n<content>x</content>\n</write_to_file>\n" +
		"<proposed_file_replace_substring file_path=\"a\">\n<old_str>a</old_str>\n<new_str>b</new_str>\n" +
		"</proposed_file_replace_substring>\n" + diffNames + hunkAToB + "\n> diff --git a/f b/f\n> @@ -1 +1 @@\n\n"
	opts := adapters.Options{Formats: formats}
	if got := describe(leftOut+finalBlock, opts); !slices.Equal(got, []string{finalEdit, "end"}) {
		t.Errorf("the blocks that are left out give %q", got)
	}
	got := describe(leftOut+"<file path=\"a.py\">\nx\n</file>\n", opts)
	if !strings.HasPrefix(got[0], "malformed: <file>") {
		t.Errorf("another tool's tag gives %q", got)
	}
}

func TestOtherSpellingsOfOneWrite(t *testing.T) {
	const arguments = `{"path": "a", "content": "x"}`
	for _, reply := range []string{
		`<tool name="write_file">` + arguments + `</tool>`,
		`<function name="write_file"><param name="path">a</param><param name="content">x</param></function>`,
		"So:\n" + `{"action": "write_file", "action_input": ` + arguments + "}",
		"<dyad-write path=\" `a` \">x</dyad-write>",
		"Chat\n=======\n\nUser: do not:\n" + finalBlock + "Assistant:\n" + `<dyad-write path="a">x</dyad-write>`,
	} {
		if got := describe(reply, adapters.Options{}); !slices.Equal(got, []string{`write a "x"`, "end"}) {
			t.Errorf("%q gives %q", reply, got)
		}
	}
}

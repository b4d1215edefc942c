// Package marker lists, as plain data, the marks that replies, tools and terminals
// put around file text. The planner reads no format: it only looks for these in new
// text. A new dialect is a new entry.
package marker

// EditLines start a line of an edit, and no line of a program.
var EditLines = []string{
	"diff --git ", "@@ -", "@@ ... @@",
	"*** Begin Patch", "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** End Patch",
	"<<<<<<< SEARCH", "<<<<<<< ORIGINAL", "------- SEARCH",
	">>>>>>> REPLACE", ">>>>>>> UPDATED", "+++++++ REPLACE",
	":start_line:", ":end_line:",
}

// WriteTags name the elements that edit a file.
var WriteTags = []string{
	"dyad-write", "dyad-edit", "dyad-search-replace", "dyad-delete", "dyad-rename", "lov-write",
	"boltAction", "boltArtifact",
	"proposed_file_replace", "proposed_file_replace_substring", "proposed_file_insert",
	"write_to_file", "replace_in_file", "apply_diff", "insert_content", "search_and_replace",
}

// CallTags name the other elements that hold a call, or its text.
var CallTags = []string{
	"content", "diff", "file_text", "old_str", "new_str", "old_string", "new_string", "write_file",
	"parameter", "invoke", "function", "function_calls", "tool_call", "tool_use", "arg_value", "think",
}

// TagPrefixes may stand before the name of a call's tag.
var TagPrefixes = []string{"antml:", "minimax:", "seed:", "｜DSML｜"}

// A Pair is a mark that ends something, and one that shows it to have begun.
type Pair struct{ Open, Close string }

// EndTokens end a message, a call or a section, and are no tags.
var EndTokens = []Pair{
	{"<|im_start|>", "<|im_end|>"},
	{"<|start_header_id|>", "<|eot_id|>"},
	{"<|start|>", "<|call|>"},
	{"<|start|>", "<|end|>"},
	{"<|start|>", "<|return|>"},
	{"<|startoftext|>", "<|endoftext|>"},
	{"<start_of_turn>", "<end_of_turn>"},
	{"<|tool_call>", "<tool_call|>"},
	{"<|tool_call_begin|>", "<|tool_call_end|>"},
	{"<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"},
	{"<｜tool▁call▁begin｜>", "<｜tool▁call▁end｜>"},
	{"<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"},
	{"<｜begin▁of▁sentence｜>", "<｜end▁of▁sentence｜>"},
}

// Gutters stand between a line's number and its text, where a tool shows a file.
var Gutters = []string{" | ", " |", "| ", "|", "→", " │ ", "│", "\t", ": ", ":"}

// Masks are what a filter shows in place of a secret.
var Masks = []string{
	"***", "•••", "●●●", "███", "xxxxxx", "XXXXXX",
	"REDACTED", "[redacted", "[Redacted", "<redacted", "«redacted",
	"[MASKED]", "<masked>", "[FILTERED]", "[HIDDEN]", "<hidden>",
}

// Ellipses stand for the middle of a secret, as in "sk-abc...wxyz".
var Ellipses = []string{"...", "…"}

// An Escape is a piece of code as HTML spells it, and as it was meant.
type Escape struct{ Escaped, Plain string }

// EscapedOperators are seldom anything but damage.
var EscapedOperators = []Escape{{"=&gt;", "=>"}, {"&amp;&amp;", "&&"}, {"=&#62;", "=>"}, {"&#38;&#38;", "&&"}}

// EscapedSigns are damage in a text that has no plain one.
var EscapedSigns = []Escape{{"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", `"`}, {"&#39;", "'"}, {"&#x27;", "'"}}

package toolcall

import "sync"

// The table is built at its first use, to keep it out of the program's start-up time.
var tools = sync.OnceValue(newTools)

// The arguments that several tools share.
var (
	pathArgument = Argument{
		Names:   []string{"file_path", "path", "absolute_path", "target_file", "file_name", "file", "relative_path"},
		Meaning: Path, Required: true, Description: "The file's path, relative to the project's root.",
	}
	contentArgument = Argument{
		Names:   []string{"content", "contents", "file_text", "file_content", "new_content", "text"},
		Meaning: Content, Required: true, Description: "The whole text of the file.",
	}
	addedArgument = Argument{
		Names:   []string{"content", "insert_text", "new_str", "new_text", "text"},
		Meaning: Content, Required: true, Description: "The lines to add.",
	}
	oldArgument = Argument{
		Names:   []string{"old_string", "old_text", "old_str", "old_content", "old", "search", "search_text", "find"},
		Meaning: Old, Required: true, Description: "The exact text to replace. It must occur once in the file.",
	}
	newArgument = Argument{
		Names: []string{"new_string", "new_text", "new_str", "new_content", "new", "replace", "replace_text",
			"replacement"},
		Meaning: New, Required: true, Description: "The text to put in its place.",
	}
	allArgument = Argument{
		Names: []string{"replace_all", "allow_multiple"}, Type: Boolean,
		Meaning: All, Description: "Replace every occurrence.",
	}
	countArgument = Argument{
		Names: []string{"expected_replacements", "expected_occurrences", "expected_count"}, Type: Integer,
		Meaning: Count, Description: "How often the text occurs. All occurrences are replaced.",
	}
	overwriteArgument = Argument{
		Names: []string{"overwrite"}, Type: Boolean,
		Meaning: Overwrite, Description: "Whether a file that exists may be replaced.",
	}
	folderArgument = Argument{
		Names:   []string{"workdir", "working_directory", "cwd"},
		Meaning: Folder, Description: "The folder that the patch's paths start from.",
	}
)

// anyToolArguments may be given to every tool.
var anyToolArguments = append([]Argument{{Names: []string{"dry_run"}, Type: Boolean, Meaning: DryRun}},
	anyItemArguments...)

// anyItemArguments may be given to every tool and in every item of a list, but only at their usual values.
var anyItemArguments = []Argument{
	{Names: []string{"encoding"}, Values: []string{"utf-8", "utf8"}},
	{Names: []string{"use_regex", "regex", "is_regex"}, Type: Boolean, Values: []string{"false"}},
	{Names: []string{"ignore_case"}, Type: Boolean, Values: []string{"false"}},
	{Names: []string{"create_dirs", "create_directories"}, Type: Boolean, Values: []string{"true"}},
	// OpenHands records these with every edit. At these values they stand for the whole file.
	{Names: []string{"start"}, Type: Integer, Values: []string{"1"}},
	{Names: []string{"end"}, Type: Integer, Values: []string{"-1"}},
	{Names: []string{"kind"}, Values: []string{"FileEditorAction"}},
}

// remarks are the arguments that only explain a call, or are an agent's own notes on it.
var remarks = []string{
	"explanation", "description", "instruction", "instructions", "reason", "reasoning", "rationale", "justification",
	"thought", "summary", "change_summary", "comment", "purpose", "intent", "title", "goal",
	"task_progress", "line_count", // Cline and Roo
	"modified_by_user", "ai_proposed_content", "ai_proposed_string", "wait_for_previous", // Gemini CLI, Qwen Code
	"security_risk", "impl_source", "translated_ipython_code", // OpenHands
}

// everydayNames name an edit tool only in a call that has a path. Any program may have a "create".
var everydayNames = []string{"create", "delete", "editor"}

// notLiteralWords in an unknown name say that the tool does something other than replace text in the tree.
var notLiteralWords = []string{
	"regex", "pattern", "insert", "append", "prepend", "preview", "dry", "check", "validate", "suggest", "undo",
	"revert", "remote", "sandbox", "memory", "github",
}

// changingVerbs in an unknown name say that the tool changes the file that it is given.
var changingVerbs = []string{
	"write", "overwrite", "rewrite", "edit", "replace", "insert", "append", "prepend", "patch", "modify", "update",
	"delete", "remove", "rename", "move",
}

// Calls of these tools are proposals whatever they hold.
var (
	elsewherePrefixes = []string{"mcp_", "mcp-", "mcp."}
	elsewhereNames    = []string{
		// They run on a server, or on a store of their own.
		"text_editor_code_execution", "bash_code_execution", "use_mcp_tool", "call_mcp_tool", "memory",
		// They hand a prompt to another agent.
		"Task", "Agent", "new_task", "subagent", "run_subagent", "spawn_agent", "send_input", "send_message",
		"delegate", "delegate_task", "delegate_to_agent",
		// They only speak.
		"ExitPlanMode", "TodoWrite", "update_plan", "think", "finish", "attempt_completion", "plan_mode_respond",
		"ask_followup_question", "AskUserQuestion",
	}
)

func newTools() []Tool {
	var all []Tool
	for _, group := range [][]Tool{wholeFileTools(), replacingTools(), textEditorTools(), lineTools(), patchTools()} {
		all = append(all, group...)
	}
	return all
}

func wholeFileTools() []Tool {
	return []Tool{{
		Names: []string{"write_file", "write", "write_to_file", "write_text_file", "file_write", "save_file",
			"overwrite_file"},
		Description: "Write a whole file, creating it if need be.",
		Arguments: []Argument{pathArgument, contentArgument, overwriteArgument, {
			Names: []string{"mode"}, Meaning: Action, Values: []string{"overwrite", "rewrite", "write", "w", "append", "a"},
			Description: "Whether the text replaces the file's, or is appended to it.",
		}, {
			Names: []string{"append"}, Type: Boolean, Meaning: Append, Description: "Append the text to the file's.",
		}},
		read: (*reading).write,
	}, {
		// Copilot and Continue refuse these where the file exists.
		Names:       []string{"create_file", "create", "create_new_file"},
		Description: "Create a file that does not exist yet.",
		Arguments:   []Argument{pathArgument, contentArgument, overwriteArgument},
		read:        (*reading).create,
	}, {
		Names:       []string{"delete_file", "delete", "remove_file"},
		Description: "Delete a file.",
		Arguments:   []Argument{pathArgument},
		read:        (*reading).delete,
	}, {
		Names:       []string{"move_file", "rename_file"},
		Description: "Move or rename a file.",
		Arguments: []Argument{pathArgument.spelled("source", "source_path", "old_path", "from"), {
			Names:   []string{"destination", "destination_path", "new_path", "to"},
			Meaning: Target, Required: true, Description: "The file's new path.",
		}},
		read: (*reading).move,
	}}
}

func replacingTools() []Tool {
	names := []string{"edit", "replace", "edit_file", "str_replace", "search_replace", "search_and_replace",
		"replace_string_in_file", "single_find_and_replace", "edit_block"}
	return []Tool{{
		Names:       names,
		Description: "Replace text in a file. An empty old text creates the file.",
		Arguments:   []Argument{pathArgument, oldArgument, newArgument, allArgument, countArgument},
		distinctive: true,
		read:        (*reading).replace,
	}, {
		Names:       append([]string{"multi_edit", "multi_replace_string_in_file"}, names...),
		Description: "Make several replacements, each in the text that the one before leaves.",
		Arguments: []Argument{pathArgument.optional(), {
			Names: []string{"edits", "replacements", "operations"}, Type: List,
			Meaning: Edits, Required: true, Description: "The replacements, in order.",
			Members: []Argument{pathArgument.optional(), oldArgument, newArgument, allArgument, countArgument},
		}},
		distinctive: true,
		read:        (*reading).replaceEach,
	}, {
		Names:       []string{"replace_in_file", "apply_diff"},
		Description: "Change a file by SEARCH/REPLACE blocks.",
		Arguments: []Argument{pathArgument, {
			Names: []string{"diff"}, Meaning: Diff, Required: true, Description: "One or more SEARCH/REPLACE blocks.",
		}},
		distinctive: true,
		read:        (*reading).blocks,
	}}
}

// textEditorTools are the commands of Anthropic's text editor, which OpenHands has too.
func textEditorTools() []Tool {
	command := func(name, description string, read func(*reading, values), arguments ...Argument) Tool {
		selector := Argument{
			Names: []string{"command"}, Meaning: Action, Values: []string{name}, Required: true, Description: description,
		}
		return Tool{
			Names:       []string{"str_replace_based_edit_tool", "str_replace_editor", "file_editor", "FileEditorAction"},
			Description: description,
			Arguments:   append([]Argument{selector, pathArgument.spelled("path")}, arguments...),
			distinctive: true,
			read:        read,
		}
	}
	return []Tool{
		command("create", "Write a whole file.", (*reading).write, contentArgument.spelled("file_text")),
		command("str_replace", "Replace text in a file.", (*reading).replaceExisting,
			oldArgument.spelled("old_str"), newArgument.spelled("new_str").optional(), allArgument),
		command("insert", "Add lines to a file.", (*reading).insertAfter, addedArgument.spelled("insert_text"), Argument{
			Names: []string{"insert_line"}, Type: Integer,
			Meaning: Line, Required: true, Description: "The line that the text goes after; 0 is the top.",
		}),
	}
}

// lineTools count lines each in its own way, so none is read under another name.
func lineTools() []Tool {
	return []Tool{{
		Names:       []string{"editor"}, // Cline
		Description: "Replace text in a file, or create the file if there is no old text.",
		Arguments:   []Argument{pathArgument, oldArgument.spelled("old_text").optional(), newArgument.spelled("new_text")},
		read:        (*reading).replace,
	}, {
		Names:       []string{"editor"},
		Description: "Add lines to a file.",
		Arguments: []Argument{pathArgument, addedArgument.spelled("new_text"), {
			Names: []string{"insert_line"}, Type: Integer,
			Meaning: Line, Required: true, Description: "The line that the text goes before, counted from 1.",
		}},
		read: (*reading).insertBefore,
	}, {
		Names:       []string{"insert_content"}, // Roo
		Description: "Add lines to a file.",
		Arguments: []Argument{pathArgument, addedArgument, {
			Names: []string{"line"}, Type: Integer,
			Meaning: Line, Required: true, Description: "The line that the text goes before; 0 is the end.",
		}},
		read: (*reading).insertBeforeOrAtEnd,
	}, {
		Names:       []string{"append_file", "append_to_file"},
		Description: "Add lines at the end of a file.",
		Arguments:   []Argument{pathArgument, addedArgument},
		read:        (*reading).appendLines,
	}}
}

// patchTool also takes its patch as raw text, in place of JSON.
const patchTool = "apply_patch"

func patchTools() []Tool {
	return []Tool{{
		Names:       []string{patchTool},
		Description: "Add, change, move and delete files by a patch.",
		Arguments: []Argument{folderArgument, {
			Names:   []string{"input", "patch", "patch_text"},
			Meaning: Diff, Required: true, Description: "The patch, from *** Begin Patch to *** End Patch.",
		}},
		read: (*reading).patch,
	}, {
		Names:       []string{patchTool},
		Description: "Apply the patch in a command.",
		Arguments: []Argument{folderArgument, {
			Names: []string{"command", "cmd"}, Type: Words,
			Meaning: Diff, Required: true, Description: "The patch, or a call of apply_patch with it.",
		}},
		read: (*reading).patch,
	}, {
		Names:       []string{patchTool}, // OpenAI's Responses API
		Description: "Create, change or delete one file.",
		Arguments: []Argument{{
			Names: []string{"operation"}, Type: Object, Meaning: Operation, Required: true, Description: "What to do.",
			Members: []Argument{pathArgument.spelled("path"), {
				Names: []string{"type"}, Values: []string{"create_file", "update_file", "delete_file"},
				Meaning: Action, Required: true, Description: "The kind of operation.",
			}, {
				Names: []string{"diff"}, Meaning: Diff, Description: "The file's lines of a patch.",
			}},
		}},
		read: (*reading).operation,
	}}
}

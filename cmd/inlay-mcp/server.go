package main

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/inlay/inlay/apply"
)

// tools are the server's tools on one root.
type tools struct {
	opts apply.Options
	// turn lets one call run at a time. A client may send several at once, and
	// each would then find the files changed since it began.
	turn sync.Mutex
}

func newServer(opts apply.Options) *mcp.Server {
	instructions := "These tools change files below " + opts.Root + ". Paths are relative to that folder. " +
		"A call lands whole or not at all, and undo takes it back."
	implementation := &mcp.Implementation{Name: "inlay", Version: version()}
	server := mcp.NewServer(implementation, &mcp.ServerOptions{Instructions: instructions})
	t := &tools{opts: opts}
	addTool(server, t, t.apply, &mcp.Tool{
		Name: "apply",
		Description: "Apply edits to any number of files, all of them or none. Write them as SEARCH/REPLACE blocks " +
			"under each file's path, as a unified diff, or as a *** Begin Patch patch, which can also delete and rename.",
	})
	addTool(server, t, t.edit, &mcp.Tool{
		Name:        "edit",
		Description: "Replace a text in a file. The text must occur exactly once, unless replace_all is set.",
	})
	addTool(server, t, t.write, &mcp.Tool{
		Name:        "write",
		Description: "Create a file, or replace all of its text.",
	})
	addTool(server, t, t.show, &mcp.Tool{
		Name:        "show",
		Description: "Show the diff of a session. Each call that changed files is one session.",
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	})
	addTool(server, t, t.undo, &mcp.Tool{
		Name:        "undo",
		Description: "Take a session's changes back. Later changes to its files are kept, or the undo is refused.",
	})
	return server
}

// addTool adds a tool that answers in text. The SDK derives its schema from Args,
// checks each call against that, and makes an error a tool error.
func addTool[Args any](server *mcp.Server, t *tools, do func(context.Context, Args) (string, error), tool *mcp.Tool) {
	handle := func(ctx context.Context, _ *mcp.CallToolRequest, args Args) (*mcp.CallToolResult, any, error) {
		t.turn.Lock()
		defer t.turn.Unlock()
		text, err := do(ctx, args)
		if err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	}
	mcp.AddTool(server, tool, handle)
}

package unwrap

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// codex reads Codex's rollout files. A failed call also has the status
// "completed", so patch_apply_end or the call's output decides.
type codex struct {
	*Reader
	seen seenSet
	// waiting is the latest call that holds a patch and has had no result.
	waiting string
	patches map[string]bool
}

func isCodex(r gjson.Result) bool {
	return typeIs(r, "session_meta", "response_item", "event_msg", "turn_context", "compacted") && strings.Contains(r.Raw, `"payload"`)
}

func (d *codex) record(r gjson.Result) {
	payload := r.Get("payload")
	kind, id := payload.Get("type").Str, payload.Get("call_id").Str
	switch r.Get("type").Str {
	case "session_meta", "turn_context":
		if folder := folderText(payload.Get("cwd")); folder != "" {
			d.emit(Event{Type: Folder, Text: folder})
		}
	case "event_msg":
		if kind != "patch_apply_end" {
			return
		}
		if !d.patches[id] { // a script's inner call has an id of its own
			id = d.waiting
		}
		d.result(id, !payload.Get("success").Bool())
	case "response_item":
		switch {
		case strings.HasSuffix(kind, "_call_output"):
			d.result(id, d.patches[id] && !patchApplied(plainText(payload.Get("output"))))
		case kind == "message":
			d.item(payload)
			d.endMessage()
		case !d.seen.again(id, ""):
			if strings.Contains(payload.Raw, "*** Begin Patch") {
				if d.patches == nil {
					d.patches = map[string]bool{}
				}
				d.patches[id], d.waiting = true, id
			}
			d.item(payload)
		}
	}
}

func (d *codex) result(id string, failed bool) {
	if delete(d.patches, id); id == d.waiting {
		d.waiting = ""
	}
	d.emit(Event{Type: Result, ID: id, Failed: failed})
}

var (
	patchFailure = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)verification failed|patch rejected|invalid patch|failed to |script failed|script error|aborted|exit(ed with)?[ _]code"?:? *[1-9]`)
	})
	patchSuccess = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\s*(success|done)|script completed|exit(ed with)?[ _]code"?:? *0`)
	})
)

func patchApplied(output string) bool {
	return strings.Contains(output, "Success. Updated the following files") || patchSuccess().MatchString(output) && !patchFailure().MatchString(output)
}

func (*codex) end() {}

package recovery_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/inlay/inlay/apply/recovery"
)

// An oracle works out each file's last text from the results in a transcript alone. It
// reads no call, and shares no code with inlay.
type oracle struct {
	t     *testing.T
	texts map[string]string
}

func (o oracle) walk(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			o.walk(item)
		}
	case object:
		o.readResult(value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			o.walk(value[key])
		}
	}
}

func (o oracle) readResult(result object) {
	text := func(key string) string {
		s, _ := result[key].(string)
		return s
	}
	name := cmp.Or(text("filePath"), text("path"), text("file"))
	for _, key := range []string{"newContent", "new_content", "after"} { // Gemini CLI, OpenHands, opencode
		if name != "" && text(key) != "" {
			o.texts[name] = text(key)
		}
	}
	switch { // Claude Code
	case result["totalLines"] != nil && result["numLines"] == result["totalLines"]:
		o.texts[name] = text("content")
	case result["type"] == "update" && strings.Contains(text("originalFile"), "\r\n"):
		o.texts[name] = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(text("content"))
	case result["structuredPatch"] != nil && result["content"] != nil:
		o.texts[name] = text("content")
	case result["structuredPatch"] != nil && text("originalFile") != "":
		o.texts[name] = o.edited(text("originalFile"), text("oldString"), text("newString"), result["structuredPatch"])
	}
}

// edited returns the one reading of an edit that gives what its patch does. The patch shows tabs as spaces.
func (o oracle) edited(original, old, text string, hunks any) string {
	lines := strings.Split(original, "\n")
	for _, hunk := range slices.Backward(hunks.([]any)) {
		hunk := hunk.(object)
		var kept []string
		for _, line := range hunk["lines"].([]any) {
			if line := line.(string); line[0] == ' ' || line[0] == '+' {
				kept = append(kept, line[1:])
			}
		}
		start := int(hunk["oldStart"].(float64)) - 1
		lines = slices.Replace(lines, start, start+int(hunk["oldLines"].(float64)), kept...)
	}
	noBlanks := strings.NewReplacer(" ", "", "\t", "")
	for _, taken := range []string{old, old + "\n"} {
		reading := strings.ReplaceAll(original, taken, text)
		if noBlanks.Replace(reading) == noBlanks.Replace(strings.Join(lines, "\n")) {
			return reading
		}
	}
	o.t.Log("no reading of an edit agrees with its patch, so the patch is taken as it is")
	return strings.Join(lines, "\n")
}

func recordedTexts(t *testing.T, log string) map[string]string {
	o := oracle{t: t, texts: map[string]string{}}
	for decoder := json.NewDecoder(strings.NewReader(log)); ; {
		var record any
		if decoder.Decode(&record) != nil {
			return o.texts
		}
		o.walk(record)
	}
}

// samples returns real transcripts by name: those below $INLAY_TRANSCRIPTS, or else the shared ones.
func samples(t *testing.T) map[string]string {
	folders := []string{"../../../shared/data/agents", "../../../shared/data/claude-code"}
	if own := os.Getenv("INLAY_TRANSCRIPTS"); own != "" {
		folders = []string{own}
	}
	logs := map[string]string{}
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(name)
			logs[name] = string(text)
			return err
		})
		if err != nil {
			t.Skipf("there are no real transcripts: %v", err)
		}
	}
	return logs
}

func TestRealTranscriptsGiveTheirRecordedTexts(t *testing.T) {
	var held, rebuilt int
	for name, log := range samples(t) {
		got := outcomesOf(rebuild(t, recovery.Options{}, log))
		for path, want := range recordedTexts(t, log) {
			held++
			switch text, listed := got[path]; {
			case text == want:
				rebuilt++
			case !listed || text == incomplete || text == deleted:
				t.Logf("%s: %s is not rebuilt", name, path)
			default:
				t.Errorf("%s: %s is rebuilt wrongly", name, path)
			}
		}
	}
	t.Logf("%d of %d files rebuilt", rebuilt, held)
	if held == 0 || rebuilt*100 < held*98 {
		t.Error("that is too few")
	}
}

// Without the text before each edit, or with a damaged line, a file is right or it is not given.
func TestRealTranscriptsThatLackSomethingGiveNothingWrong(t *testing.T) {
	for name, log := range samples(t) {
		if !strings.Contains(log, `"originalFile"`) {
			continue
		}
		want := recordedTexts(t, log)
		bare := strings.ReplaceAll(log, `"originalFile"`, `"other"`)
		asSubagent := strings.ReplaceAll(log, `"toolUseResult"`, `"other"`)
		variants := []string{bare, asSubagent}
		for i, line := range strings.SplitAfter(log, "\n") {
			if strings.Contains(line, `"old_string"`) || strings.Contains(line, `"oldString"`) {
				variants = append(variants, cut(log, i), cut(bare, i))
			}
		}
		for i, variant := range variants {
			for path, text := range outcomesOf(rebuild(t, recovery.Options{}, variant)) {
				if recorded, ok := want[path]; ok && text != incomplete && text != recorded {
					t.Errorf("%s, variant %d: %s is rebuilt wrongly", name, i, path)
				}
			}
		}
	}
}

// Package envelope names the kinds of input that a model's text can arrive in:
// a provider's stream, an agent's transcript, or plain text.
package envelope

// A Kind is one sort of input.
type Kind string

// The kinds of input.
const (
	Plain      Kind = "text"        // the model's text, with nothing around it
	OpenAI     Kind = "openai"      // chat completions, from OpenAI or a server that imitates it
	Responses  Kind = "responses"   // OpenAI's Responses API
	Anthropic  Kind = "anthropic"   // Anthropic's Messages API
	Gemini     Kind = "gemini"      // Google's generateContent
	Ollama     Kind = "ollama"      // Ollama's /api/chat and /api/generate
	Bedrock    Kind = "bedrock"     // Amazon Bedrock's Converse and ConverseStream
	Chat       Kind = "chat"        // a list of messages with roles
	Batch      Kind = "batch"       // the results of a batch job, one reply a line
	ClaudeCode Kind = "claude-code" // a Claude Code session, or its stream-json output
	Codex      Kind = "codex"       // a Codex rollout file
	ChatGPT    Kind = "chatgpt"     // the conversations.json of a ChatGPT export
	Aider      Kind = "aider"       // aider's Markdown history
	Roles      Kind = "roles"       // text with "User:" and "Assistant:" marks
	IR         Kind = "ir"          // the output of `inlay parse`
)

// The kinds of input that other coding agents write.
const (
	CodexExec    Kind = "codex-exec"    // what `codex exec --json` prints
	GeminiCLI    Kind = "gemini-cli"    // a saved Gemini CLI session
	GeminiJSON   Kind = "gemini-json"   // what `gemini --output-format json` prints
	GeminiStream Kind = "gemini-stream" // what `gemini --output-format stream-json` prints
	OpenCode     Kind = "opencode"      // what `opencode export` prints
	Pi           Kind = "pi"            // a pi session
	CopilotCLI   Kind = "copilot-cli"   // the events.jsonl of a GitHub Copilot CLI session
	Cursor       Kind = "cursor"        // a Cursor agent transcript
	OpenHands    Kind = "openhands"     // the events of OpenHands 0 or 1, or an evaluation's output
)

// These kinds record too little to replay. They are detected only to be refused, and cannot be asked for.
const (
	SpecStory    Kind = "specstory"
	SWEAgent     Kind = "swe-agent"
	MiniSWEAgent Kind = "mini-swe-agent"
)

// Binary is reported for an input that was skipped because it is not text. It cannot be asked for.
const Binary Kind = "binary"

// Kinds lists the kinds that an input can be read as.
func Kinds() []Kind {
	return []Kind{
		Plain, Aider, Roles, IR, Batch, Codex, ClaudeCode, ChatGPT,
		CodexExec, GeminiCLI, GeminiJSON, GeminiStream, OpenCode, Pi, CopilotCLI, Cursor, OpenHands,
		Responses, Anthropic, Gemini, Ollama, Bedrock, OpenAI, Chat,
	}
}

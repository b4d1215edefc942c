package toolcall

import (
	"strings"
	"unicode"
)

// curlQuotesLike does what Claude Code does to new text when the old text matched only with
// typographic quotes: each kind of quote that the file's text has curled is curled in it too.
func curlQuotesLike(matched, text string) string {
	curlsDouble := strings.ContainsAny(matched, "“”")
	curlsSingle := strings.ContainsAny(matched, "‘’")
	var out strings.Builder
	previous := ' '
	for _, char := range text {
		opens := unicode.IsSpace(previous) || strings.ContainsRune("([{—–", previous)
		switch {
		case char == '"' && curlsDouble && opens:
			out.WriteRune('“')
		case char == '"' && curlsDouble:
			out.WriteRune('”')
		case char == '\'' && curlsSingle && opens:
			out.WriteRune('‘')
		case char == '\'' && curlsSingle:
			out.WriteRune('’')
		default:
			out.WriteRune(char)
		}
		previous = char
	}
	return out.String()
}

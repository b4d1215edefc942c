package guard

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shellSafe has the characters that need no quoting.
const shellSafe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@"

// Quote makes text one word for a POSIX shell, with nothing in it that a terminal
// acts on, other than newlines at its very end.
func Quote(text string) string {
	if text != "" && strings.Trim(text, shellSafe) == "" {
		return text
	}
	var out strings.Builder
	for rest := text; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case r == '\'':
			out.WriteString(`'\''`)
		case strings.Trim(rest, "\n") == "":
			out.WriteByte('\n')
		case isTerminalControl(r) || r == utf8.RuneError:
			// The shell drops the newlines at the end of a $(...), so newlines are
			// escaped together with the character that follows them.
			afterNewlines := strings.TrimLeft(rest, "\n")
			_, size = utf8.DecodeRuneInString(afterNewlines)
			size += len(rest) - len(afterNewlines)
			out.WriteString(`'"$(printf '`)
			for _, b := range []byte(rest[:size]) {
				fmt.Fprintf(&out, `\%03o`, b)
			}
			out.WriteString(`')"'`)
		default:
			out.WriteString(rest[:size])
		}
		rest = rest[size:]
	}
	return "'" + out.String() + "'"
}

// isTerminalControl reports whether a terminal acts on r instead of showing it.
func isTerminalControl(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

package toolcall

import (
	"fmt"
	"strconv"
	"strings"
)

// maxMiscount is how many lines a model may be off by in a short file.
const maxMiscount = 10

// CheckLineCount returns an error if content is far shorter than the line_count that came with it.
// Roo asks for the count of the whole file, omitted parts included. Models count badly, so
// only a text of less than half the lines is taken for a part.
func CheckLineCount(content, count string) error {
	stated, _ := strconv.Atoi(strings.TrimSpace(count)) // 0 if there is none
	given := strings.Count(strings.TrimSpace(content), "\n") + 1
	if stated > 2*given && stated > given+maxMiscount {
		return fmt.Errorf("its line_count is %d, but its content ends at line %d", stated, given)
	}
	return nil
}

//go:build unix

package guard

import (
	"strings"
	"testing"
)

func TestSurvey(t *testing.T) {
	t.Parallel()
	const files = `mkdir -p src/deep out node_modules; touch a src/b src/deep/c src/x.tmp src/x.gen out/d node_modules/e
		touch src/.env id_rsa settings; ln -s settings .env; ln -s src link
		echo out/ >.gitignore; echo '*.tmp' >src/.gitignore; echo '*.gen' >guarded-edit.ignore`
	for _, script := range []string{files, "git init -q; " + files} {
		s := newSite(t, script)
		s.equal(strings.Join(s.open().Survey(100), " "), ".gitignore a src/.gitignore src/b src/deep/c")
		s.equal(strings.Join(s.open().Survey(2), " "), ".gitignore a")
	}
	below := newSite(t, "git init -q; "+files).at("src")
	below.equal(strings.Join(below.open().Survey(100), " "), ".gitignore b deep/c")
}

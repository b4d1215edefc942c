package plan_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/inlay/inlay/apply/plan"
)

func TestMissingFileNamesTheLikelyPath(t *testing.T) {
	files := fstest.MapFS{}
	for name := range strings.FieldsSeq("src/api/user.go src/db/user.go README.md api/.env .git/config " +
		"a/x b/x c/x d/x e/x") {
		files[name] = &fstest.MapFile{Data: []byte("a\n")}
	}
	for name, want := range map[string]string{
		"api/user.go":         `, but there is "src/api/user.go";`,
		"app/src/db/user.go":  `, but there is "src/db/user.go";`,
		"user.go":             `, but there is "src/api/user.go" and "src/db/user.go";`,
		"readme.md":           `, but there is "README.md";`,
		"x":                   `, but there is "b/x", "c/x", "d/x" and 1 more;`,
		".env":                "; check the path",
		"config":              "; check the path",
		"src/api/customer.go": "; check the path",
	} {
		_, verdict := fit(t, plan.FS(files), plan.Options{}, remove("a/x"), in(name, replace("a", "b")))
		if !strings.Contains(verdict.Problems[0].Message, "no such file"+want) {
			t.Errorf("%s: got %v, want %s", name, verdict.Problems, want)
		}
	}
}

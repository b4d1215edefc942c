package secret

import "testing"

func TestQuoted(t *testing.T) {
	for _, c := range []struct {
		file, text string
		want       bool
	}{
		{"KEY=hunter22\n", "bad key hunter22", true},
		{"KEY=hunter22 # for the database\n", "bad key hunter22", true},
		{"KEY=hunter22#for the database\n", "bad key hunter22", true},
		{"KEY=hun#ter22 # why\n", "bad key hun#ter22", true},
		{"export KEY=\"two words\" # why\r\n", "bad key two words", true},
		{"# OLD='hunter22'\n", "bad key hunter22", true},
		{"DB_PW=abc12\n", "bad login abc12", true},
		{"PIN=12\n", "line 1: PIN=12", true},
		{"URL=postgres://me:hunter22@db/app\n", "password hunter22 failed", true},
		{"  \"token\": \"hunter22\",\n", "bad key hunter22", true},
		{"//host/:_authToken=hunter22\n", "bad key hunter22", true},
		{"machine host login me password hunter22\n", "bad key hunter22", true},
		{"KEY=\"-----BEGIN\\nMIIEvQIBADAN\\n-----END\"\n", "MIIEvQIBADAN", true},
		{"\xff\xfeK\x00=\x00h\x00u\x00n\x00t\x00e\x00r\x00", "bad key hunter", true},
		{"KEY=hunter22 # for the database\n", "the database is down", false},
		{"# settings for testing\nDEBUG=true\nEMPTY=\n\n", "testing: got true, EMPTY=", false},
	} {
		if got := Quoted([]byte(c.file), c.text); got != c.want {
			t.Errorf("Quoted(%q, %q) = %v", c.file, c.text, got)
		}
	}
}

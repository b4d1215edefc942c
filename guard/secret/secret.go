// Package secret tells by a file's name whether its text must not be quoted or
// committed. It touches no disk, so the planner and the guard share it.
package secret

import (
	"strings"
	"sync"

	"github.com/inlay/inlay/guard/internal/ignore"
)

// Credentials are gitignore patterns, separated by spaces, for keys and credential stores.
const Credentials = ".ssh/ .aws/ .gnupg/ .kube/ .azure/ **/.docker/config.json **/.config/gcloud/ " +
	"id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk authorized_keys " +
	"*.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx .netrc .git-credentials .pgpass .pypirc"

const environments = ".env .env.* !.env/ " +
	"!.env.*example* !.env.*sample* !.env.*template* !.env.*dist !.env.*tmpl !.env.*tpl"

var rules = sync.OnceValue(func() ignore.Rules {
	return ignore.Parse(strings.ReplaceAll(Credentials+" "+environments, " ", "\n"), true)
})

// Path reports whether a slash-separated path names a secret file.
func Path(path string) bool { return rules().Match(path, false) }

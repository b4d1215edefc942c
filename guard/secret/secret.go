// Package secret tells by a file's name whether its text must not be quoted or
// committed. It touches no disk, so the planner and the guard share it.
package secret

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/inlay/inlay/guard/internal/ignore"
)

// Credentials are gitignore patterns, separated by spaces, for keys and credential stores.
const Credentials = ".ssh/ .aws/ .gnupg/ .kube/ .azure/ **/.docker/config.json **/.config/gcloud/ " +
	"id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk authorized_keys " +
	"*.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx .netrc .git-credentials .pgpass .pypirc"

// settings are patterns for files that people edit, and that commonly hold passwords or tokens.
const settings = ".env .env.* .env-* .env_* *.env *.env.local .envrc .envrc.* .flaskenv .dev.vars .dev.vars.* " +
	".npmrc .yarnrc .yarnrc.yml _netrc .htpasswd htpasswd .htdigest .my.cnf .mylogin.cnf .s3cfg .boto " +
	".dockercfg .vault-token .vault_pass .vault_pass.txt .vault-password .terraformrc .sentryclirc .authinfo " +
	"*.tfvars *.tfvars.json *.tfstate *.tfstate.* credentials.tfrc.json kubeconfig *.kubeconfig *.p8 " +
	"*.secret *.secrets local.settings.json .credentials.json"

// stems are patterns for names that are secret on their own or as data files:
// secrets.yaml and secrets.prod.json are, but secrets.py and secrets.md are not.
const stems = "secret secrets .secret .secrets *[-_.]secret *[-_.]secrets credentials .credentials *[-_.]credentials " +
	"client_secret* service-account service_account service-account-key serviceaccountkey"

var (
	dataExtensions = strings.Fields(".json .jsonc .json5 .yaml .yml .toml .ini .cfg .conf .properties .xml .txt .csv")
	// A source file or a page is about settings, and holds none: .env.d.ts, .env.md.
	sourceExtensions = strings.Fields(".ts .go .py .rb .rs .java .md .rst")
	// Editors, merge tools and people add these to the name of a copy.
	copySuffixes = strings.Fields("~ # .bak .backup .old .orig .save .saved .copy .tmp .rej .swp .swo .swn")
	// One of these words in a name says that the values are made up.
	exampleWords = strings.Fields("example examples sample samples template templates dist tmpl tpl schema")
)

// patterns returns a function that compiles a list when it is first needed.
func patterns(list string) func() ignore.Rules {
	return sync.OnceValue(func() ignore.Rules {
		return ignore.Parse(strings.ReplaceAll(list, " ", "\n"), true)
	})
}

var (
	credentialRules = patterns(Credentials)
	settingRules    = patterns(settings)
	stemRules       = patterns(stems)
)

// Path reports whether a slash-separated path names a secret file, or a copy of one.
func Path(name string) bool {
	folder, base := path.Split(strings.ToLower(name))
	for _, original := range originals(base) {
		if credentialRules().Match(folder+original, false) || holdsSettings(original) {
			return true
		}
	}
	return false
}

// originals returns a file's name, and the names of the files that it may be a copy of.
func originals(name string) []string {
	original := name
	for {
		shorter := withoutCopySuffix(original)
		if shorter == original {
			break
		}
		original = shorter
	}
	if original == name {
		return []string{name}
	}
	// Emacs saves x as #x#, and Vim as .x.swp.
	return []string{name, original, strings.TrimLeft(original, "#.")}
}

// withoutCopySuffix drops one mark of a copy from the end of a name.
func withoutCopySuffix(name string) string {
	for _, suffix := range copySuffixes {
		name = strings.TrimSuffix(name, suffix)
	}
	name = strings.TrimSuffix(name, " copy")
	extension := path.Ext(name)
	isNumberOrDate := strings.Trim(extension, ".~-0123456789") == ""
	if isNumberOrDate {
		name = strings.TrimSuffix(name, extension)
	}
	return strings.TrimPrefix(name, "#")
}

// holdsSettings reports whether a name, in lower case and without its folder, is that of secret settings.
func holdsSettings(name string) bool {
	extension := path.Ext(name)
	if name == "" || slices.Contains(sourceExtensions, extension) {
		return false
	}
	return (settingRules().Match(name, false) || hasSecretStem(name, extension)) && !isExample(name)
}

// hasSecretStem reports whether a name, less one or more extensions, is one of stems.
func hasSecretStem(name, extension string) bool {
	if !slices.Contains(dataExtensions, extension) {
		return slices.Contains([]string{"secrets", ".secrets", "credentials", ".credentials"}, name)
	}
	for stem := name; path.Ext(stem) != "" && path.Ext(stem) != stem; {
		stem = strings.TrimSuffix(stem, path.Ext(stem))
		if stemRules().Match(stem, false) {
			return true
		}
	}
	return false
}

func isExample(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(exampleWords, word) })
}

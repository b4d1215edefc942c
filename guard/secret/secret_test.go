package secret

import (
	"strings"
	"testing"
)

func TestPath(t *testing.T) {
	const secrets = `.env api/.ENV .env.prod .env-prod .env_local prod.env .envrc .envrc.local .npmrc .dev.vars
		.dev.vars.staging .flaskenv secrets.yaml config/secrets.prod.json .streamlit/secrets.toml db-secret.yml
		.secrets credentials.json .cargo/credentials client_secret_123.apps.json prod.tfvars a.auto.tfvars.json
		terraform.tfstate terraform.tfstate.backup .htpasswd id_rsa .ssh/config example.pem
		.env~ .env.bak #.env# .env.swp .prod.env.swp prod.env.orig .npmrc.bak.1 id_rsa.old key.pem~ .npmrc.~2~
		secrets.yaml.2026-01-05 .envrc~ .env.redist examples/.env`
	const public = `.env.example .env.local.sample .env-template .env.dist .env.tpl example.env .env.example.bak
		env.go secrets.py secrets.go secrets.md credentials.ts secrets.example.yaml terraform.tfvars.example
		.env/bin/activate secrets/README.md .env.d.ts environment.yml vite-env.d.ts main.tf id_rsa.pub
		secretary.json package.json notes.bak .bak ~ # . a.1`
	for names, want := range map[string]bool{secrets: true, public: false} {
		for name := range strings.FieldsSeq(names) {
			if Path(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

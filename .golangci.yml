version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    gocritic:
      disabled-checks: [appendAssign, argOrder, ifElseChain]
    lll:
      line-length: 120
      tab-width: 1
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: unused-parameter
issues:
  max-same-issues: 0
  max-issues-per-linter: 0

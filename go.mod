module github.com/inlay/inlay

go 1.26.8

require (
	github.com/antchfx/xmlquery v1.5.2
	github.com/go-git/go-git/v5 v5.19.5
	github.com/sergi/go-diff v1.4.5
	github.com/tidwall/gjson v1.21.0
	golang.org/x/text v0.44.0
)

require (
	github.com/antchfx/xpath v1.3.9 // indirect
	github.com/golang/groupcache v0.0.0-20241129210726-2c02b8208cf8 // indirect
	github.com/tidwall/match v1.1.1 // indirect
	github.com/tidwall/pretty v1.3.0 // indirect
	golang.org/x/net v0.64.0 // indirect
)

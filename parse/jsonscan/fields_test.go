package jsonscan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/inlay/inlay/parse/jsonscan"
)

func FuzzFieldsAgreeWithGjson(f *testing.F) {
	for _, value := range []string{
		`"x"`, `""`, `"a\n\"\\\/\u00e9\ud83d\ude00"`, `"\ud83d"`, `"\ude00\ud83d"`, `"\ud83d\n"`, `"\ud83d\u0041"`, `"\ufffd"`, "\"\xff\\n\"",
		`-1.5e3`, `true`, `null`, ` [1, {"a": "\n"}] `, `"\x"`, `"x`, `tru`, `{}{"a":1}`, ``, strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001),
	} {
		f.Add(`{"k\u0065y": 1, "\n": "\t", "value": ` + value + `, "last": "z"}`)
		f.Add(value)
	}
	describe := func(key string, value gjson.Result) string {
		text := jsonscan.Text(value)
		if !utf8.ValidString(text) {
			text = "refused"
		}
		if strings.Contains(key, "\uFFFD") {
			key = "half a pair"
		}
		return fmt.Sprintf("%q %v %q %q %v", key, value.Type, value.Raw, text, value.Num)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []string
		for key, value := range jsonscan.Fields(gjson.Parse(text)) {
			got = append(got, describe(key, value))
		}
		for key, value := range gjson.Parse(text).All() {
			want = append(want, describe(key.Str, value))
		}
		// In broken text gjson may take the junk after a value for part of it.
		if !slices.Equal(got, want) && (gjson.Valid(text) || len(got) < len(want)) {
			t.Errorf("%.200q gives\n%.500q, want\n%.500q", text, got, want)
		}
	})
}

package plan

import "golang.org/x/text/unicode/norm"

// A tier is how much drift a match forgives, where drift is the way in which the
// model's quote differs from the file. It is an index into tiers.
type tier int

// The tiers, in the order tried. The first that has any match decides.
const (
	exact tier = iota
	trailingSpace
	indentation
	typography
	normalForms
	innerSpaces
	blankLines
	unevenIndentation
	entities
	lineNumbers
	elision
)

// A tierRule describes a tier. A tolerant one has sameLine, repair or reread.
type tierRule struct {
	// description completes "the search text matched at line 3 with".
	description string
	// forRecorded says that the tier also places edits that a transcript records as done.
	// The tools that made those forgive as much, and no more.
	forRecorded bool
	// sameLine reports whether the tier takes a quoted line for a line of the file.
	// It must accept all that the tiers before it do. It is only asked about lines
	// with the same skeleton, so skeletonOf must drop whatever it forgives.
	sameLine func(model, file string) bool
	// repair is for drift that only shows across lines. It returns p with the drift taken out
	// of both halves, given the text that it fits, or says why the new half cannot be repaired.
	repair func(p pattern, file string, maxNew int) (pattern, textError)
	// reread returns the other queries that q may mean. The tiers without a reread then search for those.
	reread func(q query) []query
}

// tiers has a row for each tier. A new kind of drift is a constant above and a row here.
var tiers = [...]tierRule{
	exact: {description: "nothing forgiven", forRecorded: true},
	trailingSpace: {
		description: "trailing white space ignored",
		forRecorded: true,
		sameLine:    sameAfter(trimEnd),
	},
	indentation: {
		description: "its indentation adjusted",
		forRecorded: true,
		sameLine:    sameAfter(trimBlanks),
	},
	typography: {
		description: "typographic marks folded",
		forRecorded: true,
		sameLine:    sameAfter(bareLine),
	},
	normalForms: {
		description: "its accents composed as in the file",
		sameLine:    sameAfter(norm.NFC.String, bareLine),
	},
	innerSpaces: {
		description: "runs of spaces inside its lines ignored",
		sameLine:    sameAfter(norm.NFC.String, bareLine, squeezeSpaces),
	},
	blankLines:        {description: "another number of blank lines", repair: repairBlankLines},
	unevenIndentation: {description: "its uneven indentation set aside", repair: repairIndentation},
	entities:          {description: "entities decoded", forRecorded: true, reread: withoutEntities},
	lineNumbers:       {description: "its line numbers removed", reread: withoutLineNumbers},
	elision:           {description: "`...` standing for lines that stay", reread: splitAtDots},
}

func (t tier) String() string { return tiers[t].description }

// sameAfter returns a test of whether two lines are equal after some steps.
func sameAfter(steps ...func(string) string) func(model, file string) bool {
	return func(model, file string) bool {
		for _, step := range steps {
			model = step(model)
			file = step(file)
		}
		return model == file
	}
}

// tierOf returns the first tolerant tier that accepts every line of old for the
// line of file beside it, and reports false if there is none.
func tierOf(old, file string) (tier, bool) {
	t := trailingSpace
	for _, pair := range sideBySide(old, file) {
		for tiers[t].sameLine != nil && !tiers[t].sameLine(pair.model, pair.file) {
			t++
		}
	}
	return t, tiers[t].sameLine != nil
}

// allows reports whether a tier may place q.
func (q query) allows(t tier) bool { return !q.recorded || tiers[t].forRecorded }

package plan

// A tier is how much drift a match forgives, where drift is the way in which the
// model's quote differs from the file. It is an index into tiers.
type tier int

// The tiers, in the order tried. The first that has any match decides.
const (
	exact tier = iota
	trailingSpace
	indentation
	typography
	entities
)

// A tierRule describes a tier. A tolerant one has either sameLine or clean.
type tierRule struct {
	// description completes "the search text matched at line 3 with".
	description string
	// sameLine reports whether the tier takes a quoted line for a line of the file.
	// It must accept all that the tiers before it do. It is only asked about lines
	// with the same skeleton, so skeletonOf must drop whatever it forgives.
	sameLine func(model, file string) bool
	// clean takes a mistake out of the old text and the new. The tiers without a
	// clean then search for the result.
	clean func(text string) string
}

// tiers has a row for each tier. A new kind of drift is a constant above and a row here.
var tiers = [...]tierRule{
	exact: {description: "nothing forgiven"},
	trailingSpace: {
		description: "trailing white space ignored",
		sameLine:    func(model, file string) bool { return trimEnd(model) == trimEnd(file) },
	},
	indentation: {
		description: "its indentation adjusted",
		sameLine:    func(model, file string) bool { return trimBlanks(model) == trimBlanks(file) },
	},
	typography: {
		description: "typographic marks folded",
		sameLine:    func(_, _ string) bool { return true }, // the skeletons are equal, with marks folded
	},
	entities: {description: "entities decoded", clean: decodeEntities},
}

func (t tier) String() string { return tiers[t].description }

// tierOf returns the first tolerant tier that accepts every line of old for the
// line of file beside it. The two have the same skeleton, so there is one.
func tierOf(old, file string) tier {
	t := trailingSpace
	for _, pair := range sideBySide(old, file) {
		for tiers[t].sameLine == nil || !tiers[t].sameLine(pair.model, pair.file) {
			t++
		}
	}
	return t
}

package graphio

import (
	"slices"
	"strings"
	"unicode"
)

// What the words of a header mean. Each list has a blank at both ends.
const (
	weightWords  = " weight w value val count cnt n num strength score rating stars frequency freq confidence probability prob similarity correlation corr trust amount visits plays calls "
	labelWords   = " label y sign link linked exists "
	timeWords    = " time timestamp date datetime ts t when at created epoch unixtime year month week day "
	indexWords   = " id index idx row no x key edge edgeid linkid rowid "
	otherWords   = " type kind class category relation rel predicate layer split fold part key port distance dist length cost duration delay km latitude longitude lat lon note "
	typeWords    = " int long float double string token boolean "
	genericWords = " id ids name node vertex index idx no number code symbol numeric entity interactor v var col column "

	// Pairs of words for the two ends, the surest first. Those from sender on imply a direction.
	endWords = "source/target src/dst src/tgt src/trg src/dest source/destination source/dest from/to origin/destination origin/dest " +
		"firstside/secondside ego/alter head/tail subject/object sender/recipient sender/receiver follower/followee follower/followed citing/cited caller/callee"
	// Marks tell the two ends apart beside a noun, as in node1 and node2.
	endMarks = "1/2 a/b x/y u/v i/j 0/1 start/end left/right"

	// Nouns, with a bar after each kind of thing. Two of different kinds are two sides.
	kinds = " user customer client member person people author actor character listener reader viewer reviewer buyer shopper visitor student patient employee player voter investor director editor account |" +
		" item product sku asin movie film book isbn song track album artist game video app recipe show anime article paper document doc page post thread question course repo repository project package bill |" +
		" group club team company firm organization organisation board community forum subreddit channel event business restaurant store merchant |" +
		" place location venue poi city country station airport site |" +
		" tag hashtag keyword word term topic genre skill ingredient |" +
		" drug compound chemical ligand molecule metabolite |" +
		" gene protein enzyme receptor |" +
		" disease diagnosis symptom phenotype |" +
		" pathway reaction complex |" +
		" plant flower host |" +
		" pollinator parasite herbivore insect virus pathogen |"
	// Partners are of the same set as the other end, whatever that is.
	partnerWords = " friend follower followee followed following follows neighbor neighbour contact partner peer coauthor colleague manager parent child " +
		"predator prey winner loser rater ratee trustor truster trustee payer payee sender recipient receiver who whom other related similar reference "
)

// listed allows for a plural.
func listed(list, word string) bool {
	return strings.Contains(list, " "+word+" ") || len(word) > 3 && strings.Contains(list, " "+strings.TrimSuffix(word, "s")+" ")
}

// splitWords parts a name at punctuation, digits and capitals, and before a final "id".
// It drops a type, as in rating:float.
func splitWords(name string) (words []string) {
	var spaced strings.Builder
	last := ' '
	if at := strings.LastIndexByte(name, ':'); at > 0 && listed(typeWords, name[at+1:]) {
		name = name[:at]
	}
	for _, r := range name[:min(len(name), 100)] {
		if unicode.IsUpper(r) && unicode.IsLower(last) || unicode.IsDigit(r) != unicode.IsDigit(last) {
			spaced.WriteByte(' ')
		}
		if last = r; !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		if stem, ok := strings.CutSuffix(word, "id"); ok && len(stem) > 2 {
			words, word = append(words, stem), "id"
		}
		words = append(words, word)
	}
	return words
}

// columnKey reduces a column name to its letters and digits, in lower case.
func columnKey(name string) string { return strings.Join(splitWords(name), "") }

// names reports whether a column's name ends in a word of the list, or starts with one, as in date_sent.
// A remark in brackets, such as a unit, does not count.
func names(list, column string) bool {
	if at := strings.IndexAny(column, "(["); at > 0 && endsIn(")]")(column) && names(list, column[:at]) {
		return true
	}
	words := splitWords(column)
	if n := len(words); n > 1 {
		return len(words[n-1]) > 1 && listed(list, words[n-1]) || listed(" num count date time ", words[0]) && listed(list, words[0])
	}
	return len(words) == 1 && listed(list, words[0])
}

// namesIndex recognises what pandas calls an index without a name.
func namesIndex(column string) bool { return startsWithAny(column, "Unnamed", "__index") }

func namesAttribute(column string) bool { return names(weightWords+timeWords+otherWords, column) }

// nounOf returns the noun of a name such as user or movieId, if it is no more than that.
func nounOf(column string) string {
	words := slices.DeleteFunc(splitWords(column), func(w string) bool { return listed(genericWords, w) })
	if len(words) == 1 && (kindOf(words) > 0 || listed(partnerWords+"target ", words[0])) {
		return words[0]
	}
	return ""
}

// kindOf numbers the kind of the last noun in words from 1, or returns 0.
func kindOf(words []string) int {
	for _, word := range slices.Backward(words) {
		if at := max(strings.Index(kinds, " "+word+" "), strings.Index(kinds, " "+strings.TrimSuffix(word, "s")+" ")); at >= 0 {
			return 1 + strings.Count(kinds[:at], "|")
		}
	}
	return 0
}

package layout

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
)

// What the words of a header mean. Each list has a blank at both ends.
const (
	labelWords = " label y sign link linked exists "
	indexWords = " id index idx row no x key edge edgeid linkid rowid "
	otherWords = " type kind class category relation rel predicate layer split fold part key port " +
		"distance dist length cost duration delay km latitude longitude lat lon note "
	codeWords = " id code label type kind class category cluster department dept zip postcode region state " +
		"gender sex "
	typeWords    = " int long float double string token boolean token_seq float_seq "
	genericWords = " id ids name node vertex index idx no number code symbol numeric entity interactor v " +
		"var col column "

	// Pairs of words for the two ends, the surest first. Those from sender on imply a direction.
	endWords = "source/target src/dst src/tgt src/trg src/dest source/destination source/dest from/to " +
		"origin/destination origin/dest firstside/secondside ego/alter head/tail subject/object " +
		"sender/recipient sender/receiver follower/followee follower/followed citing/cited caller/callee"
	// Marks tell the two ends apart beside a noun, as in node1 and node2.
	endMarks = "1/2 a/b x/y u/v i/j 0/1 start/end left/right"

	// Nouns, with a bar after each kind of thing. Two of different kinds are two sides.
	kinds = " user customer client member person people author actor character listener reader viewer " +
		"reviewer buyer shopper visitor student patient employee player voter investor director editor account |" +
		" item product sku asin movie film book isbn song track album artist game video app recipe show anime " +
		"article paper document doc page post thread question course repo repository project package bill |" +
		" group club team company firm organization organisation board community forum subreddit channel event " +
		"business restaurant store merchant |" +
		" place location venue poi city country station airport site |" +
		" tag hashtag keyword word term topic genre skill ingredient |" +
		" drug compound chemical ligand molecule metabolite |" +
		" gene protein enzyme receptor |" +
		" disease diagnosis symptom phenotype |" +
		" pathway reaction complex |" +
		" plant flower host |" +
		" pollinator parasite herbivore insect virus pathogen |"
	// Partners are of the same set as the other end, whatever that is.
	partnerWords = " friend follower followee followed following follows neighbor neighbour contact partner " +
		"peer coauthor colleague manager parent child predator prey winner loser rater ratee trustor " +
		"truster trustee payer payee sender recipient receiver who whom other related similar reference "
)

// listed allows for a plural.
func listed(list, word string) bool {
	return strings.Contains(list, " "+word+" ") ||
		len(word) > 3 && strings.Contains(list, " "+strings.TrimSuffix(word, "s")+" ")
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
		if last = r; !cell.IsAlphanumeric(r) {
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

// Key reduces a column name to its letters and digits, in lower case.
func Key(name string) string { return strings.Join(splitWords(name), "") }

// names reports whether a column's name ends in a word of the list, or starts with one, as in date_sent.
// A remark in brackets, such as a unit, does not count.
func names(list, column string) bool {
	if at := strings.IndexAny(column, "(["); at > 0 && endsIn(")]")(column) && names(list, column[:at]) {
		return true
	}
	words := splitWords(column)
	if n := len(words); n > 1 {
		return len(words[n-1]) > 1 && listed(list, words[n-1]) ||
			listed(" num count date time ", words[0]) && listed(list, words[0])
	}
	return len(words) == 1 && listed(list, words[0])
}

// namesIndex recognises what pandas calls an index without a name.
func namesIndex(column string) bool { return cell.StartsWith(column, "Unnamed", "__index") }

func namesAttribute(column string) bool {
	return names(network.WeightWords+network.TimeWords+otherWords, column)
}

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
		singular := strings.TrimSuffix(word, "s")
		if at := max(strings.Index(kinds, " "+word+" "), strings.Index(kinds, " "+singular+" ")); at >= 0 {
			return 1 + strings.Count(kinds[:at], "|")
		}
	}
	return 0
}

// namedEnds returns the pairs of columns whose names differ as those of two
// ends do: source and target, from_user and to_user, Gene A and Gene B.
func namedEnds(cells []string) (found [][2]int) {
	if len(cells) > 1000 || !slices.ContainsFunc(cells, cell.IsWord) {
		return nil
	}
	at := map[string]int{}
	for i, c := range slices.Backward(cells) {
		at[Key(c)] = i + 1
	}
	for pair := range strings.FieldsSeq(endWords + " u/v i/j") {
		if u, v, _ := strings.Cut(pair, "/"); at[u] > 0 && at[v] > 0 {
			return [][2]int{{at[u] - 1, at[v] - 1}}
		}
	}
	for i, c := range cells {
		words, twin := splitWords(c), 0
		key := strings.Join(words, "")
		for pair := range strings.FieldsSeq(endWords) {
			if u, v, _ := strings.Cut(pair, "/"); twin == 0 && strings.Contains(key, u) {
				twin = at[strings.Replace(key, u, v, 1)]
			}
		}
		hasNoun := kindOf(words) > 0 || slices.ContainsFunc(words, isGeneric)
		for pair := range strings.FieldsSeq(endMarks) {
			u, v, _ := strings.Cut(pair, "/")
			if j := slices.Index(words, u); twin == 0 && j >= 0 && hasNoun {
				twin = at[strings.Join(words[:j], "")+v+strings.Join(words[j+1:], "")]
			}
		}
		if twin > 0 && !namesAttribute(strings.TrimRight(c, "1 _")) && !strings.Contains(key, "valid") {
			found = append(found, [2]int{i, twin - 1})
		}
	}
	return found
}

func isGeneric(word string) bool { return listed(genericWords, word) }

// usualNames returns two cells that a header would have, if there are any.
func usualNames(cells []string) (columns [2]int, ok bool) {
	if found := namedEnds(cells); found != nil {
		return found[0], true
	}
	var nouns []int
	for i, c := range cells[:min(len(cells), 1000)] {
		if cell.IsWord(c) && nounOf(c) != "" {
			if nouns = append(nouns, i); len(nouns) == 2 {
				return [2]int(nouns), true
			}
		}
	}
	return columns, false
}

// AreUsualEnds reports whether two names are a known pair, such as from and to.
func AreUsualEnds(first, second string) bool { return namedEnds([]string{first, second}) != nil }

func isAttributeWord(name string) bool { return namesAttribute(name) && len(splitWords(name)) == 1 }

package generate

import (
	"fmt"
	"math/rand/v2"
)

// Facts calls fact for about six for each of some people. Each has one birthplace, is mostly a citizen of its country,
// and speaks that country's language. Marriage is symmetric, and employs is the inverse of works_at.
func Facts(people int, seed uint64, fact func(u, relation, v string)) {
	random, cities := rand.New(rand.NewPCG(seed, 3)), 4+people/12
	countries := 2 + cities/8
	name := func(kind string, i int) string { return fmt.Sprint(kind, i) }
	for city := range cities {
		fact(name("city", city), "city_of", name("country", city%countries))
		fact(name("firm", city), "based_in", name("city", city))
	}
	city := 0
	for i := range people {
		if i%2 == 0 || random.IntN(2) == 0 {
			city = random.IntN(cities)
		}
		person, country, firm := name("person", i), city%countries, name("firm", city)
		if random.IntN(8) == 0 {
			country = random.IntN(countries)
		}
		if random.IntN(4) == 0 {
			firm = name("firm", random.IntN(cities))
		}
		fact(person, "born_in", name("city", city))
		fact(person, "citizen_of", name("country", country))
		fact(person, "speaks", name("language", country/2))
		fact(person, "works_at", firm)
		fact(firm, "employs", person)
		if i%3 != 2 && i^1 < people && (i^1)%3 != 2 {
			fact(person, "married_to", name("person", i^1))
		}
	}
}

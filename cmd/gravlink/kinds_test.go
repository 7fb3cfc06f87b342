package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// ratings has 60 customers and 30 products, both numbered from 0. A customer
// takes most of the products of their own number modulo 3, and no other.
func ratings() string {
	text, random := "customer_id,product_id\n", rand.New(rand.NewPCG(1, 2))
	for customer := range 60 {
		for product := customer % 3; product < 30; product += 3 {
			if random.Float64() < 0.7 {
				text += fmt.Sprintf("%d,%d\n", customer, product)
			}
		}
	}
	return text
}

// messages has one message a day among 40 people, on dates or on days counted from 0.
func messages(dates bool) string { return messagesOver(300, dates) }

func messagesOver(days int, dates bool) string {
	text, random := "sender,recipient,sent,size\n", rand.New(rand.NewPCG(1, 2))
	for day := range days {
		u, sent := random.IntN(40), fmt.Sprint(day)
		if dates {
			sent = time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		}
		text += fmt.Sprintf("%d,%d,%s,%d\n", u, (u+1+random.IntN(12))%40, sent, 1+random.IntN(5))
	}
	return text
}

// follows has a and b follow each other, and c follow both.
const follows = "source,target\na,b\nb,a\nc,a\nc,b\nd,c\n"

func TestRatingsNeedNoFlag(t *testing.T) {
	network := ratings()
	rows := linkRows(t, succeed(t, network, "missing", "--per-node", "-k", "1").stdout)
	var customers, inTaste int
	for _, row := range rows {
		customer, product := int(parseFloat(t, row[0])), int(parseFloat(t, row[1]))
		if customers++; product >= 30 || strings.Contains(network, "\n"+row[0]+","+row[1]+"\n") {
			t.Errorf("%v is no product, or is not new", row)
		} else if customer%3 == product%3 {
			inTaste++
		}
	}
	if customers > 60 || inTaste < 54 {
		t.Errorf("%d lists, %d of them to the customer's taste", customers, inTaste)
	}
}

func TestNamesOfTwoSidesStayApart(t *testing.T) {
	const shop = "customer,product\n1,1\n1,2\n2,2\n2,tea\nann,tea\n"
	o := succeed(t, shop, "missing", "--method", "l3", "--node", "2", "--among", tempFile(t, "stock.txt", "1\n"))
	wantEqual(t, "list", o.stdout, "source,target,score\n2,1,0.5\n")
	o = succeed(t, shop, "score", "-", tempFile(t, "pairs.csv", "customer,product\n2,1\n1,2\n2,2\n"), "--method", "pa")
	wantEqual(t, "scores", o.stdout, "source,target,linked,score\n2,1,false,2\n1,2,true,1\n2,2,true,1\n")
	wantEqual(t, "links of 2", len(linkRows(t, succeed(t, shop, "spurious", "--method", "pa", "--node", "2").stdout)),
		2)
	wantContains(t, succeed(t, shop, "explain", "tea", "1", "--method", "l3").stdout,
		"1 (customer, 2 links) and tea (product, 2 links) are not linked")
	wantContains(t, succeed(t, shop, "info").stdout, ",first_side,second_side\n", ",3,3\n")
	wantEqual(t, "nodes", len(dataRows(t, succeed(t, shop, "communities").stdout, "node,community,core,side")), 6)
	wantContains(t, succeed(t, shop, "draw", "--method", "l3").stdout, "box")
	invoke(t, shop, "missing", "--node", "tea").wantFailure(t, exitFailure, "second side", "--columns")
	invoke(t, shop, "explain", "ann", "ann").wantFailure(t, exitFailure, "it is of the first side")
}

func TestAFileOfTheOtherSideIsNotMisread(t *testing.T) {
	run := func(args ...string) outcome { return invoke(t, ratings(), append(args, "--method", "pa")...) }
	products, customers := tempFile(t, "products.csv", "product_id\n3\n5\n"),
		tempFile(t, "both.csv", "Customer_ID,product_id\n3,4\n")
	run("missing", "--for", products).wantFailure(t, exitFailure, "products.csv", "first side (customer_id)")
	run("spurious", "--among", customers).wantFailure(t, exitFailure, "both.csv", "second side (product_id)")
	wantContains(t, run("missing", "--for", customers, "--among", products).stdout, "\n3,5,")

	swapped := tempFile(t, "later.csv", "product_id,customer_id\n1,0\n2,1\n")
	run("compare", "--test", swapped).wantFailure(t, exitFailure, "--columns customer_id,product_id")
	wantContains(t, run("compare", "--test", swapped, "--columns", "customer_id,product_id").stderr,
		"testing on 2 links")
	wantContains(t, succeed(t, ratings(), "explain", "5", "5", "--method", "lpca").stdout,
		"between 5 (customer_id) and its", "between 5 (product_id) and its")
}

func TestDirectedPairsAreOrdered(t *testing.T) {
	directed := func(args ...string) string { return succeed(t, follows, append(args, "--directed")...).stdout }
	wantContains(t, directed("missing", "--method", "cn"), "\na,c,1\n", "\na,d,1\n", "\nd,a,1\n")
	if list := directed("missing", "--method", "cn", "--except", tempFile(t, "no.csv",
		"source,target\na,d\n")); strings.Contains(list, "\na,d,") || !strings.Contains(list, "\nd,a,") {
		t.Errorf("--except a,d gives:\n%s", list)
	}
	wantEqual(t, "links from a", directed("spurious", "--method", "cn", "--node", "a"), "source,target,score\na,b,1\n")
	wantContains(t, directed("score", "-", tempFile(t, "pairs.csv", "c,a\na,c\n"), "--method", "cn"),
		"c,a,true,1\na,c,false,1\n")
	wantContains(t, directed("explain", "a", "c", "--method", "cn"),
		"a (2 neighbours) does not link to c (3 neighbours).\nc links to a.\n")
	wantContains(t, directed("info"), ",reciprocity\n4,5,", ",0.4\n")
	wantContains(t, directed("draw", "--method", "cn"), "digraph", "->")
}

func TestAMethodThatDoesNotApply(t *testing.T) {
	for _, command := range []string{"missing", "spurious", "draw", "compare", "explain 1 2"} {
		invoke(t, ratings(), strings.Fields(command+" --method ra")...).wantFailure(t, exitFailure, "auto", "rp3",
			"--sides one")
	}
	succeed(t, ratings(), "missing", "--method", "ra", "--sides", "one")
	invoke(t, kite, "missing", "--method", "recent").wantFailure(t, exitFailure, "--time")
}

// compared returns the rows of a comparison by method, and its notices.
func compared(t *testing.T, network, flags string) (rows map[string]map[string]string, notices string) {
	t.Helper()
	o := succeed(t, network, strings.Fields("compare --no-time "+flags)...)
	header, _, _ := strings.Cut(o.stdout, "\n")
	rows = map[string]map[string]string{}
	for _, row := range dataRows(t, o.stdout, header) {
		rows[row[0]] = map[string]string{}
		for i, column := range strings.Split(header, ",") {
			rows[row[0]][column] = row[i]
		}
	}
	return rows, o.stderr
}

func TestCompareOnTwoSides(t *testing.T) {
	for _, flags := range []string{"", "--method all", "--method ra,rp3"} {
		rows, notices := compared(t, ratings(), "--repeats 1 -k 10 "+flags)
		wantContains(t, notices, "left out as not applying")
		if rows["ra"] != nil || parseFloat(t, rows["rp3"]["node_recall"]) != 1 {
			t.Errorf("%s: %v", flags, rows)
		}
	}
	rows, _ := compared(t, ratings(), "--method rp3 --per-node=false")
	wantEqual(t, "recall that was turned off", rows["rp3"]["node_recall"], "")

	// Alone, the test file would be one set of nodes.
	later := tempFile(t, "later.csv", "source,target\n0,1\n1,0\n")
	_, notices := compared(t, ratings(), "--method rp3 --test "+later)
	wantContains(t, notices, "testing on 2 links")
}

func TestCompareReversed(t *testing.T) {
	rows, _ := compared(t, messages(false), "--directed --reversed --method ra")
	wantEqual(t, "AUC without direction", rows["ra"]["auc"], "0.5")
}

func TestCompareTestsALogOnItsFuture(t *testing.T) {
	rows, _ := compared(t, messages(true), "--time sent")
	wantEqual(t, "the baseline's row", strings.Join([]string{rows["recent"]["task"], rows["recent"]["share"],
		rows["recent"]["repeats"]}, " "), "future 0.2 3")

	var aucs []string
	for _, c := range []struct{ network, flags string }{
		{messages(true), "--horizon 35d"}, {messages(true), "--horizon 5w"}, {messages(true), "--horizon 840h"},
		{messages(false), "--horizon 35"},
	} {
		rows, _ := compared(t, c.network, "--time sent --method ra "+c.flags)
		aucs = append(aucs, rows["ra"]["auc"])
	}
	if len(slices.Compact(aucs)) != 1 || aucs[0] == rows["ra"]["auc"] {
		t.Errorf("one horizon in four spellings gives %v, and none gives %v", aucs, rows["ra"]["auc"])
	}
	invoke(t, messages(true), "compare", "--time", "sent", "--horizon", "35").wantFailure(t, exitMisuse, "35d")
	invoke(t, messages(false), "compare", "--time", "sent", "--horizon", "1d").wantFailure(t, exitMisuse,
		"--horizon 86400")
	invoke(t, messages(true), "compare", "--time", "sent", "--horizon", "400d").wantFailure(t, exitFailure,
		"does not go back")
}

func TestALayerThatNoMethodUsesGetsANotice(t *testing.T) {
	layers := []string{"--time", "sent", "--weight", "size", "--nodes",
		tempFile(t, "people.csv", "name,team\n1,red\n2,red\n")}
	for line, unused := range map[string]int{
		"missing --method ra": 3, "communities": 3, "spurious --method recent": 2, "compare --method ra,recent": 2,
		"missing": 0, "info": 0,
	} {
		notices := succeed(t, messages(true), append(strings.Fields(line), layers...)...).stderr
		wantEqual(t, line, strings.Count(notices, "here: only auto"), unused)
	}
}

func TestALongerHorizonPromisesMore(t *testing.T) {
	network := messagesOver(1000, true)
	promised := func(flags ...string) (total float64) {
		for _, row := range linkRows(t,
			succeed(t, network, append([]string{"missing", "--time", "sent", "-k", "1000"}, flags...)...).stdout) {
			total += parseFloat(t, row[2])
		}
		return total
	}
	if short, long := promised("--horizon", "60d"), promised("--horizon", "240d"); !(long > 2*short) {
		t.Errorf("%v links are promised in 60 days, and %v in 240", short, long)
	}
	o := succeed(t, network, "explain", "0", "20", "--time", "sent", "--missing-share", "0.2")
	wantContains(t, o.stdout, "first link within the horizon")
	wantContains(t, o.stderr, "--missing-share changes nothing")

	invoke(t, network, "missing", "--time", "sent", "--horizon", "20").wantFailure(t, exitMisuse, "20d")
	invoke(t, network, "missing", "--horizon", "20d").wantFailure(t, exitMisuse, "with --time")
	invoke(t, network, "missing", "--time", "sent", "--horizon", "20d", "--method", "recent").wantFailure(t, exitMisuse,
		"--method auto")
}

func TestEachWayOfALinkIsInTheListOfItsOwnSource(t *testing.T) {
	o := succeed(t, "a,b\nb,a\nb,c\n", "spurious", "--directed", "--method", "pa", "--node", "a", "--node", "b")
	var links []string
	for _, row := range linkRows(t, o.stdout) {
		links = append(links, row[0]+row[1])
	}
	slices.Sort(links)
	wantEqual(t, "links", strings.Join(links, " "), "ab ba bc")
}

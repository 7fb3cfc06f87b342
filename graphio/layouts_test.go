package graphio

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Layouts of public data sets and tools. In a row, {u} and {v} are the ends, {i} counts the rows,
// {t} is a slow clock, {k} one of three kinds, {w} a count, {x} a fraction and {d} a date.
var commonLayouts = []struct {
	header, row     string
	sorted, twoSets bool
	mayAsk          bool
	flags           string // for a question that suggests no answer
}{
	{row: "{u} {v} {w}"},
	{row: "{u} {v} {w}", sorted: true},
	{row: "{u} {v} {i}"},
	{row: "{u} {v} {t}"},
	{row: "{u},{v},{w},128924{i}.728"},
	{row: "{u}\t{v}\t{d}"},
	{row: "{u} {v} 134110{w} R{k}"},
	{row: "/m/0{u}\t/film/kind{k}\t/m/0{v}"},
	{row: "Gene::{u}\tGiG::{k}\tGene::{v}"},
	{row: "<http://x/{u}> <http://x/knows> <http://x/{v}> ."},
	{row: "Actor {u}\tMake {k}\tActor {v}\t{d}"},
	{row: "Page_{u}\tPage_{v}\tlink\t{w}"},
	{row: "0704.{u}1\t0704.{v}1\t2"},
	{row: "{t} {u} {v}", flags: "--columns 2,3"},
	{row: "1353303380\t6{u}\t6{v}\tMP{k}\tMP{k}", mayAsk: true},
	{row: "{i},{u},{v}", mayAsk: true},
	{row: "{i} {u} {v} {x}", mayAsk: true},
	{row: "{u}\t{k}\t{v}", mayAsk: true},
	{row: "P{u}_HUMAN\t{u}\tP{v}_HUMAN\t{v}\t{x}", mayAsk: true},
	{row: "{k}B,41{k},A{u}R,2{u},A{v}R,2{v},,0,CR2", mayAsk: true},
	{header: "t i j", row: "{t} {u} {v}"},
	{header: "protein1 protein2 fusion combined_score", row: "96.P{u} 96.P{v} 0 {w}", sorted: true},
	{header: "txId1,txId2", row: "2304{u},2304{v}"},
	{header: "row,col,data", row: "{u},{v},1.0"},
	{header: "source,target,key,weight", row: "{u},{v},0,2"},
	{header: "year,dep_delay,carrier,origin,dest,distance", row: "2013,-{k},UA,A{u},A{v},{k}"},
	{header: "date,home_team,away_team,home_score,away_score", row: "{d},T{u},T{v},{k},{k}"},
	{header: "hash,block_number,from_address,to_address,value", row: "0x{i},{t},0xa{u},0xa{v},{w}"},
	{header: "srcip,sport,dstip,dsport,proto", row: "10.0.0.{u},{w},10.0.0.{v},80,tcp"},
	{header: "creationDate|Person.id|Person.id", row: "{d}|{u}|{v}"},
	{header: ":START_ID,role,:END_ID,:TYPE", row: "{u},r{k},{v},KNOWS"},
	{header: "employee_id,name,manager_id", row: "{u},Name {u},{v}"},
	{header: "ride_id,start_station_name,start_station_id,end_station_name,end_station_id",
		row: "X{i},St {u},{u},St {v},{v}", mayAsk: true},
	{header: "match_num,winner_id,winner_name,loser_id,loser_name", row: "{k},{u},Al {u},{v},Al {v}", mayAsk: true},
	{header: "step,amount,nameOrig,nameDest,isFraud", row: "{t},{x},C{u},C{v},0", mayAsk: true},
	{header: "user,city,friend", row: "{u},500{k},{v}", mayAsk: true},
	{header: "person,partner,from,to", row: "p{u},p{v},199{w},199{k}"},
	{header: "Src Port,Src IP,Dst IP,Bytes", row: "80,10.0.0.{u},10.0.0.{v},{k}"},
	{header: "p,q,__index_level_0__", row: "n{u},n{v},{k}"},
	{header: "Mentor,Pupil", row: "p{u},p{v}", mayAsk: true},
	{header: "userId,movieId,rating,timestamp", row: "{u},{v},{x},96498270{k}", twoSets: true},
	{header: "user_id:token\titem_id:token\trating:float", row: "{u}\t{v}\t{w}", twoSets: true},
	{header: "user_id,item_id,timestamp,state_label,features", row: "{u},{v},{i}.0,0,0.1,-0.2,0.3", twoSets: true},
	{header: "review_id,user_id,business_id,stars,date", row: "r{i},u{u},b{v},{w},{d}", twoSets: true},
	{header: "#Drug\tGene", row: "DB{u}\tP{v}", twoSets: true},
	{row: "A{u}X,B00{v},{w},136581120{k}", twoSets: true},
	{header: "event_id,user_id,item_id", row: "{i},{u},{v}", twoSets: true, mayAsk: true},
	{header: "event,customer,product,qty", row: "e{i},c{u},p{v},{w}", twoSets: true, mayAsk: true},
	{header: "store_id,customer_id,product_id", row: "{k},{u},{v}", twoSets: true, mayAsk: true},
	{header: "user_id,item_id,category_id", row: "{u},{v},{w}", twoSets: true},
	{header: "event_id,user_id,listing_id", row: "{i},{u},{v}", twoSets: true, flags: "--columns 2,3 --sides two"},
	{header: "event_id,user_id,product_key", row: "e{i},{u},{v}", twoSets: true, flags: "--columns 2,3"},
	{header: "post_id,author_id,board", row: "{i},a{u},b{v}", twoSets: true, mayAsk: true},
	{header: "log_ref,guest,listing", row: "x{i},g{u},{v}", twoSets: true, flags: "--columns 2,3 --header yes"},
	{header: "campaign,cookie,banner", row: "9{u}{k},7000{u},5000{v}", twoSets: true,
		flags: "--columns 2,3 --sides two"},
	{header: "guest,listing,idx", row: "7000{u},5000{v},{i}", twoSets: true},
	{header: "u,i,rating", row: "{u},{v},{w}", twoSets: true, mayAsk: true},
	{header: "order_id,product_id,reordered_on", row: "{u},{v},{d}", twoSets: true, mayAsk: true},
}

func TestExportsAndTheirOddColumns(t *testing.T) {
	runCases(t, []readCase{
		{name: "psql", text: " src | dst\n-----+-----\n 1 | 2\n 2 | 3\n(2 rows)\n", graph: "1~2 / 2~3"},
		{name: "a count that splits like a link", text: "src dst\na b\nb c\n(2 rows)\n", graph: "a~b / b~c"},
		{name: "sqlcmd", text: "src,dst\n---,---\na,b\n\n(1 rows affected)\n", graph: "a~b"},
		{name: "a typed weight", text: "from,to,weight:int,x:int\na,b,0,1\nb,c,2,1\n", graph: "b~c / a",
			says: "left out 1 row"},
		{name: "a weight with a remark", text: "from,to,Rating (0-5),x\na,b,0,1\nb,c,2,1\n",
			fails: "column 3 has zeros"},
		{name: "labels after a row id", text: "id,from,to,same\n1,a,b,0\n2,b,c,1\n", fails: "column same has zeros"},
		{name: "a source of data", text: "tf,target,source\na,b,db\nb,c,db\nc,a,web\n", fails: "leaves doubt"},
		{name: "lists in cells", text: "source,target\na,b;c\nb,c\nc,a;b;d\n", fails: `"b;c" looks like a list`},
		{name: "commas in names", text: "source,target\nTexas,\"Paris, Texas\"\n", graph: "Paris, Texas~Texas"},
		{name: "visits", text: "1\t2024-01-31\t1\n1\t2024-02-01\t2\n", fails: "--sides two"},
		{name: "a time that can be read", text: "from,to,day,ts\na,b,Monday,5\n", graph: "a~b", says: "--time ts"},
	})
}

// Each layout gives the right network, at once or with the flags that its errors suggest.
func TestCommonLayouts(t *testing.T) {
	for _, nodes := range []int{40, 400} {
		random := rand.New(rand.NewPCG(1, uint64(nodes)))
		var links [][2]int
		for u := 1; u < nodes; u++ { // so that every node has a link
			for _, v := range random.Perm(u)[:min(u, 4)] {
				if links = append(links, [2]int{u, v}); random.IntN(2) == 0 {
					links[len(links)-1] = [2]int{v, u}
				}
			}
		}
		for _, c := range commonLayouts {
			random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
			if c.sorted {
				slices.SortFunc(links, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
			}
			text, distinct := []string{c.header}, map[[2]int]bool{}
			for i, l := range links {
				n := strconv.Itoa
				text = append(text, strings.NewReplacer("{u}", n(l[0]), "{v}", n(l[1]), "{i}", n(i), "{t}", n(i/3),
					"{k}", n(random.IntN(3)), "{w}", n(1+random.IntN(9)),
					"{x}", "0."+n(1+random.IntN(99)), "{d}",
					time.Unix(int64(i)*30000, 0).UTC().Format(time.DateOnly)).Replace(c.row))
				distinct[[2]int{0, l[0]}], distinct[[2]int{1, l[1]}] = true, true
			}
			want := fmt.Sprint(nodes, len(links), false)
			if c.twoSets {
				want = fmt.Sprint(len(distinct), len(links), true)
			}
			file := strings.Join(text, "\n") + "\n"
			if g, _, _ := Read(strings.NewReader(file), Options{}); g != nil && c.flags != "" {
				t.Errorf("%s %s: read without %s", c.header, c.row, c.flags)
			}
			g, asked, err := followAdvice(t, file, parseFlags(c.flags))
			if err != nil {
				t.Errorf("%s %s: %v", c.header, c.row, err)
			} else if got := fmt.Sprint(g.NumNodes(), g.NumLinks(), g.TwoSided()); got != want || asked != nil &&
				!c.mayAsk {
				t.Errorf("%s %s: got %s after %v, want %s", c.header, c.row, got, asked, want)
			}
		}
	}
}

// A test set that holds out one item for each user has no user twice.
func TestOneRowForEachUserIsPlain(t *testing.T) {
	for _, text := range []string{
		"user_id,item_id,rating\n" + repeatRows(30, "u%[1]d,i%[1]d,4\n"),
		repeatRows(15, "u%[1]d,i%[1]d,4,978300760\nv%[1]d,i%[1]d,3,978300761\n"),
	} {
		if pairs, _, err := ReadPairs(strings.NewReader(text), Options{}); len(pairs) != 30 {
			t.Errorf("%.40q: got %d pairs, %v", text, len(pairs), err)
		}
	}
}

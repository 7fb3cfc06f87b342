// Forecast learns from the times in a log which new links come next.
//
// In its made-up firm a team forms, writes to each other for a while and breaks
// up. Every past team has pairs who never wrote, and only the times tell that
// those of the present team still will.
//
//	go run ./examples/forecast
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

const (
	people, teams, teamSize = 300, 60, 10
	messagesPerTeam         = 50 // one in each unit of time
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

// messages returns a log that ends halfway through the life of its last team, and that team.
func messages() (g *gravlink.Graph, team []int, err error) {
	b, random := gravlink.Builder{Layers: gravlink.Timed}, rand.New(rand.NewPCG(1, 2))
	for time := range teams*messagesPerTeam - messagesPerTeam/2 {
		if time%messagesPerTeam == 0 {
			team = random.Perm(people)[:teamSize]
		}
		two := random.Perm(teamSize)
		b.AddLinkWith(int64(team[two[0]]), int64(team[two[1]]), gravlink.Values{Time: float64(time)})
	}
	g, err = b.Graph()
	return g, team, err
}

func run(ctx context.Context) error {
	g, team, err := messages()
	if err != nil {
		return err
	}
	model, err := ensemble.Fit(ctx, g, ensemble.Horizon(messagesPerTeam/2))
	if err != nil {
		return err
	}
	next, err := gravlink.TopMissing(ctx, model, 5)
	if err != nil {
		return err
	}
	inTeam := 0
	for _, l := range next {
		if slices.Contains(team, int(l.U)) && slices.Contains(team, int(l.V)) {
			inTeam++
		}
	}
	fmt.Printf("%d of the %d likeliest new links are within the present team\n", inTeam, len(next))
	return nil
}

// Newcomer gives a node with no links its first suggestions, from a table of nodes.
//
// In its made-up firm, people mostly know those of their own department. All
// that is known of the newcomer is a row in the table.
//
//	go run ./examples/newcomer
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

const (
	staff    = 300
	newcomer = staff // the next ID
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func departmentOf(id int64) string {
	return [...]string{"design", "finance", "legal", "research", "sales", "support"}[id%6]
}

func firm() (*gravlink.Graph, error) {
	var b gravlink.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for u := range int64(staff) {
		for v := range u {
			if departmentOf(u) == departmentOf(v) && random.Float64() < 0.1 || random.Float64() < 0.004 {
				b.AddLink(u, v)
			}
		}
	}
	g, err := b.Graph()
	if err != nil {
		return nil, err
	}
	var ids []int64
	var departments []string
	for id := range int64(newcomer + 1) {
		ids, departments = append(ids, id), append(departments, departmentOf(id))
	}
	columns := []gravlink.Column{gravlink.CategoryColumn("department", departments)}
	g, _, err = g.WithTable(gravlink.Table{IDs: ids, Columns: columns})
	return g, err
}

func run(ctx context.Context) error {
	g, err := firm()
	if err != nil {
		return err
	}
	model, err := ensemble.Fit(ctx, g)
	if err != nil {
		return err
	}
	links, err := gravlink.TopMissingFor(ctx, model, newcomer, 3)
	if err != nil {
		return err
	}
	for _, l := range links {
		fmt.Printf("the newcomer in %s should meet someone in %s\n", departmentOf(l.U), departmentOf(l.V))
	}
	return nil
}

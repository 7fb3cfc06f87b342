package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCustomersGetProductsToTheirTaste(t *testing.T) {
	// Both are numbered from 0, and a customer buys half the products of their own number modulo 4.
	const customers, products, tastes = 100, 80, 4
	purchases, random := "customer,product\n", rand.New(rand.NewPCG(1, 2))
	for customer := range customers {
		for _, i := range random.Perm(products / tastes)[:10] {
			purchases += fmt.Sprintf("%d,%d\n", customer, i*tastes+customer%tastes)
		}
	}
	var out, notes strings.Builder
	if err := recommend(t.Context(), strings.NewReader(purchases), &out, &notes); err != nil {
		t.Fatal(err)
	}
	rows, right := strings.Fields(out.String())[1:], 0
	for _, row := range rows {
		var customer, product int
		if _, err := fmt.Sscanf(row, "%d,%d", &customer, &product); err != nil ||
			strings.Contains(purchases, fmt.Sprintf("\n%d,%d\n", customer, product)) {
			t.Errorf("%s is no new purchase (%v)", row, err)
		} else if customer%tastes == product%tastes {
			right++
		}
	}
	if len(rows) != customers*listLength || right < len(rows)*95/100 {
		t.Errorf("%d suggestions, %d of them to the customer's taste", len(rows), right)
	}
	// Three of some 11 products to one's taste give a recall near 0.27; three of all 70 give 0.04.
	var recall float64
	if _, err := fmt.Sscanf(notes.String(), "recall %f", &recall); err != nil || recall < 0.15 {
		t.Errorf("%q, %v", notes.String(), err)
	}
}

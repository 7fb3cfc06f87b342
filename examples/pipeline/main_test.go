package main

import (
	"context"
	"log"
	"os"
	"strings"
)

func Example() {
	if err := suggest(context.Background(), strings.NewReader("source,target\nann,bob\nbob,cat\n"),
		os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"node":"ann","suggestion":"cat","score":0.5}
	// {"node":"cat","suggestion":"ann","score":0.5}
}

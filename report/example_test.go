package report_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/report"
)

func ExampleWrite() {
	g, source, err := graphio.Read(strings.NewReader("ann,bob\nbob,cy\ncy,dee\n"), graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	page := io.Discard // or a file
	warnings, err := report.Write(context.Background(), page, g, report.Options{Title: "Friends", Source: &source})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(warnings[0])
	// Output: missing links: untested. The network is too small or too complete to test, so take this list for a guess.
}

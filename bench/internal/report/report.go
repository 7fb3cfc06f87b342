// Package report prints the benchmarks' results as Markdown.
package report

import (
	"fmt"
	"slices"
	"strings"
)

// Section is one named part of a benchmark.
type Section struct {
	Name string
	Run  func() error
}

// Run runs the wanted sections, or all if none is named, each under a heading.
func Run(sections []Section, wanted []string) error {
	var names []string
	for _, section := range sections {
		names = append(names, section.Name)
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no section %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	for _, section := range sections {
		if len(wanted) == 0 || slices.Contains(wanted, section.Name) {
			fmt.Printf("\n## %s\n\n", section.Name)
			if err := section.Run(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Header starts a table.
func Header(columns ...string) {
	Row(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

// Row prints a row of a table.
func Row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

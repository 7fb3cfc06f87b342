// Package samples embeds two classic networks, as NetworkX ships them.
package samples

import _ "embed"

// Karate is Zachary's karate club (1977), as CSV with a header.
//
//go:embed karate.csv
var Karate string

// LesMiserables is Knuth's network of the novel's characters (1993), as CSV
// with a header.
//
//go:embed lesmis.csv
var LesMiserables string

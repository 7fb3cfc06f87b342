//go:build !long

package graphtest

import "testing"

// Long marks a slow test, which runs only with -tags long.
func Long(t *testing.T) { t.Skip("slow; use -tags long") }

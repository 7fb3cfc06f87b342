//go:build long

package ensemble_test

func init() { longTests = true }

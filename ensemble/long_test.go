//go:build long

package ensemble

func init() { longTests = true }

// Package tune reads trial settings from the environment.
package tune

import (
	"os"
	"strconv"
)

// Walks turns the walks on.
var Walks = F("WALKS", 1) == 1

// F returns a setting.
func F(name string, usual float64) float64 {
	if x, err := strconv.ParseFloat(os.Getenv("T_"+name), 64); err == nil {
		return x
	}
	return usual
}

// I returns a setting.
func I(name string, usual int) int { return int(F(name, float64(usual))) }

// Package datasets opens the real networks that benchmarks and tests use. They
// are not part of the module; GRAVLINK_DATA names the folder that holds them.
package datasets

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

// ErrUnset means that the networks are not available.
var ErrUnset = errors.New("set GRAVLINK_DATA to the folder that holds networks/")

// The networks, by their place under networks/.
var (
	// Paper is the seven of the LPCA paper.
	Paper = []string{"paper/dolphins.gml", "paper/football.gml", "paper/celegansneural.gml", "paper/email-Eu-core.csv",
		"paper/polblogs.gml", "paper/netscience.gml", "paper/p2p-Gnutella08.txt"}
	// Large is three of some hundred thousand links, as plain edge lists.
	Large = []string{"large/enron.txt", "large/mit.txt", "large/github.txt"}
	// SEAL is the eight of Zhang and Chen (2018), which have FixedSplits.
	SEAL = []string{"usair", "ns", "pb", "yeast", "celegans", "power", "router", "ecoli"}
)

// Path returns where a network is.
func Path(name string) (string, error) {
	folder := os.Getenv("GRAVLINK_DATA")
	if folder == "" {
		return "", ErrUnset
	}
	return filepath.Join(folder, "networks", name), nil
}

// Open reads a network.
func Open(name string) (*gravlink.Graph, error) {
	path, err := Path(name)
	if err != nil {
		return nil, err
	}
	g, _, err := graphio.ReadFile(path, graphio.Options{})
	return g, err
}

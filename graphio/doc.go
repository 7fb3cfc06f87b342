// Package graphio reads networks from files and writes results for other tools.
//
// # Reading
//
// [ReadFile] and [Read] accept edge lists, SIF, GML, GraphML, GEXF, JSON, DOT, N-Triples,
// Pajek and Matrix Market, plain or in gzip, bzip2 or zip. Parquet, Excel, zstd
// and xz are subpackages, each an [Extension] to pass in the [Options]. A folder
// of part files is one table.
//
// What the file declares, or the Options say, is obeyed. What is plain is
// assumed, and is in the [Report] that comes with every graph; show its notices
// to whoever supplied the file. The rest is asked: an [*Error] has the file,
// line and cause, and any [Fix] that settles it. Direction, weights and times
// are kept only on request.
//
// [ReadNodeTable] adds attributes to a graph's nodes. [ReadPairs] reads a list
// of pairs by the rules of an edge list, but keeps every row in order, and
// [FindPairs] looks them up. [ReadNodeList] reads a list of nodes.
//
// # Writing
//
// [WriteLinks] writes scored links, and [WriteEdgeList] a whole graph. A [Writer]
// streams any other rows as a table, CSV, TSV or JSON Lines. [ReplaceFile]
// keeps a failed write from harming an existing file.
package graphio

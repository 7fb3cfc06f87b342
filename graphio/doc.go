// Package graphio reads networks from files and writes results for other tools.
//
// # Reading
//
// [ReadFile] and [Read] accept edge lists, GML, GraphML, Pajek and Matrix
// Market, plain or compressed with gzip or bzip2. The zero [Options] work out
// the format, separator, header and columns from the content. The [Report] that
// comes with every graph says how the file was understood and what was dropped;
// show its notices to whoever supplied the file. Input that is malformed or
// ambiguous gives an [*Error] with the file, line and cause, and no graph.
//
// [ReadPairs] reads a list of node pairs by the same rules as an edge list, but
// keeps its order and repeats.
//
// # Writing
//
// [WriteLinks] writes scored links, [WriteEdgeList] a whole graph and
// [WriteDOT] a drawing for Graphviz. A [Writer] streams any other rows as a
// table, CSV, TSV or JSON Lines. [ReplaceFile] keeps a failed write from
// harming an existing file.
package graphio

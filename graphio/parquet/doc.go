// Package parquet lets graphio read and write Apache Parquet.
package parquet

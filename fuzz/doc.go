// Package fuzz holds the native fuzz targets for our codecs, and the tests of
// their bounds on time and memory. Targets for unexported parsers and for assembly
// stand beside that code; the command in runall finds and runs them all.
package fuzz

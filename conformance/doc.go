// Package conformance groups the tools that judge a port. Most Go users want
// [github.com/tickproof/tickproof/conformance/codectest].
package conformance

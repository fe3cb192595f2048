// Package version names this release.
package version

// Number is the release, as in CHANGELOG.md.
const Number = "0.1.0"

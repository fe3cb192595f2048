version: "2"
linters:
  default: standard
  settings:
    errcheck:
      # Printed output goes through writers that keep their first error, which is checked once.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disableStutteringCheck, disableChecksOnMethods]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    staticcheck:
      # Graphs read as formulas when GoMLX's operations need no prefix.
      dot-import-whitelist:
        - github.com/gomlx/gomlx/core/graph
      # QF checks are an editor's suggestions, such as expanding math.Pow.
      checks: [all, -QF*, -ST1003]
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-serial-runners: true

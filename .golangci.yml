version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        above-the-targets:
          files:
            - "**/internal/command/**"
            - "**/internal/fuzz/search/**"
            - "**/internal/gate/**"
            - "**/internal/project/**"
            - "**/oracles/**"
            - "**/reports/**"
            - "!$test"
          deny:
            - pkg: github.com/compatcheck/compatcheck/internal/target/go
              desc: ask for an interface of internal/target/optional.go, and not for the kind of target
            - pkg: github.com/compatcheck/compatcheck/internal/target/serve
              desc: ask for an interface of internal/target/optional.go, and not for the kind of target
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    misspell:
      locale: UK
      # Comments only: names such as NO_COLOR and keys in games' saves are not ours to spell.
      mode: restricted
      ignore-rules:
        - artifact
        - artifacts
        - color
        - marshaled
        - marshaling
        - minimize
        - normalize
        - serialize
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

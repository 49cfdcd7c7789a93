version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, gocyclo, nilerr, revive, unconvert, unparam, usetesting]
  settings:
    gocyclo:
      min-complexity: 25
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    depguard:
      # Imports point one way; docs/architecture.md has the picture.
      rules:
        leaves:
          files: ["**/internal/kernel/*.go", "**/internal/keyboard/*.go", "**/internal/parallel/*.go", "**/internal/text/*.go", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/likely/likely, desc: points the wrong way}]
        libraries:
          files: ["${config-path}/fit/*.go", "${config-path}/em/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - gonum.org/v1/gonum
            - github.com/likely/likely/fit
            - github.com/likely/likely/internal/kernel
            - github.com/likely/likely/internal/parallel
        dataset:
          files: ["**/internal/dataset/**", "!$test"]
          list-mode: lax
          deny: [{pkg: github.com/likely/likely, desc: points the wrong way}]
          allow:
            - github.com/likely/likely/internal/dataset
            - github.com/likely/likely/internal/parallel
            - github.com/likely/likely/internal/text
        below-ui:
          files: ["**/internal/analysis/**", "**/internal/figure/**", "!$test"]
          deny:
            - {pkg: github.com/likely/likely/ui, desc: points the wrong way}
            - {pkg: github.com/likely/likely/internal/report, desc: points the wrong way}
        below-model:
          files: ["**/internal/analysis/**", "**/internal/figure/**", "**/internal/report/**", "${config-path}/ui/**", "!$test"]
          deny:
            - {pkg: github.com/likely/likely/model, desc: points the wrong way}
            - {pkg: github.com/charmbracelet/bubbletea, desc: only the model handles events}
        below-serve:
          files: ["!**/internal/cli/**", "!**/internal/serve/**", "!${config-path}/main.go", "!$test"]
          deny:
            - {pkg: github.com/likely/likely/internal/serve, desc: points the wrong way}
            - {pkg: github.com/likely/likely/internal/cli, desc: points the wrong way}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]

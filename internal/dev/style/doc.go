// Package style has the checks of the project's own source that golangci-lint lacks.
package style

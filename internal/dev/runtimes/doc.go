// Package runtimes holds only tests: those of the adapters and their examples, which need each language's runtime.
package runtimes

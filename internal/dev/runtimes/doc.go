// Package runtimes holds only tests: those of the adapters and their examples, which need Mono, Godot 3 or a C++ compiler.
package runtimes

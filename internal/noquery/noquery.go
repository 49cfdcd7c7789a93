// Package noquery keeps bubbletea's init from asking the terminal for its colours, which holds up
// every command for five seconds on a terminal that does not answer.
//
// The query is skipped when TERM is dumb. Importing only syscall puts this package's init before
// that of os, and so before bubbletea's.
package noquery

import "syscall"

var term, hadTerm = syscall.Getenv("TERM")

func init() { _ = syscall.Setenv("TERM", "dumb") }

// Restore puts TERM back. Call it first in main.
func Restore() {
	if hadTerm {
		_ = syscall.Setenv("TERM", term)
	} else {
		_ = syscall.Unsetenv("TERM")
	}
}

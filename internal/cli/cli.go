// Package cli is the command line: one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
	"github.com/likely/likely/ui"
)

// The exit statuses.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
)

// Console is the process's connection to the outside.
type Console struct {
	In          io.Reader
	Out, Err    io.Writer
	Environment ui.Environment
}

// Main runs the program and returns its exit status.
func Main() int {
	ends := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup, listening for a hang-up would undo its being ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		ends = append(ends, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), ends...)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	// A closed pipe then fails the write, which lets temporary files be removed.
	signal.Ignore(syscall.SIGPIPE)
	return Console{os.Stdin, os.Stdout, os.Stderr, os.Environ()}.Run(ctx, os.Args[1:])
}

// Run runs one command line and returns its exit status.
func (c Console) Run(ctx context.Context, arguments []string) int {
	root := c.explorerCommand()
	root.AddCommand(c.fitCommand(), c.emCommand(), c.applyCommand(), c.sampleCommand(), c.serveCommand())
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetArgs(append([]string{}, arguments...))
	root.SetOut(c.Out)
	root.SetErr(c.Err)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return analysis.Usagef("%v (see %s --help)", err, command.CommandPath())
	})
	for _, command := range append(root.Commands(), root) {
		command.Flags().SortFlags = false
	}
	err := root.ExecuteContext(ctx)
	switch _, misused := errors.AsType[analysis.UsageError](err); {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case ctx.Err() != nil:
		return statusInterrupted
	case misused:
		c.say("likely: " + err.Error())
		return statusUsage
	}
	c.say("likely: " + err.Error())
	return statusFailed
}

// say writes one line to standard error.
func (c Console) say(line string) {
	fmt.Fprintln(c.Err, c.Environment.Terminal().Spell(text.Clean(line)))
}

func version() string {
	if info, found := debug.ReadBuildInfo(); found && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return "devel"
}

// terminalOf returns the descriptor of a stream that is a terminal.
func terminalOf[T any](stream T) (fd uintptr, isTerminal bool) {
	if file, isFile := any(stream).(*os.File); isFile {
		return file.Fd(), term.IsTerminal(file.Fd())
	}
	return 0, false
}

// arguments requires from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, given []string) error {
		if len(given) < least || len(given) > most {
			return analysis.Usagef("got %s; use: %s", text.Plural(len(given), "argument"), command.UseLine())
		}
		return nil
	}
}

// piped reports whether standard input brings data, rather than being a terminal or the null device.
func (c Console) piped() bool {
	file, isFile := c.In.(*os.File)
	if !isFile {
		return c.In != nil
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

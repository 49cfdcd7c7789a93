package cli

import (
	"context"
	"errors"
	"os"
	"runtime"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/keyboard"
	"github.com/likely/likely/model"
)

const framesPerSecond = 120

var errNoTerminal = analysis.UsageError("the explorer needs a terminal; without one, use likely fit or likely em")

// keys is a terminal, as bubbletea needs to put it in raw mode, that yields whole escape sequences.
type keys struct {
	*os.File
	whole keyboard.Reader
}

func (k *keys) Read(buffer []byte) (int, error) { return k.whole.Read(buffer) }

// explore runs the explorer on the console's terminal until the user quits or ctx ends.
func (c Console) explore(ctx context.Context, config model.Config) error {
	if _, isTerminal := terminalOf(c.Out); !isTerminal {
		return errNoTerminal
	}
	options := []tea.ProgramOption{tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler()}
	// A Windows console sends events, not sequences.
	if runtime.GOOS != "windows" {
		terminal := os.Stdin
		if _, isTerminal := terminalOf(terminal); !isTerminal {
			var err error
			if terminal, err = os.Open("/dev/tty"); err != nil {
				return errNoTerminal
			}
			defer terminal.Close()
		}
		options = append(options, tea.WithInput(&keys{terminal, keyboard.Reader{From: terminal}}))
	}
	jobs, stop := context.WithCancel(ctx)
	defer stop()
	config.Environment, config.Output = c.Environment, c.Out
	program := tea.NewProgram(model.New(jobs, config), options...)
	context.AfterFunc(jobs, program.Quit)
	_, err := program.Run()
	return errors.Join(err, ctx.Err())
}

package analysis

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/likely/likely/internal/dataset"
)

func TestCommandSurvivesTheShell(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	s := NewSpec(Curve, Source{Table: &dataset.Table{Path: "-it's $(a) \x1b[2J\\.csv"}})
	s.X, s.Y = []string{"a b;`c`"}, "速*"
	command := (&Result{Spec: s}).Command()
	out, err := exec.Command("bash", "-c", `likely() { printf '%s\0' "$@"; }; `+command).Output()
	want := []string{"fit", "./" + s.Table.Path, "-x", s.X[0], "-y", s.Y, ""}
	if got := strings.Split(string(out), "\x00"); err != nil || !slices.Equal(got, want) || strings.Contains(command, "\x1b") {
		t.Errorf("%s gives %q, %v", command, got, err)
	}
}

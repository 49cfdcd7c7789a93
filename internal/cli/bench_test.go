package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkCommands times whole commands on a million rows.
func BenchmarkCommands(b *testing.B) {
	folder := b.TempDir()
	run := func(b *testing.B, out io.Writer, line string) {
		if status := (Console{Out: out, Err: io.Discard}).Run(b.Context(), strings.Fields(strings.ReplaceAll(line, "@", folder+"/"))); status != 0 {
			b.Fatalf("likely %s: status %d", line, status)
		}
	}
	for _, made := range [][2]string{
		{"sine.csv", "sample sine --n 1e6"}, {"peaks.csv", "sample peaks --n 1e6"}, {"lines.csv", "sample lines --n 1e6"},
		{"sine.json", "fit @sine.csv --json"}, {"peaks.json", "em @peaks.csv --json"},
	} {
		file, err := os.Create(filepath.Join(folder, made[0]))
		if err != nil {
			b.Fatal(err)
		}
		run(b, file, made[1])
		_ = file.Close()
	}
	for _, line := range []string{
		"fit @sine.csv", "fit @sine.csv --bayes", "fit @sine.csv --plot @f.png", "fit @sine.csv --out -", "apply @sine.json @sine.csv",
		"em @peaks.csv", "em @peaks.csv --out -", "apply @peaks.json @peaks.csv", "em @lines.csv -y y",
	} {
		b.Run(strings.ReplaceAll(line, "@", ""), func(b *testing.B) {
			for b.Loop() {
				run(b, io.Discard, line)
			}
		})
	}
}

package dataset

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func BenchmarkOpen(b *testing.B) {
	for _, format := range []struct{ name, header, line string }{
		{"csv", "x,y\n", "%v,%v\n"},
		{"short", "x,y\n", "%.4f,%.4f\n"},
		{"quoted", "x,y\n", "\"%.6f\",\"%.6f\"\n"},
		{"aligned", "x y\n", "%10.4f %10.4f\n"},
		{"jsonl", "", "{\"x\":%v,\"y\":%v}\n"},
		{"log", "", "2026-03-01T10:00:00Z GET /api load=%.2f dur=%.1fms\n"},
	} {
		for _, rows := range []int{1e3, 1e6} {
			b.Run(fmt.Sprint(format.name, "/", rows), func(b *testing.B) {
				random := rand.New(rand.NewPCG(1, 2))
				var content strings.Builder
				content.WriteString(format.header)
				for range rows {
					fmt.Fprintf(&content, format.line, random.Float64(), random.NormFloat64())
				}
				path := writeFile(b, content.String())
				b.SetBytes(int64(content.Len()))
				b.ReportAllocs()
				for b.Loop() {
					mustOpen(b, path)
				}
			})
		}
	}
}

package dataset

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestStreamAgreesWithRead(t *testing.T) {
	for _, content := range []string{
		"title\n\nn;v;note\n" + repeat("@;@,5;\"a\nb\"\n", 30_000) + "Total;1;\n",
		repeat("2026-03-01T10:00:00Z n=@ dur=@ms\n", 10_000) + "n=1 dur=1.5s\nn=2 dur=-\n",
		"[" + repeat(`{"n":@,"v":"@%"},`+"\n", 30_000) + `{"n":0}]`,
		gzipped("n\tv\n" + repeat("@\t@\n", 30_000) + "1\t2,5\n"),
	} {
		whole := mustRead(t, content, Options{})
		all, row, batches := records(t, whole), 0, 0
		err := Stream(t.Context(), "in", strings.NewReader(content), Options{}, func(batch *Table) error {
			end := row + batch.Rows()
			for i, c := range batch.Columns {
				expected := whole.Columns[i]
				if want(t, c.Name+c.Kind.String()+c.Unit, expected.Name+expected.Kind.String()+expected.Unit); c.Kind != Text {
					want(t, c.Values, expected.Values[row:end])
				}
			}
			want(t, batch.Line(batch.Rows()-1), whole.Line(end-1))
			want(t, records(t, batch), all[row:end])
			row, batches = end, batches+1
			return nil
		})
		if err != nil || row != whole.Rows() || batches < 2 {
			t.Errorf("%d of %d rows in %d batches: %v", row, whole.Rows(), batches, err)
		}
	}
}

// Each part is written only once the rows before it have been delivered.
func TestStreamDeliversRowsOfASlowPipe(t *testing.T) {
	for expected, parts := range map[string][]string{
		"x=1; y=2|x=3; y=4.5":              {"x,y\n1,2\n3,", "4.5\n"},
		"n=1; dur=NaN|n=2; dur[ms]=5":      {"n=1 dur=-\n", "n=2 dur=5ms\n"},
		"dur[ms]=5|dur[ms]=1500 2000":      {"dur=5ms\n", "dur=1.5s\ndur=2s late=1\n"},
		"x=1|x=2":                          {"{\"x\":1}\n", "{\"x\":2}\n"},
		"column1=5|column1=6|column1=7 80": {"5\n", "6\n", "7\n80\n"},
	} {
		t.Run(expected, func(t *testing.T) {
			t.Parallel()
			r, w := io.Pipe()
			var got []string
			feed := func() {
				if len(got) == len(parts) {
					w.Close()
				} else {
					_, _ = io.WriteString(w, parts[len(got)])
				}
			}
			go feed()
			err := Stream(t.Context(), "in", r, Options{}, func(batch *Table) error {
				got = append(got, describe(batch))
				feed()
				return nil
			})
			want(t, err, nil)
			want(t, strings.Join(got, "|"), expected)
		})
	}
}

func TestStreamReturnsTheCallersError(t *testing.T) {
	err := Stream(t.Context(), "in", strings.NewReader(cleanTwin), Options{}, func(*Table) error { return io.EOF })
	want(t, err, io.EOF)
}

func TestWaitingForAPipeCanBeCancelled(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(w, "x\n1\n")
		cancel()
	}()
	if _, err := Read(ctx, "in", r, Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

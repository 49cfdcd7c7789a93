package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestEveryTaskRunsOnce(t *testing.T) {
	runs := make([]int, 1000)
	if err := For(t.Context(), len(runs), func(_, task int) { runs[task]++ }); err != nil {
		t.Fatal(err)
	}
	if slices.Min(runs) != 1 || slices.Max(runs) != 1 {
		t.Errorf("tasks ran %d to %d times", slices.Min(runs), slices.Max(runs))
	}
}

func TestCancellationStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if err := For(ctx, 1<<30, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "boom" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = For(t.Context(), 8, func(int, int) { panic("boom") })
}

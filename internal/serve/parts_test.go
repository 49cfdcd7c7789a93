package serve

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/likely/likely/ui"
)

func TestLobbyDropsTheBusiestHostsOldest(t *testing.T) {
	l := lobby{capacity: 3}
	var dropped []int
	for i, host := range []string{"quiet", "busy", "busy", "busy", "other", "busy"} {
		l.enter(&connection{host: host, hangUp: func() { dropped = append(dropped, i) }})
	}
	if !slices.Equal(dropped, []int{1, 2, 3}) {
		t.Errorf("dropped %v", dropped)
	}
}

func TestPanicWhileDrawingRestoresTheTerminal(t *testing.T) {
	var out strings.Builder
	ctx, end := context.WithCancelCause(t.Context())
	p := newPainter(&out, &frameCache{})
	p.show(order{picture{nil, ui.Terminal{Width: 80, Height: 24}}, 1, true})
	if p.run(ctx, end); !errors.Is(context.Cause(ctx), broke) || out.String() != enterScreen+leaveScreen {
		t.Errorf("ended by %v, having sent %q", context.Cause(ctx), out.String())
	}
}

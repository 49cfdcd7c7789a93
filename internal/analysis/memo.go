package analysis

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const memoSize = 32

// memo remembers the latest results of slow work. Callers that ask at the same time share one
// computation; if its caller gives up, the next one starts it again. The zero value is ready.
type memo[V any] struct {
	mutex   sync.Mutex
	size    int // 0 means memoSize
	entries *simplelru.LRU[string, *memoEntry[V]]
}

type memoEntry[V any] struct {
	turn  gate
	done  atomic.Bool
	value V
	err   error
}

// keyOf spells out the values that a result depends on.
func keyOf(parts ...any) string { return fmt.Sprintf("%#v", parts) }

func (m *memo[V]) get(ctx context.Context, key string, compute func() (V, error)) (value V, err error) {
	entry := m.entry(key)
	if err := entry.turn.enter(ctx); err != nil {
		return value, err
	}
	defer entry.turn.leave()
	if !entry.done.Load() {
		entry.value, entry.err = compute()
		entry.done.Store(entry.err == nil || ctx.Err() == nil)
	}
	return entry.value, entry.err
}

// getSlowly is get for work that must pass a gate. It queues there first, so that a caller who needs
// no gate is not held up behind one who does.
func (m *memo[V]) getSlowly(ctx context.Context, slow gate, key string, compute func() (V, error)) (V, error) {
	if _, known := m.peek(key); known {
		slow = nil
	}
	return gated(ctx, slow, func() (V, error) { return m.get(ctx, key, compute) })
}

// peek returns a value if it is already known.
func (m *memo[V]) peek(key string) (value V, known bool) {
	if entry := m.entry(key); entry.done.Load() {
		return entry.value, true
	}
	return value, false
}

func (m *memo[V]) entry(key string) *memoEntry[V] {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.entries == nil {
		if m.size == 0 {
			m.size = memoSize
		}
		m.entries, _ = simplelru.NewLRU[string, *memoEntry[V]](m.size, nil)
	}
	entry, found := m.entries.Get(key)
	if !found {
		entry = &memoEntry[V]{turn: make(gate, 1)}
		m.entries.Add(key, entry)
	}
	return entry
}

// gate admits as many callers as it has capacity, in order of arrival. A nil gate admits all.
type gate chan struct{}

func (g gate) enter(ctx context.Context) error {
	if g == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() {
	if g != nil {
		<-g
	}
}

// gated runs work once g admits it.
func gated[V any](ctx context.Context, g gate, work func() (V, error)) (value V, err error) {
	if err := g.enter(ctx); err != nil {
		return value, err
	}
	defer g.leave()
	return work()
}

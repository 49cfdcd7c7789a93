package serve

import (
	"slices"
	"sync"

	"github.com/likely/likely/model"
)

// room is the class. It never waits for a seat: each is only told that something changed, and
// fetches the newest state when it is ready.
type room struct {
	mutex      sync.Mutex
	seats      map[*seat]bool // whether each is following
	presenters []*seat        // the last one presents, so a presenter who reconnects takes over at once
	snapshot   *model.Snapshot
	recalls    int
}

// seat is a model.Seat.
type seat struct {
	room    *room
	changed chan struct{}
}

// join returns nil if the room is full. A presenter always finds a seat.
func (r *room) join(presenter bool, capacity int) *seat {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !presenter && len(r.seats)-len(r.presenters) >= capacity {
		return nil
	}
	if r.seats == nil {
		r.seats = map[*seat]bool{}
	}
	s := &seat{r, make(chan struct{}, 1)}
	r.seats[s] = false
	if presenter {
		r.presenters = append(r.presenters, s)
		r.wakeAll()
	}
	r.presenter().wake()
	return s
}

func (s *seat) leave() {
	r := s.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.seats, s)
	if i := slices.Index(r.presenters, s); i >= 0 {
		r.presenters = slices.Delete(r.presenters, i, i+1)
		r.wakeAll()
	}
	r.presenter().wake()
}

func (r *room) presenter() *seat {
	if len(r.presenters) == 0 {
		return nil
	}
	return r.presenters[len(r.presenters)-1]
}

func (r *room) wakeAll() {
	for s := range r.seats {
		s.wake()
	}
}

func (s *seat) wake() {
	if s == nil {
		return
	}
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *seat) Changed() <-chan struct{} { return s.changed }

func (s *seat) Class() model.Class {
	r := s.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	class := model.Class{Snapshot: r.snapshot, Live: r.presenter() != nil, Presenting: r.presenter() == s, Recalls: r.recalls}
	if class.Presenting {
		class.Connected = len(r.seats) - 1
		for _, following := range r.seats {
			if following {
				class.Following++
			}
		}
	}
	return class
}

func (s *seat) SetFollowing(following bool) {
	r := s.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if was, seated := r.seats[s]; seated && was != following {
		r.seats[s] = following
		s.wake()
		r.presenter().wake()
	}
}

func (s *seat) following() bool {
	s.room.mutex.Lock()
	defer s.room.mutex.Unlock()
	return s.room.seats[s]
}

func (s *seat) Publish(snapshot *model.Snapshot) {
	r := s.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.presenter() != s {
		return
	}
	if r.snapshot == nil {
		// The class begins, also for those who were exploring while they waited.
		r.recalls++
		r.wakeAll()
	}
	r.snapshot = snapshot
	for other, following := range r.seats {
		if following {
			other.wake()
		}
	}
}

func (s *seat) Recall() {
	r := s.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.presenter() == s {
		r.recalls++
		r.wakeAll()
	}
}

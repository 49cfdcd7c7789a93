package serve

// TakeEverySlot leaves viewers no slot for a slow fit until release is called.
func (s *Server) TakeEverySlot() (release func()) {
	for range cap(s.fits) {
		s.fits <- struct{}{}
	}
	return func() {
		for range cap(s.fits) {
			<-s.fits
		}
	}
}

// SpareConnections is how many more the lobby holds than the class.
const SpareConnections = spareConnections

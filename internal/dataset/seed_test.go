package dataset

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests; -rapid.seed explores further.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

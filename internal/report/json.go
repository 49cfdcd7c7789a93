package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/likely/likely/internal/analysis"
	"github.com/likely/likely/internal/text"
)

// maxSavedBytes is far above the largest model, and leaves room for a long trace.
const maxSavedBytes = 1 << 30

// spread is a list with an sd for each column, or for a curve a single number.
type spread struct {
	list   []number
	single number
}

func (s spread) MarshalJSON() ([]byte, error) {
	if s.list != nil {
		return json.Marshal(s.list)
	}
	return s.single.MarshalJSON()
}

// WriteJSON writes a result in the stored format.
func WriteJSON(w io.Writer, r *analysis.Result) error {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	var err error
	if r.Curve != nil {
		err = encoder.Encode(newCurveDocument(r))
	} else {
		err = encoder.Encode(newMixtureDocument(r))
	}
	if err != nil {
		return err
	}
	// encoding/json lets through some characters that a terminal acts on.
	var inert strings.Builder
	for _, c := range encoded.String() {
		if c > '~' && text.Active(c) {
			fmt.Fprintf(&inert, `\u%04x`, c)
		} else {
			inert.WriteRune(c)
		}
	}
	_, err = io.WriteString(w, inert.String())
	return err
}

// saved is what is read back: the model, and the counts that show the rest to be whole.
type saved struct {
	Format       *int            `json:"format"`
	Kind         string          `json:"kind"`
	Coefficients []float64       `json:"coefficients"`
	Components   []struct{}      `json:"components"`
	Model        analysis.Scorer `json:"model"`
}

// ReadSaved reads the model of a result that WriteJSON wrote.
func ReadSaved(name string, r io.Reader) (analysis.Scorer, error) {
	var s saved
	decoder := json.NewDecoder(io.LimitReader(r, maxSavedBytes))
	err := decoder.Decode(&s)
	switch {
	case s.Format != nil && *s.Format > Format:
		return s.Model, fmt.Errorf("%s is in format %d, newer than the format %d that this version of likely reads: upgrade likely", name, *s.Format, Format)
	case err == nil && decoder.More():
		err = errors.New("more follows the result")
	case err == nil:
		err = s.check()
	}
	if err != nil {
		return s.Model, fmt.Errorf("%s is damaged, or is not a result saved with --json: %w", name, err)
	}
	return s.Model, nil
}

func (s saved) check() error {
	if s.Format == nil || *s.Format < 1 {
		return errors.New("it states no format")
	}
	for kind := range analysis.Kinds {
		if kind.String() != s.Kind {
			continue
		}
		if err := s.Model.Validate(kind); err != nil {
			return err
		}
		if m := s.Model; m.Curve != nil && len(s.Coefficients) != len(m.Curve.Terms) || m.Mixture != nil && len(s.Components) != len(m.Mixture.Components) {
			return errors.New("its parts disagree")
		}
		return nil
	}
	return fmt.Errorf("its kind is %q", s.Kind)
}

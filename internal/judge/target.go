package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/claims"
	"github.com/tickproof/tickproof/internal/port"
	"github.com/tickproof/tickproof/internal/safetext"
)

// Target is a running port, with its claims and the suites that it is judged by.
// The judge, the fuzzer and the recorder all start from one.
type Target struct {
	Port   port.Port
	Claims claims.Set
	// Suites are those that were chosen from Catalog.
	Suites, Catalog Catalog
	// Named is set if the user chose the suites. Otherwise they are all that the port offers.
	Named bool

	open port.Opener // starts further instances of the port
}

// Connect starts a port and chooses the suites of the named formats, or else of all
// that the port offers. The user's claims are KEY=VALUE, and override the port's.
// The caller closes the target's Port.
func Connect(ctx context.Context, open port.Opener, catalog Catalog, formats, userClaims []string) (*Target, error) {
	named, err := catalog.Named(formats)
	if err != nil {
		return nil, err
	}
	p, err := open(ctx)
	if err != nil {
		return nil, err
	}
	t := &Target{Port: p, Suites: named, Catalog: slices.Clone(catalog), Named: len(named) > 0, open: open}
	if err := t.choose(userClaims); err != nil {
		p.Close()
		return nil, err
	}
	return t, nil
}

func (t *Target) offers(s *Suite) bool {
	return slices.Contains(t.Port.Info().Formats, s.portFormat().Name)
}

func (t *Target) choose(userClaims []string) (err error) {
	info, scopes := t.Port.Info(), t.Catalog.Names()
	for _, suite := range t.Catalog {
		scopes = append(scopes, suite.portFormat().Name)
	}
	if t.Claims, err = claims.New(info.Keys, userClaims, scopes); err != nil {
		return err
	}
	if !t.Named {
		t.Suites = t.Catalog.Where(t.offers)
	}
	offered := safetext.Clip(strings.Join(info.Formats, ", "), 300)
	if len(t.Suites) == 0 {
		return fmt.Errorf("the port offers no known format (formats=%s); the formats are %s", offered, t.Catalog)
	}
	for i, suite := range t.Suites {
		if !t.offers(suite) {
			return fmt.Errorf("the port does not take %s; it offers: %s", suite.portFormat().Name, offered)
		}
		if suite.ForClaims != nil {
			if t.Suites[i], err = suite.ForClaims(t.Claims); err != nil {
				return err
			}
			t.Catalog[slices.Index(t.Catalog, suite)] = t.Suites[i]
		}
	}
	return nil
}

// unknownOffers returns a note for each format in the port's hello that has no suite.
func (t *Target) unknownOffers() (notes []string) {
	const mostNotes = 10
	for _, name := range t.Port.Info().Formats {
		known := slices.ContainsFunc(t.Catalog, func(s *Suite) bool { return s.portFormat().Name == name })
		if !known && !t.Named && len(notes) < mostNotes {
			notes = append(notes, fmt.Sprintf("The port also offers %.40q, which is not a format and was not judged.", name))
		}
	}
	return notes
}

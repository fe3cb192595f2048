package vectors

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/codec"
)

const maxNameLength = 200

var (
	// A name becomes a path on any system, so no part is "..", hidden, or a Windows device.
	namePart   = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._+-]*[A-Za-z0-9])?$`)
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	ruleID     = regexp.MustCompile(`^[A-Z0-9]+(-[A-Z0-9]+)+$`)
	paramValue = regexp.MustCompile(`^[!-~]*$`)
)

// Validate checks that c is a well-formed case of a format. It does not run any codec.
func (c *Case) Validate(f *codec.Format) error {
	if f.Name != c.Format {
		return fmt.Errorf("the format is spelled %s", f.Name)
	}
	for _, rule := range append(strings.Fields(c.Lenient), c.Rules...) {
		if !ruleID.MatchString(rule) {
			return fmt.Errorf("%q is not a rule id", rule)
		}
	}
	f, err := f.For(c.Params)
	if err != nil {
		return err
	}
	return errors.Join(validateName(c.Name), c.validateKind(f), c.validateValues(f), c.validateParams(f))
}

func validateName(name string) error {
	parts := strings.Split(name, "/")
	if len(parts) < 2 || len(name) > maxNameLength {
		return fmt.Errorf("the name %q is not FAMILY/NAME in at most %d characters", name, maxNameLength)
	}
	for _, part := range parts {
		if !namePart.MatchString(part) || deviceName.MatchString(part) {
			return fmt.Errorf("%q is not safe as a file name: use letters and digits, with . _ + - between them", part)
		}
	}
	return nil
}

func (c *Case) validateKind(f *codec.Format) error {
	switch {
	case checksByKind[c.Kind] == nil:
		return fmt.Errorf("unknown kind %q; the kinds are canonical, valid, reject, refuse and roundtrip", c.Kind)
	case c.Cut && c.Kind != Reject:
		return errors.New("only a reject case can be cut")
	case c.Recorded && c.Kind != Canonical:
		return errors.New("only a canonical case can be recorded")
	case !f.KnownBytes() && c.Kind != RoundTrip && !c.Recorded:
		return fmt.Errorf("%s has no bytes of its own, so a case is a roundtrip or recorded", f.Name)
	}
	return nil
}

func (c *Case) validateValues(f *codec.Format) error {
	// A table's encoder has to refuse a cell that its column forbids, so a case may hold one.
	anyCells := c.Kind == Refuse && f.IsTable() && len(c.Values)%f.Schema.RowBytes() == 0
	if err := f.Schema.Validate(c.Values); err != nil && !anyCells {
		return err
	}
	if rows := f.Schema.Rows(c.Values); rows > MaxRows {
		return fmt.Errorf("%d rows are more than the %d that a case may have", rows, MaxRows)
	}
	return nil
}

func (c *Case) validateParams(f *codec.Format) error {
	for name, value := range c.Params {
		if !slices.ContainsFunc(f.Params, func(p codec.Param) bool { return p.Name == name }) {
			return fmt.Errorf("%s takes no parameter %q", f.Name, name)
		}
		if !paramValue.MatchString(value) {
			return fmt.Errorf("parameter %s=%q is not printable ASCII without spaces", name, value)
		}
	}
	for _, name := range []string{codec.ParamStart, codec.ParamCount, codec.ParamBlock} {
		if _, err := c.Params.Int(name, 0); err != nil {
			return err
		}
	}
	if !f.Takes(codec.Decode, codec.ParamCount) || c.Kind == Refuse {
		return nil
	}
	count, _ := c.Params.Int(codec.ParamCount, -1)
	if count < 0 {
		return fmt.Errorf("%s needs the parameter count", f.Name)
	}
	if rows := f.Schema.Rows(c.Values); c.Kind != Reject && count != int64(rows) {
		return fmt.Errorf("count is %d, but there are %d rows", count, rows)
	}
	return nil
}

// key is equal for two cases whose files would collide on some file system.
func (c *Case) key() string { return c.Format + "/" + strings.ToLower(c.Name) }

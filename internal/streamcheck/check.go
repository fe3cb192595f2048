package streamcheck

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/codec/codecerr"
	"github.com/tickproof/tickproof/internal/filecodec"
	"github.com/tickproof/tickproof/internal/option"
	"github.com/tickproof/tickproof/internal/plain"
	"github.com/tickproof/tickproof/internal/progress"
)

const optInput option.Name = "input"

type checker struct {
	*File
	Verdict
	ticks *ticks // nil without an input
	bar   *progress.Bar
	rows  int64
	// shown are the encoder's parameters as far as all parts record the same ones.
	shown  codec.Params
	values []byte
}

// Check says whether the file is valid, whether it is canonical for the
// parameters that it shows, and whether it holds the input, if there is one.
// An error means that it could not be judged.
func (file *File) Check(input *Input) (v *Verdict, err error) {
	c := &checker{File: file, Verdict: Verdict{Valid: Answer{Status: Yes}, Canonical: Answer{Status: Yes}}}
	if input != nil {
		if c.ticks, err = input.open(file.ctx, file.format); err != nil {
			return nil, err
		}
		defer c.ticks.close()
		c.Input.Status = Yes
	}
	c.bar = progress.Bytes("check", file.in.Size())
	defer c.bar.Close()
	if file.format.Streaming != nil && file.format.Archive == nil {
		err = c.checkStreaming()
	} else {
		err = c.checkParts()
	}
	if err == nil {
		err = c.finish()
	}
	return &c.Verdict, errors.Join(err, file.ctx.Err())
}

func (c *checker) checkParts() error {
	var lengths []int64
	for p, err := range c.parts() {
		if err != nil {
			err = c.noteError(&c.Valid, p, err)
		} else if p.decodable() {
			err = c.checkPart(p)
		}
		if err != nil || c.Valid.Status == No {
			return err
		}
		c.bar.Add(len(p.Stream) - int(p.Shared))
		if !c.isSegment { // whose chunks belong to many series
			lengths = append(lengths, p.Rows)
		}
	}
	for i, length := range lengths {
		if length > lengths[0] || length < lengths[0] && i < len(lengths)-1 {
			c.Notes = append(c.Notes, "the chunks differ in length, as after an append; each was judged alone, and one call to an encoder would cut them evenly")
			break
		}
	}
	return nil
}

// checkPart decodes with the tuned codec. It runs the slower plain reader only if the
// tuned codec fails, or the part is not canonical.
func (c *checker) checkPart(p part) error {
	values, decodeErr := c.format.Decode(c.values, p.Stream, c.params, c.limit)
	if errors.Is(decodeErr, codecerr.ErrLimit) {
		return c.noteError(&c.Valid, p, decodeErr)
	}
	if decodeErr != nil {
		// The values are needed only if the plain reader accepts what the codec did not.
		reading := c.format.Read(p.Stream, c.params, plain.Options{Limit: c.limit, NoValues: true})
		if reading.Err == nil {
			reading = c.format.Read(p.Stream, c.params, plain.Options{Limit: c.limit})
		}
		if reading.Err != nil && reading.Err.Kind == codecerr.ErrLimit {
			return c.noteError(&c.Valid, p, decodeErr)
		}
		if err := c.noteReading(&c.Valid, p, reading); err != nil || c.Valid.Status == No {
			return err
		}
		if values = reading.Values; reading.Opaque != "" {
			return c.audit(p)
		}
	}
	c.values = values
	if c.Canonical.Status != No {
		if c.compareWithEncoder(p, values); c.Canonical.Status == No && decodeErr == nil {
			reading := c.format.Read(p.Stream, c.params, plain.Options{Limit: c.limit, NoValues: true})
			if err := c.noteReading(&c.Valid, p, reading); err != nil {
				return err
			}
		}
	}
	return c.take(values)
}

func (c *checker) compareWithEncoder(p part, values []byte) {
	var shown codec.Params
	if c.format.StreamParams != nil {
		shown = c.format.StreamParams(p.Stream)
	}
	if p.Skipped == 0 {
		c.shown = shown
	}
	maps.DeleteFunc(c.shown, func(name, value string) bool { return shown[name] != value })
	want, err := c.format.Encode(nil, values, shown)
	if refusal, ok := errors.AsType[*codecerr.Error](err); ok {
		c.Canonical = Answer{Status: No, Detail: "the encoder refuses these values: " + refusal.Detail, Rule: refusal.Rule}
	} else if err != nil {
		c.Canonical = Answer{Status: No, Detail: "the encoder refuses these values: " + err.Error()}
	} else if c.addsOldZeroByte(p.Stream, want) {
		c.Canonical.Detail, c.Canonical.Rule = "with the last zero byte that Prometheus before 3.0 wrote", zeroByteRule
	} else if !bytes.Equal(want, p.Stream) {
		c.Canonical = p.named(c.difference(p, want))
	}
}

const zeroByteRule = "PROM-ZERO-BYTE"

// addsOldZeroByte reports whether a stream is the canonical one as old releases of Prometheus wrote it.
func (c *checker) addsOldZeroByte(stream, canonical []byte) bool {
	if len(stream) != len(canonical)+1 || !bytes.HasPrefix(stream, canonical) {
		return false
	}
	reading := c.format.Read(stream, c.params, plain.Options{Limit: c.limit, NoValues: true})
	return slices.Contains(reading.Rules, zeroByteRule)
}

// audit judges a part that cannot be decoded by what its headers say of the input.
func (c *checker) audit(p part) error {
	c.rows += p.Rows
	if c.ticks == nil || c.Input.Status == No {
		c.Canonical.lower(Answer{Status: NotChecked, Detail: "the headers can be judged only against the ticks, given as " + optInput.String()})
		return nil
	}
	if p.Rows > int64(c.limit) {
		return c.overLimit(fmt.Sprintf("a chunk has %d rows and the limit is %d", p.Rows, c.limit))
	}
	values, err := c.ticks.next(p.Rows)
	if err != nil {
		return err
	}
	c.Input.lower(Answer{Status: InPart, Detail: "the counts and the first, last, least and greatest times agree; prices and other times were not compared"})
	c.Canonical.lower(Answer{Status: InPart, Detail: "the header fields that the document determines are; the payloads were not checked"})
	if int64(c.format.Schema.Rows(values)) < p.Rows {
		c.Input.lower(c.ticks.tooShort())
	} else if wrong := c.format.Variant.CheckHeaders(p.Stream, values); wrong != nil {
		if fieldAt(c.fieldsFrom(p.Stream, wrong.Bit), 0).Choice == wrong.Rule {
			wrong.Detail += ", unless the file holds other ticks"
			c.Canonical.lower(p.no(wrong))
		} else {
			c.Input.lower(p.no(wrong))
		}
	}
	if c.Input.Status == No {
		c.Canonical.lower(Answer{Status: NotChecked, Detail: "the headers can be judged only against the file's own ticks"})
	}
	return nil
}

// take counts the file's next values, and compares them with the input's.
func (c *checker) take(values []byte) error {
	c.rows += int64(c.format.Schema.Rows(values))
	if c.ticks == nil || c.Input.Status == No {
		return nil
	}
	answer, err := c.ticks.compare(values)
	c.Input.lower(answer)
	return err
}

func (c *checker) finish() error {
	c.Title = fmt.Sprintf("%s: %s, %d bytes", c.in.Name, c.kind(), c.in.Size())
	if c.Valid.Status == No {
		c.Canonical = Answer{Status: NotChecked}
		if c.ticks != nil {
			c.Input = Answer{Status: NotChecked}
		}
		c.Notes = append(c.Notes, filecodec.OtherFormat(c.head, c.format, "check")...)
		return nil
	}
	c.Title += ", " + countRows(c.format.Schema, c.rows)
	if c.isSegment {
		c.Title += fmt.Sprintf(" in XOR chunks; checksums right: %d", c.census.Total())
		c.noteNotJudged(&c.Valid)
		c.noteNotJudged(&c.Canonical)
		c.noteNotJudged(&c.Input)
	}
	if c.Canonical.Status == Yes && len(c.shown) > 0 {
		c.Canonical.Detail = "with " + c.shown.String()
	}
	if c.ticks == nil {
		return nil
	}
	if c.Input.Status == No {
		c.Notes = append(c.Notes, c.ticks.notes()...)
		return nil
	}
	answer, err := c.ticks.end()
	if c.Input.lower(answer); c.Input.Status == Yes {
		c.Input = answer
	}
	c.Notes = append(c.Notes, c.ticks.notes()...)
	return err
}

func countRows(schema *codec.Schema, rows int64) string {
	unit := "row%s"
	if schema.IsText() {
		unit = "byte%s of text"
	}
	plural := "s"
	if rows == 1 {
		plural = ""
	}
	return fmt.Sprintf("%d "+unit, rows, plural)
}

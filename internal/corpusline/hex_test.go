package corpusline

import (
	"bytes"
	"strings"
	"testing"
)

func TestHexSpellsLongRunsShortly(t *testing.T) {
	for want, data := range map[string]string{
		"":                       "",
		"01ab":                   "\x01\xab",
		strings.Repeat("00", 31): strings.Repeat("\x00", 31),
		"(32*00)":                strings.Repeat("\x00", 32),
		"01(40*ff)(33*00)02":     "\x01" + strings.Repeat("\xff", 40) + strings.Repeat("\x00", 33) + "\x02",
	} {
		text, _ := Hex(data).MarshalText()
		back := Hex("stale")
		if err := back.UnmarshalText(text); string(text) != want || err != nil || !bytes.Equal(back, []byte(data)) {
			t.Errorf("%x is spelled %s and read as %x (%v), want %s", data, text, back, err, want)
		}
	}
}

func TestHexRejectsBrokenText(t *testing.T) {
	for _, text := range []string{"0", "zz", "(3*00", "(3)", "(*00)", "(-1*00)", "(3*0000)", "(99999999*00)", "(3*00)0"} {
		if err := new(Hex).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

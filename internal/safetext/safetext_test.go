package safetext

import (
	"slices"
	"testing"
)

func TestLine(t *testing.T) {
	got := Line("é\x1b[2J\n\xff\u202e\u009b")
	if want := `é\x1b[2J\n\xff\u202e\u009b`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestClipKeepsWholeCharacters(t *testing.T) {
	if got := Clip("aéb", 2); got != "a..." {
		t.Errorf("got %s", got)
	}
}

func TestCommand(t *testing.T) {
	got := Command("./port", "a b", "it's", "$(x)", "", "a'\nb")
	if want := `./port 'a b' 'it'\''s' '$(x)' '' $'a\'\nb'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSplit(t *testing.T) {
	got, err := Split(` tool 'a b' "c|d" '' -o={out} $HOME `)
	if want := []string{"tool", "a b", "c|d", "", "-o={out}", "$HOME"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, line := range []string{"a | b", "a >{out}", "a 'b"} {
		if got, err := Split(line); err == nil {
			t.Errorf("%s gave %q", line, got)
		}
	}
}

package safetext

import "testing"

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

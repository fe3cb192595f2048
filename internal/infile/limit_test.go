package infile

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLimitTakesAllOrNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	limit := Limit{Bytes: 2048, What: "a list"}
	for _, size := range []int{0, 2048, 2049} {
		text := strings.Repeat("x", size)
		piped, pipeErr := limit.ReadAll(iotest.HalfReader(strings.NewReader(text)))
		if err := os.WriteFile("list", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		stored, fileErr := limit.ReadFile("list")
		if size <= 2048 {
			if string(piped) != text || string(stored) != text || pipeErr != nil || fileErr != nil {
				t.Errorf("%d bytes: got %d and %d, with %v and %v", size, len(piped), len(stored), pipeErr, fileErr)
			}
		} else if !errors.As(pipeErr, new(*TooLargeError)) || fileErr == nil ||
			fileErr.Error() != "list: larger than 2 KiB, the limit for a list" {
			t.Errorf("%d bytes: %v and %v", size, pipeErr, fileErr)
		}
	}
}

func TestKnownSizeIsRefusedUnread(t *testing.T) {
	unreadable := io.NewSectionReader(nil, 0, 8<<30)
	if _, err := (Limit{Bytes: 1 << 30}).ReadAll(unreadable); !errors.As(err, new(*TooLargeError)) {
		t.Error(err)
	}
}

func TestPipeComesWholeOrWithItsError(t *testing.T) {
	limit := Limit{Bytes: 1 << 20}
	for _, size := range []int{4095, 4096, 4097, 100_000} {
		text := strings.Repeat("0123456", size)[:size]
		if got, err := limit.ReadAll(io.MultiReader(strings.NewReader(text))); err != nil || string(got) != text {
			t.Errorf("%d bytes: got %d, %v", size, len(got), err)
		}
		cut := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF))
		if _, err := limit.ReadAll(cut); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes and an error: %v", size, err)
		}
	}
}

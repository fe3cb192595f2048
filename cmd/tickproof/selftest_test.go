package main

import (
	"testing"

	"github.com/tickproof/tickproof/codec/tkz"
)

func TestSelfTestPrintsItsHash(t *testing.T) {
	tickproof(t, "selftest").expect(t, 0, "ok", "129", tkz.SelfTestHash)
	tickproof(t, "selftest", "extra").expect(t, 2)
}

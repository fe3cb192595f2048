package tkz_test

import (
	"strings"
	"testing"

	"github.com/tickproof/tickproof/codec/tkz"
	"github.com/tickproof/tickproof/spec"
)

func TestSelfTest(t *testing.T) {
	must(t, tkz.SelfTest())
	if document, _ := spec.Find("tkz"); !strings.Contains(document.Text, tkz.SelfTestHash) {
		t.Error("the document has another hash")
	}
}

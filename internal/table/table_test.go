package table

import (
	"strings"
	"testing"
)

var sample = Table{Header: []string{"port_name", "MB/s"}, Rows: [][]string{{"<b>|\x1b", "7"}}}

func TestTerminal(t *testing.T) {
	var out strings.Builder
	if err := sample.Terminal(&out); err != nil {
		t.Fatal(err)
	}
	want := `+-----------+------+
| port_name | MB/s |
+-----------+------+
| <b>|\x1b  |    7 |
+-----------+------+
`
	if out.String() != want {
		t.Errorf("got\n%s", out.String())
	}
}

func TestMarkdownCellsStayText(t *testing.T) {
	var out strings.Builder
	if err := sample.Markdown(&out); err != nil {
		t.Fatal(err)
	}
	if want := `| &lt;b&gt;\|\\x1b |    7 |`; !strings.Contains(out.String(), want) {
		t.Errorf("got\n%s", out.String())
	}
}

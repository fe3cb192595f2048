package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/judge"
	"github.com/tickproof/tickproof/internal/safetext"
)

// programName is how the user called us, unless that was a passing build of go run or go test.
func programName() string {
	if strings.Contains(os.Args[0], "go-build") {
		return "tickproof"
	}
	return os.Args[0]
}

// rerunWords returns the command that judges the same port on a selection of one format's cases.
func (p *portFlags) rerunWords(cmd *cobra.Command, args []string, format string, selection ...string) []string {
	if p.encodeCmd+p.decodeCmd != "" {
		selection = append(selection, "--format", format)
	}
	return p.commandWords(cmd, args, slices.Concat([]string{"run"}, selection, p.claimWords())...)
}

func (p *portFlags) claimWords() (words []string) {
	for _, claim := range p.claims {
		words = append(words, "--claim", claim)
	}
	if p.profile.path != "" {
		words = append(words, "--profile", p.profile.path)
	}
	return words
}

// recordRerun notes in the report the command that repeats the run, which begins with the given words.
func (p *portFlags) recordRerun(cmd *cobra.Command, args []string, result *judge.Report, command ...string) {
	command = slices.Concat(command, changedFlags(cmd, "format", "case", "vectors", "require", "allow-skips"), p.claimWords())
	result.Rerun = p.commandWords(cmd, args, command...)
	result.EnvironmentLeftOut = !slices.Equal(result.Rerun, p.typedWords(cmd, args, command...))
}

// changedFlags returns those of the flags that the user gave.
func changedFlags(cmd *cobra.Command, names ...string) (words []string) {
	for _, name := range names {
		flag := cmd.Flag(name)
		if flag == nil || !flag.Changed {
			continue
		}
		switch list, isList := flag.Value.(interface{ GetSlice() []string }); {
		case isList:
			for _, value := range list.GetSlice() {
				words = append(words, "--"+name, value)
			}
		case flag.NoOptDefVal != "":
			words = append(words, "--"+name+"="+flag.Value.String())
		default:
			words = append(words, "--"+name, flag.Value.String())
		}
	}
	return words
}

// commandWords is typedWords for a report, which others may read: it sets no environment variable.
func (p *portFlags) commandWords(cmd *cobra.Command, args []string, command ...string) []string {
	words := p.typedWords(cmd, args, command...)
	for i, word := range words {
		switch word {
		case "--":
			return append(words[:i+1], safetext.WithoutEnvironment(words[i+1:])...)
		case "--encode-cmd", "--decode-cmd":
			typed, _ := safetext.Split(words[i+1]) // parse has refused a line that does not split
			if kept := safetext.WithoutEnvironment(typed); !slices.Equal(kept, typed) {
				words[i+1] = safetext.Command(kept...)
			}
		}
	}
	return words
}

// typedWords returns a command that reaches the same port within the same time and memory.
func (p *portFlags) typedWords(cmd *cobra.Command, args []string, command ...string) []string {
	reach := changedFlags(cmd, "timeout", "memory", "encode-cmd", "decode-cmd", "outputs", "panic-status")
	words := slices.Concat([]string{programName()}, command, reach)
	if _, adapterArgs := splitArgs(cmd, args); len(adapterArgs) > 0 {
		words = append(append(words, "--"), adapterArgs...)
	}
	return words
}

package safetext

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	variableName  = `[A-Za-z_]\w*`
	variableValue = `(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\([^)]*\)|\\.|[^\s;&|'"\\])*`
	assignment    = variableName + `=` + variableValue
)

var (
	containerVariable = regexp.MustCompile(`(?s)^((?:--env=)?[^=-]+)=.*`)
	// scriptFlag is a shell's -c, also joined to other flags.
	scriptFlag = regexp.MustCompile(`^-[a-z]*c$`)
	// scriptVariables are the assignments before a command of a script, and those that it exports.
	scriptVariables = regexp.MustCompile(`((?:^|[;&|(\n]|\benv(?: +-\w+)* )\s*)(?:` + assignment + `[ \t]+)+|` +
		`\bexport(?:[ \t]+` + assignment + `)+`)
)

// WithoutEnvironment returns a command without the values of the environment variables that it sets,
// which may be secrets. It knows env and sudo, a container's -e and --env, and a shell's -c.
func WithoutEnvironment(command []string) (kept []string) {
	afterEnv, afterShell, inContainer, previous := false, false, false, ""
	for _, word := range command {
		switch {
		case afterShell && scriptFlag.MatchString(previous), afterEnv && previous == "-S":
			kept = append(kept, scriptVariables.ReplaceAllStringFunc(word, withoutAssignments))
		case afterEnv && strings.Contains(word, "=") && !strings.HasPrefix(word, "-"):
		case inContainer && (previous == "-e" || previous == "--env" || strings.HasPrefix(word, "--env=")):
			kept = append(kept, containerVariable.ReplaceAllString(word, "$1")) // the name alone passes the variable on
		default:
			kept = append(kept, word)
			program := strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
			isOption := strings.HasPrefix(word, "-") || slices.Contains([]string{"-u", "--unset", "-C", "--chdir"}, previous)
			afterEnv = program == "env" || program == "sudo" || afterEnv && isOption
			afterShell = afterShell || slices.Contains([]string{"sh", "bash", "dash", "zsh"}, program)
			inContainer = inContainer || program == "docker" || program == "podman"
		}
		previous = word
	}
	if len(kept) > 1 && len(kept) < len(command) && kept[0] == "env" && !strings.HasPrefix(kept[1], "-") {
		return kept[1:]
	}
	return kept
}

func withoutAssignments(match string) string {
	if strings.HasPrefix(match, "export") {
		return "true"
	}
	return scriptVariables.FindStringSubmatch(match)[1]
}

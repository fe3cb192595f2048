package starter

import (
	"fmt"
	"slices"
	"strings"
)

// Language is one that there are templates for.
type Language struct {
	Name string
	// CodecFile holds the two functions, and UsesFile the optional ones.
	CodecFile, UsesFile string
	// Build makes the adapter in its folder, if it needs making, and Run starts it from there.
	// Both are for a POSIX system; see [Language.On].
	Build, Run []string
}

var languages = []Language{
	{"go", "codec.go", "uses.go", words("go build -o adapter ."), words("./adapter")},
	{"c", "codec.c", "uses.h", words("cc -std=c11 -O2 -o adapter adapter.c codec.c"), words("./adapter")},
	{"cpp", "codec.cpp", "uses.hpp", words("c++ -std=c++17 -O2 -o adapter adapter.cpp codec.cpp"), words("./adapter")},
	{"rust", "src/codec.rs", "src/uses.rs",
		words("cargo build --release --target-dir target"), words("./target/release/adapter")},
	{"python", "codec.py", "uses.py", nil, words("python3 adapter.py")},
	{"java", "Codec.java", "Uses.java",
		words("javac -cp .:lib/* -d classes Adapter.java"), words("java @java.args -cp classes:lib/* Adapter")},
	{"node", "codec.mjs", "uses.mjs", nil, words("node adapter.mjs")},
}

var words = strings.Fields

// LanguageNames returns the names that [LookupLanguage] takes.
func LanguageNames() (names []string) {
	for _, language := range languages {
		names = append(names, language.Name)
	}
	return names
}

// LookupLanguage finds a language by name, in any letter case.
func LookupLanguage(name string) (Language, error) {
	at := slices.Index(LanguageNames(), strings.ToLower(name))
	if at < 0 {
		return Language{}, fmt.Errorf("there is no template for %q, only for %s; `tickproof spec adapter` has the protocol",
			name, strings.Join(LanguageNames(), ", "))
	}
	return languages[at], nil
}

// windowsWords are the words of commands that differ on Windows, which starts
// only a program with an extension and has semicolons in a class path.
var windowsWords = map[string]string{
	"adapter": "adapter.exe", "cc": "gcc", "python3": "python", ".:lib/*": ".;lib/*", "classes:lib/*": "classes;lib/*",
}

// On returns the language with its commands as they are typed on a system, named as in GOOS.
func (l Language) On(goos string) Language {
	if goos != "windows" {
		return l
	}
	l.Build, l.Run = slices.Clone(l.Build), slices.Clone(l.Run)
	for _, command := range [][]string{l.Build, l.Run} {
		for i, word := range command {
			if other, differs := windowsWords[word]; differs {
				command[i] = other
			}
		}
	}
	return l
}

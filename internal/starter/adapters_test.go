package starter

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/codec"
	"github.com/tickproof/tickproof/internal/safetext"
	"github.com/tickproof/tickproof/internal/testtools"
)

// fillings are a codec that copies its floats, in each language. PLANTED=zero
// makes it lose the sign of zero, and PLANTED=index breaks down on a cut stream.
var fillings = map[string]struct{ imports, encode, decode string }{
	"go": {
		imports: "package main\nimport (\"errors\"; \"os\"; \"time\")",
		encode: `floats := rows[float64](values)
	for i := range floats {
		if floats[i] == 0 && os.Getenv("PLANTED") == "zero" {
			floats[i] = 0
		}
	}
	if p["dawdle"] != "" {
		time.Sleep(200 * time.Millisecond)
	}
	stream, calls := wire(floats), 0
	defer func() { println("calls", calls) }()
	return timed(func() ([]byte, error) { calls++; return stream, nil })`,
		decode: `size := 8 * p.integer("count", -1)
	if int64(len(stream)) != size && os.Getenv("PLANTED") != "index" {
		return nil, errors.New("cut")
	}
	return stream[:size], nil`,
	},
	"c": {
		imports: "#include <poll.h>\n#include <stdio.h>\n#include <stdlib.h>",
		encode: `int lossy = strcmp(getenv("PLANTED"), "zero") == 0;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = load_word(values + at);
        store_word(output_grow(stream, 8), lossy && word << 1 == 0 ? 0 : word);
    }
    int calls = 0;
    if (param(p, "dawdle")) poll(NULL, 0, 200);
    TIMED(p) { calls++; }
    fprintf(stderr, "calls %d\n", calls);
    return OK;`,
		decode: `if ((int64_t)size != 8 * param_int(p, "count", -1)) {
        return output_message(values, strcmp(getenv("PLANTED"), "index") == 0 ? FAULT : REJECT, "cut, in codec.c:");
    }
    memcpy(output_grow(values, size), stream, size);
    return OK;`,
	},
	"cpp": {
		imports: "#include <poll.h>\n#include <stdio.h>\n#include <stdlib.h>",
		encode: `auto floats = rows<double>(values);
    for (double &v : floats) {
        if (v == 0 && strcmp(getenv("PLANTED"), "zero") == 0) v = 0;
    }
    int calls = 0;
    if (param(p, "dawdle")) poll(NULL, 0, 200);
    timed(p, [&] { calls++; });
    fprintf(stderr, "calls %d\n", calls);
    return wire(floats);`,
		decode: `if ((int64_t)stream.size() == 8 * param_int(p, "count", -1)) return stream;
    if (strcmp(getenv("PLANTED"), "index") == 0) throw std::out_of_range("cut, in codec.cpp:");
    throw std::runtime_error("cut");`,
	},
	"java": {
		encode: `double[] floats = Wire.doubles(values);
        for (int i = 0; i < floats.length; i++) {
            if (floats[i] == 0 && System.getenv("PLANTED").equals("zero")) floats[i] = 0;
        }
        if (request.keys.containsKey("dawdle")) Thread.sleep(200);
        int[] calls = {0};
        request.timed(() -> calls[0]++, floats);
        System.err.println("calls " + calls[0]);
        return Wire.of(floats);`,
		decode: `int size = 8 * (int) request.integer("count", -1);
        if (stream.length != size && !System.getenv("PLANTED").equals("index")) {
            throw new java.util.zip.DataFormatException("cut");
        }
        byte[] values = new byte[size];
        Wire.reader(stream).get(values);
        return values;`,
	},
	"node": {
		encode: `const floats = new Float64Array(values.slice().buffer);
  floats.forEach((v, i) => v === 0 && process.env.PLANTED === "zero" && (floats[i] = 0));
  if (params.dawdle) await new Promise((resolve) => setTimeout(resolve, 200));
  let calls = 0;
  await timed(async () => calls++, floats, Buffer.from(values.buffer));
  console.error("calls " + calls);
  return floats;`,
		decode: `if (stream.length !== 8 * params.count && process.env.PLANTED !== "index") throw new Error("cut");
  return new Float64Array(stream.buffer, 0, Number(params.count));`,
	},
	"rust": {
		encode: `let lossy = std::env::var("PLANTED")? == "zero";
    if params.get("dawdle").is_some() {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    let mut calls = 0;
    params.timed(|| calls += 1);
    eprintln!("calls {calls}");
    Ok(crate::wire(crate::words(values).map(|word| if lossy && word << 1 == 0 { 0 } else { word })))`,
		decode: `let size = 8 * params.int("count").unwrap() as usize;
    if stream.len() != size && std::env::var("PLANTED")? != "index" {
        return Err("cut".into());
    }
    Ok(stream[..size].to_vec())`,
	},
	"python": {
		imports: "import os, struct, sys, time",
		encode: `if os.environ["PLANTED"] == "zero":
        return b"".join(struct.pack("<d", v or 0.0) for (v,) in struct.iter_unpack("<d", values))
    if "dawdle" in params:
        time.sleep(0.2)
    calls = []
    timed(lambda: calls.append(1))
    print("calls", len(calls), file=sys.stderr)
    return values`,
		decode: `size = 8 * int(params["count"])
    if len(stream) != size and os.environ["PLANTED"] != "index":
        raise ValueError("cut")
    return struct.unpack(f"{size}s", stream)[0]`,
	},
}

func fillIn(t *testing.T, language Language, dir string) {
	filling, text := fillings[language.Name], read(t, dir, language.CodecFile)
	for op, body := range map[string]string{"encode": filling.encode, "decode": filling.decode} {
		text = regexp.MustCompile(`\S.*"fill in \w*`+op+`.*`).ReplaceAllLiteralString(text, body)
	}
	fillInUses(t, language, dir)
	text = strings.Replace(text, codec.ExampleColumns, "size:u32 max-count=5000 any-floats.min-count=0", 1)
	write(t, filepath.Join(dir, language.CodecFile), filling.imports+"\n"+strings.TrimPrefix(text, "package main"))
}

// sample has every kind of request, and a second format.
var sample = strings.Fields("--case any-floats/roundtrip/special-floats --case */cut/damage/walk --case any-floats/append " +
	"--case any-floats/reads --case any-floats/reuse-* --case any-table/roundtrip/lengths")

// TestAdapters follows the README with a binary that is built and run outside the tree.
func TestAdapters(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the README's commands are for a POSIX system")
	}
	tickproof := filepath.Join(t.TempDir(), "tickproof")
	run(t, "../..", 0, testtools.Need(t, "go"), "build", "-buildvcs=false", "-ldflags=-s -w", "-o", tickproof, "./cmd/tickproof")

	for _, language := range languages {
		t.Run(language.Name, func(t *testing.T) {
			testtools.Need(t, slices.Concat(language.Build, language.Run)[0])
			dir := filepath.Join(t.TempDir(), "my port")
			build := func() {
				if language.Build != nil {
					run(t, dir, 0, language.Build...)
				}
			}
			judge := func(status int, planted string, flags ...string) string {
				t.Setenv("PLANTED", planted)
				return run(t, dir, status, slices.Concat([]string{tickproof, "run"}, flags, []string{"--"}, language.Run)...)
			}
			contains(t, run(t, filepath.Dir(dir), 0, tickproof, "init", language.Name, "my port", "--format", "any-floats,any-table"), "cd 'my port'", "needs TICKPROOF_REPOSITORY and TICKPROOF_COMMIT")
			contains(t, read(t, dir, "README.md"), safetext.Command(language.Build...)+"\ntickproof run -- "+safetext.Command(language.Run...))
			build()
			contains(t, judge(1, "none", "--case", "*/cut"), "columns="+codec.ExampleColumns, "fill in", "encode", " in "+language.CodecFile)

			fillIn(t, language, dir)
			build()
			contains(t, judge(0, "none", sample...), "my-port 0.1.0", "max-count=5000", "any-table ", " 0 skipped")
			checkProtocol(t, language, dir)
			checkOnlyTheCodecIsTimed(t, language, dir)
			checkUses(t, language, dir)
			contains(t, judge(1, "zero", "--case", "any-floats/roundtrip/special-floats"), "breaks ANY-NEGATIVE-ZERO")
			contains(t, judge(1, "index", "--case", "any-floats/cut/damage/walk"), "PORT-NO-FAULT: ", language.CodecFile+":")
			if language.Name == "c" {
				checkWorkflow(t, tickproof, dir)
			}
		})
	}
}

func checkProtocol(t *testing.T, language Language, dir string) {
	long := strings.Repeat("0123456789abcdef", 50_000)
	cmd := exec.CommandContext(t.Context(), language.Run[0], language.Run[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader("7 encode any-floats x"+long+" repeat=3 novel=key\n"+
		"8 decode any-floats x count=0\n9 decode any-floats x00 count=1 repeat=2\n10 shuffle any-floats x\n")
	out, err := cmd.Output()
	want := `^\n@tick 7 ok xLONG ns=[1-9]\d* \.\n\n@tick 8 ok x \.\n\n@tick 9 reject x637574\w* \.\n\n@tick 10 unsupported x\w+ \.\n$`
	if got := strings.Replace(string(out), long, "LONG", 1); err != nil || !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("error %v, and the replies:\n%.500s", err, got)
	}
}

// The filled-in encoder sleeps outside its timed part, and the decoder has no timed part.
func checkOnlyTheCodecIsTimed(t *testing.T, language Language, dir string) {
	cmd := exec.CommandContext(t.Context(), language.Run[0], language.Run[1:]...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader("1 encode any-floats x repeat=3 dawdle=1\n2 decode any-floats x count=0 repeat=3\n")
	out, err := cmd.CombinedOutput()
	match := regexp.MustCompile(`^calls 3\s+@tick 1 ok x ns=(\d+) \.\s+@tick 2 ok x \.\n$`).FindSubmatch(out)
	if err != nil || match == nil {
		t.Fatalf("error %v, and the output:\n%s", err, out)
	}
	const slept = 200 * time.Millisecond
	if ns, _ := strconv.Atoi(string(match[1])); time.Duration(ns) > slept {
		t.Errorf("ns=%d includes the sleep", ns)
	}
}

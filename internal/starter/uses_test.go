package starter

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// usesFillings are the optional functions for the codec that copies its floats, in the
// order of the file. With the key scribble, the reusing encoder writes into its input.
var usesFillings = map[string][4]string{
	"go": {
		`return append(stored, values...), nil`,
		`for _, step := range script {
		if !step.skip {
			values = append(values, stream[:8*step.rows]...)
		}
		stream = stream[8*step.rows:]
	}
	return values, nil`,
		`if floats := rows[float64](values); p["scribble"] != "" {
		timed(func() (int, error) { floats[0] = 1; return 0, nil })
	}
	return encode(values, p)`,
		`return decode(stream, p)`,
	},
	"c": {
		`memcpy(output_grow(stream, size), values, size);
    return OK;`,
		`if ((int64_t)size != 8 * param_int(p, "count", -1)) return output_message(values, REJECT, "cut");
    for (ReadStep step; next_read_step(&script, &step); stream += 8 * step.rows) {
        if (!step.skip) memcpy(output_grow(values, 8 * step.rows), stream, 8 * step.rows);
    }
    return OK;`,
		`double converted = 0;
    watch_input(&converted, sizeof converted);
    TIMED(p) { converted = param(p, "scribble") != NULL; }
    return port_encode(values, size, p, stream);`,
		`return port_decode(stream, size, p, values);`,
	},
	"cpp": {
		`stored.insert(stored.end(), values.begin(), values.end());
    return stored;`,
		`Bytes values;
    auto at = stream.begin();
    for (ReadStep step : script) {
        if (!step.skip) values.insert(values.end(), at, at + 8 * step.rows);
        at += 8 * step.rows;
    }
    return values;`,
		`std::vector<double> converted(1);
    timed(p, [&] { converted[0] = param(p, "scribble") != NULL; }, converted);
    return encode_values(values, p);`,
		`return decode_stream(stream, p);`,
	},
	"java": {
		`return Wire.writer((stored.length + values.length) / 8).put(stored).put(values).array();`,
		`var values = new java.io.ByteArrayOutputStream();
        int at = 0;
        for (Request.Step step : script) {
            if (!step.skip()) values.write(stream, at, 8 * step.rows());
            at += 8 * step.rows();
        }
        return values.toByteArray();`,
		`double[] converted = {0};
        request.timed(() -> converted[0] = request.keys.containsKey("scribble") ? -0.0 : 0.0, converted);
        return Codec.encode(values, request);`,
		`return Codec.decode(stream, request);`,
	},
	"node": {
		`return Buffer.concat([stored, values]);`,
		`let at = 0;
  const parts = script.map(({ rows }) => stream.subarray(at, (at += 8 * rows)));
  return Buffer.concat(parts.filter((_, i) => !script[i].skip));`,
		`const converted = [0];
  await timed(() => (converted[0] = params.scribble ? -0 : 0), converted);
  return (await import("./codec.mjs")).encode(values, params);`,
		`return (await import("./codec.mjs")).decode(stream, params);`,
	},
	"rust": {
		`Ok([stored, values].concat())`,
		`let (mut rest, mut values) = (stream, Vec::new());
    for &step in script {
        let (Step::Read(rows) | Step::Skip(rows)) = step;
        if let Step::Read(_) = step {
            values.extend_from_slice(&rest[..8 * rows]);
        }
        rest = &rest[8 * rows..];
    }
    Ok(values)`,
		`if params.get("scribble").is_some() {
            unsafe { std::hint::black_box(values.as_ptr() as *mut u8).write_volatile(0) };
        }
        crate::codec::encode(values, params)`,
		`crate::codec::decode(stream, params)`,
	},
	"python": {
		`return stored + values`,
		`import io
    reader = io.BytesIO(stream)
    parts = [(skip, reader.read(8 * rows)) for skip, rows in script]
    return b"".join(part for skip, part in parts if not skip)`,
		`import codec, timer
    if "scribble" in params:
        converted = [0.0]
        timer.timed(lambda: converted.__setitem__(0, -0.0), converted)
    return codec.encode(values, params)`,
		`import codec
    return codec.decode(stream, params)`,
	},
}

func fillInUses(t *testing.T, language Language, dir string) {
	all := usesFillings[language.Name]
	bodies := all[:]
	text := regexp.MustCompile(`\S.*"write \w+ in .*`).ReplaceAllStringFunc(read(t, dir, language.UsesFile), func(string) string {
		body := bodies[0]
		bodies = bodies[1:]
		return body
	})
	write(t, filepath.Join(dir, language.UsesFile), strings.Replace(text, `= ""`, `= "append,reads,reuse"`, 1))
}

func checkUses(t *testing.T, language Language, dir string) {
	a, b, c := strings.Repeat("aa", 8), strings.Repeat("bb", 8), strings.Repeat("cc", 8)
	cmd := exec.CommandContext(t.Context(), language.Run[0], language.Run[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader("1 hello - x\n"+
		"2 append any-floats x"+b+" count=1 stream=x"+a+"\n"+
		"3 decode any-floats x"+a+b+c+" count=3 reads=r1,s1,r0,r1\n"+
		"4 encode any-floats x"+a+" reuse=1 scribble=1\n"+
		"5 decode any-floats x"+a+" count=1 reuse=1\n")
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(out), " can=append,reads,reuse ", "2 ok x"+a+b+" .", "3 ok x"+a+c+" .", "aa input-changed=1 .", "5 ok x"+a+" .")
}

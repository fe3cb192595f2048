package safetext

import (
	"slices"
	"testing"
)

func TestWithoutEnvironment(t *testing.T) {
	for line, want := range map[string]string{
		`env A=secret B='two words' ./adapter level=3`:   `./adapter level=3`,
		`/usr/bin/env -i -u HOME a.b=secret ./adapter`:   `/usr/bin/env -i -u HOME ./adapter`,
		`nice env A=secret env B=secret ./adapter`:       `nice env env ./adapter`,
		`sudo -u me A=secret ./adapter`:                  `sudo -u me ./adapter`,
		`env -S 'A=secret ./adapter'`:                    `env -S ./adapter`,
		`docker run -e A=secret --env=B=secret image`:    `docker run -e A --env=B image`,
		`sh -c 'A="se cret" B=$(cat key) ./adapter x=1'`: `sh -c './adapter x=1'`,
		`bash -ec 'export A=secret; cd x && B=1 ./a'`:    `bash -ec 'true; cd x && ./a'`,
		`sh -c 'exec env A=secret ./adapter'`:            `sh -c 'exec env ./adapter'`,
		`env ./adapter level=3`:                          `env ./adapter level=3`,
		`python3 -c 'x=1 ; run(x)'`:                      `python3 -c 'x=1 ; run(x)'`,
		`node -e 'x=1;run(x)'`:                           `node -e 'x=1;run(x)'`,
	} {
		command, err := Split(line)
		if wantWords, _ := Split(want); err != nil || !slices.Equal(WithoutEnvironment(command), wantWords) {
			t.Errorf("%s: got %q (%v), want %s", line, WithoutEnvironment(command), err, want)
		}
	}
}

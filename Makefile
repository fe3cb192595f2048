# `make test` and `make run` need only Go. .ci/run installs what the others need.

FUZZTIME ?= 1m
# What `make cross` tests on each processor, and with which flags of go test.
CROSS_PACKAGES ?= ./codec/... ./vectors ./internal/tkzmodel ./internal/words
CROSS_FLAGS ?=

.PHONY: test run build prometheus prometheus-adapter prometheus-known python bench fuzz mutants cross lint corpus spec
.PHONY: peers peers-build peers-profiles peers-test

# `make lint` runs vet. Some tests mostly wait for a port, so one package more than there are cores fills the gaps.
test:
	go test -vet=off -p $$(($$(getconf _NPROCESSORS_ONLN) + 1)) ./...

build:
	go build -o bin/ ./cmd/tickproof

# Judges our own codecs through the adapter protocol, as any port is judged.
run: build
	bin/tickproof run --jobs 2 -- bin/tickproof adapter

PROMETHEUS_KNOWN = conformance/prometheus/known-failures.txt

prometheus-adapter: build
	go -C conformance/prometheus build -o ../../bin/prometheus-adapter ./adapter

# The library accepts cut streams, so `hardened` is shown but not required. It loses
# points that are appended to a reopened chunk, which are its known failures.
prometheus: prometheus-adapter
	bin/tickproof run --require lossless,canonical --known-failures $(PROMETHEUS_KNOWN) -- bin/prometheus-adapter

# Rewrites that list after a change to the corpus. Only failures of appending can get on it.
prometheus-known: prometheus-adapter
	bin/tickproof run --case '*/append' --write-known-failures $(PROMETHEUS_KNOWN) -- bin/prometheus-adapter \
		|| test $$? = 1

# The published libraries of docs/peers.md. Each has a profile, and a command if that is more than its name.
PEERS = prometheus-xor prometheus-xor2 m3tsz m3tsz-float victoriametrics parquet-go hyparquet simple8b intcomp
prometheus-xor.command = bin/prometheus-adapter
prometheus-xor.probe = --format gorilla-prometheus
m3tsz-float.command = bin/peers/m3tsz -int-optimized=false
hyparquet.command = node conformance/peers/hyparquet/adapter.js
peer_command = $(or $($(1).command),bin/peers/$(1))
peer_profile = conformance/peers/profiles/$(1).json
# Without cgo, VictoriaMetrics uses its pure Go zstd and needs no C compiler.
peer_go = CGO_ENABLED=0 go -C conformance/peers

conformance/peers/hyparquet/node_modules: conformance/peers/hyparquet/package-lock.json
	npm --prefix $(@D) ci
	touch $@

peers-build: prometheus-adapter conformance/peers/hyparquet/node_modules
	$(peer_go) build -o ../../bin/peers/ ./...
	$(peer_go)/m3tsz build -o ../../../bin/peers/ .

# Compares them on synthetic data, or on the files in the folder TICKPROOF_TICKS. PEERS_FLAGS go to compare.
peers: peers-build
	bin/tickproof compare --json bin/peers.json -o bin/peers.html $(PEERS_FLAGS) \
		$(foreach p,$(PEERS),--port '--name $(p) --profile $(call peer_profile,$(p)) -- $(call peer_command,$(p))') \
		$(if $(TICKPROOF_TICKS),"$(TICKPROOF_TICKS)"/*.csv.gz)

# Probes them again, after a library or the probe has changed. Read the diff.
peers-profiles: peers-build
	$(foreach p,$(PEERS),bin/tickproof probe --force -o $(call peer_profile,$(p)) $($(p).probe) -- $(call peer_command,$(p)) &&) true

# Confirms each finding with the library alone.
peers-test: conformance/peers/hyparquet/node_modules
	$(peer_go) test ./...
	$(peer_go)/m3tsz test .
	npm --prefix conformance/peers/hyparquet test

python: build
	bin/tickproof run --jobs 2 -- python3 conformance/python/adapter.py

bench:
	go -C conformance/prometheus run ./yardstick

fuzz:
	go run ./fuzz/runall -time $(FUZZTIME)

mutants:
	go run ./internal/tools/mutants

# Vet would go through the standard library again for each processor; `make lint` runs it once.
cross_test = go test -vet=off $(CROSS_FLAGS)
cross:
	$(cross_test) -tags purego $(CROSS_PACKAGES)
	GOAMD64=v3 $(cross_test) $(CROSS_PACKAGES)
	GOARCH=386 $(cross_test) $(CROSS_PACKAGES)
	$(cross_test) -race $(CROSS_PACKAGES)
	$(cross_test) -exec 'qemu-x86_64 -cpu Haswell' $(CROSS_PACKAGES)
	GOARCH=arm64 $(cross_test) -exec qemu-aarch64 $(CROSS_PACKAGES)
	GOARCH=s390x $(cross_test) -exec qemu-s390x $(CROSS_PACKAGES)
	GOOS=darwin GOARCH=arm64 go build ./...

lint:
	go vet ./...
	go -C conformance/prometheus vet ./...
	golangci-lint run ./...
	cd conformance/prometheus && golangci-lint run ./...
	cd conformance/peers && CGO_ENABLED=0 golangci-lint run ./...
	cd conformance/peers/m3tsz && CGO_ENABLED=0 golangci-lint run .
	ruff check .
	ruff format --check .
	cd conformance/python && mypy .

# Rewrites the corpus after a change to internal/cases. Read the diff: ids are permanent.
corpus:
	go test ./internal/cases -update

# Rewrites the documents in spec/ from spec/outlines and spec/parts.
spec:
	go test ./spec -run Outlines -update

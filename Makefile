# A thin front for the CMake presets.
PREFIX ?= /usr/local
BUILD := build/release
BIN := $(BUILD)/bin
export PATH := $(PATH):$(CURDIR)/.deps/bin

DEMO_CACHE := $(BUILD)/samples/caches/macos27-arm64e
DEMO_OUTPUT := $(BUILD)/demo

# zsh leaves the tilde of PREFIX=~/.local as it is.
with_home = $(patsubst ~/%,$(HOME)/%,$(1))

.PHONY: all setup configure demo test sanitize lint bench installable install package clean
.NOTPARALLEL: # the targets share one build folder, and Ninja uses every core

all: configure
	cmake --build --preset release --target programs samples

setup:
	@scripts/setup

configure: setup
	@cmake --preset release --log-level=WARNING

demo: all
	@printf '\n# Rebuild libIOReport from a model of the macOS 27 cache, and check that it stands alone\n'
	$(BIN)/uncache -c $(DEMO_CACHE) extract libIOReport -o $(DEMO_OUTPUT)
	$(BIN)/uncache check $(DEMO_OUTPUT)/usr/lib/libIOReport.dylib
	@printf '\n# Read one of its functions, with its calls and CFStrings named\n'
	$(BIN)/uncache -c $(DEMO_CACHE) disass libIOReport -f _IOReportChannelGetUnit
	@printf '\n# Replay a recording of a simulated Mac\n'
	$(BIN)/ioreport --replay samples/recordings/demo.jsonl.gz sample -n 2

test: configure
	cmake --build --preset release
	ctest --preset release

# make sanitize [SUITES='cache extract'], where each suite is a folder of tests/
sanitize: setup
	@cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize $(if $(SUITES),--target $(SUITES:%=%_tests))
	ctest --preset sanitize $(if $(SUITES),-R "^($$(echo $(SUITES) | tr ' ' '|'))$$")

lint: setup
	scripts/lint

# make bench [CACHE=PATH] [BENCH_FLAGS='--cold --runs 3']
bench: configure
	cmake --build --preset release --target uncache ioreport_bench
	python3 bench/uncache --build $(BUILD) $(BENCH_FLAGS) $(if $(CACHE),"$(call with_home,$(CACHE))")

installable: configure
	cmake --build --preset release --target installable

install: installable
	cmake --install $(BUILD) --prefix "$(call with_home,$(PREFIX))"

package: installable
	cpack --config $(BUILD)/CPackConfig.cmake

clean:
	rm -rf build

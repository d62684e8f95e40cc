# A thin front for the CMake presets.
PREFIX ?= /usr/local
BUILD := build/release
BIN := $(BUILD)/bin
export PATH := $(PATH):$(CURDIR)/.deps/bin

.PHONY: all configure test lint clean

all: configure
	cmake --build --preset release --target uncache ioreport samples

configure:
	@scripts/setup
	@cmake --preset release --log-level=WARNING

test: configure
	cmake --build --preset release
	ctest --preset release

lint:
	@scripts/setup
	scripts/lint

clean:
	rm -rf build

# The checks that need a Mac. Once the build works, each runs even if one before it has failed.
name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  macos:
    runs-on: macos-26
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Install the tools and libraries
        run: brew update && brew bundle install

      - name: Build
        id: build
        run: |
          make
          echo "$PWD/build/release/bin" >> "$GITHUB_PATH"

      - name: Run the demo and the tests
        run: make demo test

      - name: Install and package
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: scripts/check-install

      - name: Extract and check the whole cache
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          uncache info
          status=0
          time uncache extract -o "$RUNNER_TEMP/images" || status=1
          time uncache check "$RUNNER_TEMP/images" || status=1
          rm -rf "$RUNNER_TEMP/images"
          exit "$status"

      - name: Name the calls of Apple's code
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          uncache disass libIOReport -f _IOReportCreateSamples | grep _CF
          uncache disass /usr/bin/powermetrics | grep _IOReportCreateSamples

      # A hosted runner is a virtual machine, so this shows that sampling works, and nothing about the figures.
      - name: Sample live
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          ioreport channels
          ioreport sample -n 3
          ioreport record -o "$RUNNER_TEMP/live.jsonl.gz" -- sleep 3
          ioreport report "$RUNNER_TEMP/live.jsonl.gz"
          ioreport powermetrics -s tasks,thermal -i 1000 -n 1

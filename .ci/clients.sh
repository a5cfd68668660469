#!/usr/bin/env bash
# Installs the outside agents that e2e/executors.test.ts runs. Give the folder, and name it to the tests in
# PROOFLOOP_TEST_CLIENTS.
set -euo pipefail

folder=${1:?Name the folder to install into.}
mkdir -p "$folder"
npm install --prefix "$folder" --no-audit --no-fund --no-package-lock --loglevel error \
  @anthropic-ai/claude-code@2.1.358 opencode-ai@1.19.5

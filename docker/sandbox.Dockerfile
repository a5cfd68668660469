# A sandbox image for projects in JavaScript, Python, Go and Rust. See docs/sandbox.md.
# BASE is any Debian or Ubuntu image with Node and npm.
ARG BASE=node:22-bookworm
ARG GO=golang:1-bookworm
ARG RUST=rust:1-slim-bookworm

FROM ${GO} AS go
FROM ${RUST} AS rust

FROM ${BASE}
USER root

RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    build-essential ca-certificates curl git pkg-config procps ripgrep \
    python3 python3-dev python3-pip python3-venv python-is-python3 \
  && rm -rf /var/lib/apt/lists/*

# Node's own images come with a yarn in the same place.
RUN npm install --global --force pnpm@10 yarn@1 && npm cache clean --force

# Debian's Go and Rust are too old for most projects.
COPY --from=go /usr/local/go /usr/local/go
COPY --from=rust /usr/local/rustup /usr/local/rustup
COPY --from=rust /usr/local/cargo/bin /usr/local/cargo/bin

# The image is read-only in a sandbox, so CARGO_HOME and GOPATH stay at their defaults under HOME.
ENV RUSTUP_HOME=/usr/local/rustup \
  PATH=/usr/local/cargo/bin:/usr/local/go/bin:${PATH}

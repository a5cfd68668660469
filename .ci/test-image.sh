#!/usr/bin/env bash
# Prints the path of an archive of a Debian system with git, bash, and this machine's Node and npm.
# It makes the archive if there is none, which needs root and debootstrap, but no Docker.
set -euo pipefail

archive="${TMPDIR:-/tmp}/proofloop-test-image-$(node --version).tar"

if [ ! -O "$archive" ]; then
  folder=$(mktemp -d "${TMPDIR:-/tmp}/proofloop-image.XXXXXX")
  trap 'rm -rf --one-file-system "$folder"' EXIT
  system="$folder/system"
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  npm_folder=$(dirname "$(dirname "$(readlink -f "$(command -v npm)")")")
  # The folder is thrown away, so dpkg need not wait for the disk after each file.
  mkdir -p "$system/etc/dpkg/dpkg.cfg.d"
  echo force-unsafe-io >"$system/etc/dpkg/dpkg.cfg.d/unsafe-io"
  if ! debootstrap --variant=minbase --include=git,libstdc++6,libatomic1 bookworm "$system" ${mirror:+"$mirror"} \
    >"$folder/log" 2>&1; then
    tail -n 20 "$folder/log" >&2
    exit 1
  fi
  install "$(node -p process.execPath)" "$system/usr/local/bin/node"
  cp -rL "$npm_folder" "$system/usr/local/lib/npm"
  ln -s ../lib/npm/bin/npm-cli.js "$system/usr/local/bin/npm"
  ln -s ../lib/npm/bin/npx-cli.js "$system/usr/local/bin/npx"
  tar -C "$system" --exclude='./var/cache/apt/*' -cf "$folder/archive" .
  mv "$folder/archive" "$archive"
fi
echo "$archive"

#!/bin/sh
# For the image's build only, as it replaces Node and its libraries with links.
#
# A worker has Docker mount the runner, ripgrep, Node and Node's libraries into each sandbox, by their real paths,
# and Docker looks for those on the host. So this gives them all real paths under the installation in $1, and
# lists them in sandbox-files.txt, for compose.yaml to copy to the same place on the host.
set -eu
cd "$1"
mkdir runtime
node=$(node -p process.execPath)
for file in "$node" $(ldd "$node" | sed -n 's|^[^/]*\(/[^ ]*\) (0x.*|\1|p'); do
  real=$(readlink -f "$file")
  cp "$real" runtime/
  ln -sf "$PWD/runtime/$(basename "$real")" "$real"
done
ls -d dist/runner.cjs node_modules/@vscode/ripgrep-*/bin/rg node_modules/@lydell/node-pty-*/pty.node runtime/* >sandbox-files.txt

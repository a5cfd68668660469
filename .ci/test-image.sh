#!/usr/bin/env bash
# Prints an archive of a small Debian system: this machine's essential packages and git, with its Node and npm.
# Their files are copied as they are installed, which takes seconds where debootstrap takes minutes.
set -euo pipefail

essential=$(dpkg-query -Wf '${Essential} ${Package}\n' | sed -n 's/^yes //p')
packages=$(apt-cache depends --recurse --installed --important $essential mawk git libstdc++6 libatomic1 | grep '^[a-z]')

extra=$(mktemp -d "${TMPDIR:-/tmp}/proofloop-image.XXXXXX")
trap 'rm -rf "$extra"' EXIT
mkdir -p "$extra"/{etc,usr/local/bin,usr/local/lib}
cp /usr/share/base-passwd/passwd.master "$extra/etc/passwd"
cp /usr/share/base-passwd/group.master "$extra/etc/group"
install "$(node -p process.execPath)" "$extra/usr/local/bin/node"
cp -rL "$(dirname "$(dirname "$(readlink -f "$(command -v npm)")")")" "$extra/usr/local/lib/npm"
ln -s ../lib/npm/bin/npm-cli.js "$extra/usr/local/bin/npm"
ln -s ../lib/npm/bin/npx-cli.js "$extra/usr/local/bin/npx"
ln -s ../../bin/mawk "$extra/usr/local/bin/awk"

# Of a package's alternative dependencies, some are not installed. Packages list /bin and /lib, which are links into /usr.
{ dpkg-query -L $packages 2>/dev/null || true; } |
  sed -nE '\#^/usr/share/(doc|man|locale|info)/#d; s#^/(s?bin|lib|lib64)/#/usr/\1/#; s#^/##p' | sort -u |
  tar -c --ignore-failed-read -C / --no-recursion -T - --recursion -C "$extra" etc/passwd etc/group usr/local

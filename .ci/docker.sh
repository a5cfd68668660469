# Sourced by .ci/run, as root on Debian with docker.io and debootstrap installed.
# Starts a Docker daemon of its own and gives it a test image, without any image registry.
# Exports DOCKER_HOST and PROOFLOOP_TEST_IMAGE, and defines stop_docker.

docker_folder=$(mktemp -d "${TMPDIR:-/tmp}/proofloop-docker.XXXXXX")
export DOCKER_HOST="unix://$docker_folder/docker.sock"
export PROOFLOOP_TEST_IMAGE=proofloop-test:latest

start_docker() {
  dockerd --data-root "$docker_folder/data" --exec-root "$docker_folder/exec" --pidfile "$docker_folder/pid" \
    --host "$DOCKER_HOST" --bridge none --iptables=false --ip-forward=false --ip-masq=false \
    </dev/null >"$docker_folder/log" 2>&1 &
  docker_pid=$!
  for _ in $(seq 300); do
    docker version >/dev/null 2>&1 && return 0
    kill -0 "$docker_pid" 2>/dev/null || break
    sleep 0.2
  done
  echo "The Docker daemon did not start:" >&2
  cat "$docker_folder/log" >&2
  return 1
}

stop_docker() {
  kill "$docker_pid" 2>/dev/null || true
  wait "$docker_pid" 2>/dev/null || true
  # The daemon leaves its network namespace mounted.
  umount "$docker_folder/exec/netns/default" 2>/dev/null || true
  rm -rf --one-file-system "$docker_folder"
}

# Writes a Debian system with git, bash, and this machine's Node and npm, to the archive $1.
build_test_system() {
  local system="$docker_folder/system" mirror npm_folder
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  npm_folder=$(dirname "$(dirname "$(readlink -f "$(command -v npm)")")")
  if ! debootstrap --variant=minbase --include=git,libstdc++6,libatomic1 bookworm "$system" ${mirror:+"$mirror"} \
    >"$docker_folder/debootstrap.log" 2>&1; then
    tail -n 20 "$docker_folder/debootstrap.log" >&2
    return 1
  fi
  install "$(node -p process.execPath)" "$system/usr/local/bin/node" &&
    cp -rL "$npm_folder" "$system/usr/local/lib/npm" &&
    ln -s ../lib/npm/bin/npm-cli.js "$system/usr/local/bin/npm" &&
    ln -s ../lib/npm/bin/npx-cli.js "$system/usr/local/bin/npx" &&
    tar -C "$system" --exclude='./var/cache/apt/*' -cf "$1.$$" . &&
    mv "$1.$$" "$1"
}

import_test_image() {
  local archive
  archive="${TMPDIR:-/tmp}/proofloop-test-image-$(node --version).tar"
  [ -O "$archive" ] || build_test_system "$archive" || return 1
  docker import "$archive" "$PROOFLOOP_TEST_IMAGE" >/dev/null
}

if ! { start_docker && import_test_image; }; then
  stop_docker
  return 1
fi

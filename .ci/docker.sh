# Sourced by .ci/run, as root on Debian with docker.io and git installed.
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

import_test_image() {
  "$(dirname "${BASH_SOURCE[0]}")/test-image.sh" >"$docker_folder/image.tar" &&
    docker import "$docker_folder/image.tar" "$PROOFLOOP_TEST_IMAGE" >/dev/null
}

if ! { start_docker && import_test_image; }; then
  stop_docker
  return 1
fi

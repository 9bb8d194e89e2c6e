# Sourced by .ci/run. Installs what `make test-kits` needs and this Debian machine lacks.
# Debian's Go and Rust are too old for the kits, so those two must be on the PATH already.

install_kit_toolchains() {
  wanted=
  # Each line is a program or pkg-config module, and the packages that provide it.
  while read -r name packages; do
    command -v "$name" >/dev/null || pkg-config --exists "$name" 2>/dev/null || wanted="$wanted $packages"
  done <<LIST
bwrap bubblewrap
openssl openssl
node nodejs
npm npm
javac default-jdk-headless
mvn maven
perl perl
c++ build-essential
make build-essential
cmake cmake
pkg-config pkg-config
protoc protobuf-compiler
grpc_cpp_plugin protobuf-compiler-grpc
protobuf libprotobuf-dev
grpc++ libgrpc++-dev
LIST
  if [ -n "$wanted" ]; then
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq || return
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $wanted || return
  fi
  { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 || rustup component add rustfmt clippy
}

install_kit_toolchains

# Sourced by .ci/run. Installs what this Debian machine lacks.
# Debian's Go and Rust are too old for the kits, so those two must be on the PATH already.

install_missing() {
  local wanted=() as_root=() package
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q "ok installed" || wanted+=("$package")
  done
  ((${#wanted[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${wanted[@]}"
}

install_build_tools() {
  install_missing build-essential python3-dev python3-venv
}

install_test_tools() {
  local packages=(bubblewrap libseccomp2 chromium procps nginx-light openssl perl pkg-config)
  packages+=(protobuf-compiler protobuf-compiler-grpc libprotobuf-dev libgrpc++-dev)
  # These often come from elsewhere than Debian.
  command -v node >/dev/null || packages+=(nodejs)
  command -v npm >/dev/null || packages+=(npm)
  command -v javac >/dev/null || packages+=(default-jdk-headless)
  command -v mvn >/dev/null || packages+=(maven)
  command -v cmake >/dev/null || packages+=(cmake)
  install_missing "${packages[@]}"
  { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 || rustup component add rustfmt clippy
}

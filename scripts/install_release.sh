#!/usr/bin/env bash
# Installs a release from this repository's history into an environment of its own, with the versions that it pinned.
# Usage: scripts/install_release.sh COMMIT ENVIRONMENT [PYTHON]
set -euo pipefail
commit=$1 environment=$2 python=${3:-python3}

if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
  echo "Release $commit is not in this copy's history. Use a full git clone, or run: git fetch --unshallow" >&2
  exit 2
fi
source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
git archive "$commit" | tar -x -C "$source"
"$python" -m venv --clear "$environment"
"$environment/bin/python" -m pip install --quiet --disable-pip-version-check -c "$source/constraints.txt" "$source" \
  gymnasium numpy pettingzoo # For arena.env.

"""`make fuzz`: mangled replies for a build of the core under AddressSanitizer, which is in the folder given."""

import sys
from importlib import import_module

from arena import compiled

if __name__ == "__main__":
    folder, replies = sys.argv[1], int(sys.argv[2])
    sys.meta_path.insert(0, compiled.Finder(folder, compiled.REFEREE_MODULES))
    if not str(import_module("arena.referee.batch").__file__).startswith(folder):
        sys.exit(f"The core was not loaded from {folder}.")
    print(dict(import_module("tests.referee.fuzzing").fuzz(seed=2, replies=replies)))

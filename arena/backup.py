"""Copying a home while it is in use."""

import shutil
from contextlib import suppress
from pathlib import Path

from arena.bots.building import integrity
from arena.context import Context
from arena.errors import InputError, NoStoreError
from arena.files import replacing
from arena.home import Home, expanded
from arena.store import uploads, versions
from arena.store.database import Store


def back_up(context: Context, folder: Path) -> Path:
    """Make `folder` a home as this one stood at one moment, whole or not at all."""
    home, folder = context.home, expanded(folder).resolve()
    if not home.database.exists():
        raise NoStoreError(home.root)
    if folder.is_relative_to(home.root.resolve()):
        raise InputError(f"{folder} is inside the home. Choose a folder outside it, and best on another disk.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder, and was left alone. Name a new one for the backup.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    if folder.exists():
        folder.rmdir()  # It is empty. The copy then arrives in one rename, with a home's permissions.
    with replacing(folder) as draft:
        copy = Home(draft)
        copy.create()
        while not _copy_store(context, copy):
            context.raise_if_stopped()
        with Store(copy) as store:
            titles = {version.digest: version.title for version in versions.by_id(store).values() if version.digest}
        for digest, title in titles.items():
            if (source := home.root / "bots" / digest).exists():
                shutil.copytree(source, copy.root / "bots" / digest, symlinks=True)
            else:
                context.warn(f"The files of {title} are missing from the home. Submitting them again repairs it.")
            _copy_builds(digest, home, copy)
        for path in (home.contest, *home.root.glob("logs/*/*.log"), *home.root.glob("uploads/*.log")):
            _copy_if_there(path, home, copy)
    return folder


def _copy_builds(digest: str, home: Home, copy: Home) -> None:
    """A build that is damaged or unfinished is left out, and is made again when it is needed."""
    for record in home.root.glob(f"builds/{digest}-*.json"):
        folder = record.with_suffix("")
        if integrity.check_build(folder):
            shutil.copytree(folder, copy.root / "builds" / folder.name, symlinks=True)
            _copy_if_there(record, home, copy)


def _copy_store(context: Context, copy: Home) -> bool:
    """Copy the store and the archives of its queued uploads.

    Returns False if an upload was built meanwhile and its archive deleted, so that the copy must be made again.
    """
    home = context.home
    with context.store() as store:
        store.copy_to(copy.database)
    with Store(copy) as store:
        needed = [upload.id for upload in uploads.pending(store)]
    for number in needed:
        _copy_if_there(home.upload(number), home, copy)
    with context.store() as store:
        still_queued = {upload.id for upload in uploads.pending(store)}
    return all(copy.upload(number).exists() or number in still_queued for number in needed)


def _copy_if_there(path: Path, home: Home, copy: Home) -> None:
    target = copy.root / path.relative_to(home.root)
    target.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        shutil.copyfile(path, target)

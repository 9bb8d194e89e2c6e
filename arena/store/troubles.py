"""Versions that have kept others waiting on the ladder, and those that it has set aside."""

from arena.store import audit, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store


def add_stall(store: Store, version: int) -> None:
    """Record that a version kept others waiting, and put it on trial unless it already is.

    The first trial lasts one round, and each later one twice as many as the last.
    """
    with store.writing():
        store.execute("INSERT OR IGNORE INTO troubles (version) VALUES (?)", (version,))
        sql = """UPDATE troubles SET on_trial = 1 << min(stalls, 10), stalls = stalls + 1
                 WHERE version = ? AND NOT on_trial"""
        store.execute(sql, (version,))


def pass_round(store: Store, version: int) -> None:
    """Record that a version has played a round without stalling, which shortens its trial by one."""
    with store.writing():
        store.execute("UPDATE troubles SET on_trial = on_trial - 1 WHERE version = ? AND on_trial", (version,))


def stalling(store: Store) -> set[int]:
    return {version for (version,) in store.rows("SELECT version FROM troubles WHERE on_trial")}


def set_aside(store: Store, version: int, reason: str) -> bool:
    """Set a version aside for this reason. Returns whether it is newly set aside, and if so adds that to the audit."""
    with store.writing():
        is_news = version not in reasons(store)
        store.execute("INSERT OR IGNORE INTO troubles (version) VALUES (?)", (version,))
        store.execute("UPDATE troubles SET set_aside = ? WHERE version = ?", (reason, version))
        if is_news:
            bot = versions.get(store, version)
            audit.add(store, AuditEntry(AuditAction.SET_ASIDE, bot.team, bot.name, version, text=reason))
        return is_news


def bring_back(store: Store, version: int) -> None:
    with store.writing():
        store.execute("UPDATE troubles SET set_aside = NULL WHERE version = ?", (version,))


def reasons(store: Store) -> dict[int, str]:
    """The reason for each entry that is set aside, by version id."""
    sql = """SELECT version, set_aside FROM troubles CROSS JOIN versions v ON v.id = version
             CROSS JOIN teams t ON t.id = v.team WHERE set_aside IS NOT NULL AND entry = version"""
    return dict(store.rows(sql))

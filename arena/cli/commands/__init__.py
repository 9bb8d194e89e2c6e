"""The commands, in one module for each feature.

Only the module of the command that was typed is loaded, and each command imports its feature when it runs, so that
starting one stays quick.
"""

MODULES = {
    "play": ("tournament", "match", "compare", "tune", "resume", "close", "play"),
    "setup": ("new", "doctor", "rules"),
    "bots": ("check", "submit", "bots", "retire", "logs"),
    "results": ("ratings", "standings", "stats", "tournaments"),
    "review": ("review",),
    "games": ("replay", "export", "verify"),
    "web": ("web",),
    "course": ("roster", "similar", "report", "void", "disqualify", "audit"),
    "member": ("join", "push", "status", "games", "activate", "challenge"),
    "hosting": ("serve", "invite", "members", "revoke", "season", "backup"),
}
"""The commands that each module defines, in the order of `arena --help`."""

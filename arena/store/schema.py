"""The store's tables. Each script takes a store on from the format before it: see migrations.py."""

APPLICATION_ID = 0x47494E41  # "GINA", so that another program's database is never mistaken for a store.

FORMAT_1 = """
-- A rating pool. settings is the JSON of arena.rules.Rules.
CREATE TABLE rule_sets (id INTEGER PRIMARY KEY, settings TEXT NOT NULL);

-- Number 0 is a snapshot, which is not on the ladder. An attached bot is a snapshot with an empty digest.
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    digest TEXT NOT NULL,
    house INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (name, number, digest)
);
CREATE UNIQUE INDEX versions_on_the_ladder ON versions (name, number) WHERE number > 0;
CREATE TABLE retired (name TEXT PRIMARY KEY);

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    rule_set INTEGER NOT NULL REFERENCES rule_sets,
    rules TEXT NOT NULL,
    conditions TEXT NOT NULL,
    options TEXT NOT NULL,
    secret BLOB NOT NULL,
    seeded INTEGER NOT NULL,
    mirrored INTEGER NOT NULL,
    extends INTEGER REFERENCES tournaments,
    pairs INTEGER NOT NULL,
    pairing_count INTEGER NOT NULL,
    first_game INTEGER NOT NULL,
    arena_version TEXT NOT NULL,
    created_at TEXT NOT NULL,
    finished_at TEXT,
    stored INTEGER NOT NULL DEFAULT 0,
    rated INTEGER NOT NULL DEFAULT 0,
    folded INTEGER NOT NULL DEFAULT 0 -- How many of the rated games the ratings table has taken in.
);

-- pairs_n counts the finished pairs in which the first bot won n half-points of four.
CREATE TABLE pairings (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    number INTEGER NOT NULL,
    first INTEGER NOT NULL REFERENCES versions,
    second INTEGER NOT NULL REFERENCES versions,
    deal_key TEXT NOT NULL,
    pairs_0 INTEGER NOT NULL DEFAULT 0,
    pairs_1 INTEGER NOT NULL DEFAULT 0,
    pairs_2 INTEGER NOT NULL DEFAULT 0,
    pairs_3 INTEGER NOT NULL DEFAULT 0,
    pairs_4 INTEGER NOT NULL DEFAULT 0,
    UNIQUE (tournament, number)
);

-- A game's id is its place in the schedule, so it is the same on every run and no game can be stored twice.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    pairing INTEGER NOT NULL REFERENCES pairings,
    pair INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    bot_0 INTEGER NOT NULL REFERENCES versions,
    bot_1 INTEGER NOT NULL REFERENCES versions,
    winner INTEGER,
    ending TEXT NOT NULL,
    reason TEXT NOT NULL,
    score_0 INTEGER NOT NULL,
    score_1 INTEGER NOT NULL,
    total_0 INTEGER NOT NULL,
    total_1 INTEGER NOT NULL,
    payout INTEGER NOT NULL,
    decisions_0 INTEGER NOT NULL,
    decisions_1 INTEGER NOT NULL,
    think_ms_0 INTEGER NOT NULL,
    think_ms_1 INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    record INTEGER NOT NULL
);
CREATE INDEX games_by_pairing ON games (pairing);
CREATE INDEX games_forfeited ON games (pairing) WHERE reason != '';

-- The hands, as arena.referee.records packs them. Apart from games, so that scanning results stays quick.
CREATE TABLE records (id INTEGER PRIMARY KEY, hands BLOB NOT NULL);

-- Running totals for each side of a pairing, kept in the transaction that stores the games.
CREATE TABLE tallies (
    pairing INTEGER NOT NULL REFERENCES pairings,
    side INTEGER NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    winnings INTEGER NOT NULL,
    points INTEGER NOT NULL,
    hands INTEGER NOT NULL,
    dead_hands INTEGER NOT NULL,
    knocks INTEGER NOT NULL,
    undercuts INTEGER NOT NULL,
    gins INTEGER NOT NULL,
    big_gins INTEGER NOT NULL,
    decisions INTEGER NOT NULL,
    think_ms INTEGER NOT NULL,
    illegal_move INTEGER NOT NULL,
    resigned INTEGER NOT NULL,
    timeout INTEGER NOT NULL,
    crash INTEGER NOT NULL,
    protocol_error INTEGER NOT NULL,
    resource_limit INTEGER NOT NULL,
    PRIMARY KEY (pairing, side)
) WITHOUT ROWID;

-- Bots that forfeit the rest of a tournament, since they cannot start or keep dying.
CREATE TABLE withdrawals (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    version INTEGER NOT NULL REFERENCES versions,
    ending TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (tournament, version)
);

-- A cache: each version's rating and whole record in the pool after each tournament it was rated in.
CREATE TABLE ratings (
    rule_set INTEGER NOT NULL REFERENCES rule_sets,
    version INTEGER NOT NULL REFERENCES versions,
    tournament INTEGER NOT NULL REFERENCES tournaments,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    forfeits INTEGER NOT NULL,
    winnings INTEGER NOT NULL,
    PRIMARY KEY (rule_set, version, tournament)
) WITHOUT ROWID;
"""

FORMAT_2 = """
-- outcome is the JSON of arena.runs.verdict.Outcome.
CREATE TABLE verdicts (tournament INTEGER PRIMARY KEY REFERENCES tournaments, outcome TEXT NOT NULL);

-- entry is the version that plays for the team, and disqualified the reason, if it is.
CREATE TABLE teams (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    house INTEGER NOT NULL DEFAULT 0,
    adopted INTEGER NOT NULL DEFAULT 0,
    entry INTEGER REFERENCES versions,
    disqualified TEXT,
    UNIQUE (name, house)
);
ALTER TABLE versions ADD COLUMN team INTEGER REFERENCES teams;
ALTER TABLE versions ADD COLUMN source TEXT NOT NULL DEFAULT '';
-- A row with a base is that version with other values for its parameters, such as 'knock=7'. Its name ends in them.
ALTER TABLE versions ADD COLUMN base INTEGER REFERENCES versions;
ALTER TABLE versions ADD COLUMN parameters TEXT NOT NULL DEFAULT '';
CREATE INDEX versions_by_team ON versions (team);
CREATE INDEX versions_by_content ON versions (digest);
INSERT INTO teams (name, house, adopted, entry)
    SELECT name, house, NOT house, max(id) FROM versions WHERE number > 0 GROUP BY name ORDER BY min(id);
UPDATE versions SET team = (SELECT id FROM teams WHERE teams.name = versions.name) WHERE number > 0;

-- Who has sent a team's work. platform_id is empty if the download gave none.
CREATE TABLE senders (
    name TEXT NOT NULL,
    platform_id TEXT NOT NULL,
    team INTEGER NOT NULL REFERENCES teams,
    PRIMARY KEY (name, platform_id)
);

-- The class list. ids is a JSON object of the columns that identify the student, by heading.
CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    ids TEXT NOT NULL,
    team INTEGER NOT NULL REFERENCES teams
);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    action TEXT NOT NULL,
    team INTEGER REFERENCES teams,
    bot TEXT,
    version INTEGER REFERENCES versions,
    tournament INTEGER REFERENCES tournaments,
    text TEXT NOT NULL DEFAULT '',
    source TEXT NOT NULL DEFAULT '',
    late INTEGER NOT NULL DEFAULT 0,
    details TEXT NOT NULL DEFAULT ''
);
CREATE INDEX audit_by_team ON audit (team);
INSERT INTO audit (time, action, team, bot, version)
    SELECT created_at, 'accepted', team, name, id FROM versions WHERE number > 0 AND NOT house ORDER BY id;

-- void is the reason, if it is. A pairing is counted unless its tournament is void or either team is disqualified.
ALTER TABLE tournaments ADD COLUMN name TEXT;
ALTER TABLE tournaments ADD COLUMN void TEXT;
ALTER TABLE pairings ADD COLUMN counted INTEGER NOT NULL DEFAULT 1;
CREATE INDEX tournaments_named ON tournaments (name) WHERE name IS NOT NULL;
CREATE INDEX tournaments_void ON tournaments (id) WHERE void IS NOT NULL;
CREATE INDEX tournaments_stale ON tournaments (id) WHERE folded != rated;
CREATE INDEX tournaments_by_kind ON tournaments (kind);
CREATE INDEX tournaments_by_secret ON tournaments (secret);
CREATE INDEX tournaments_extending ON tournaments (extends);
CREATE INDEX tournaments_by_first_game ON tournaments (first_game);
CREATE INDEX tournaments_unfinished ON tournaments (id) WHERE finished_at IS NULL;
CREATE INDEX ratings_by_tournament ON ratings (rule_set, tournament);

-- These repeat what the tournament says, so that a bot's latest games of one sort are found without reading the rest.
ALTER TABLE pairings ADD COLUMN pool INTEGER;
ALTER TABLE pairings ADD COLUMN rated_kind INTEGER;
UPDATE pairings SET (pool, rated_kind) =
    (SELECT t.rule_set, kind IN ('tournament', 'gauntlet') FROM tournaments t WHERE t.id = tournament);
CREATE INDEX pairings_by_first ON pairings (first, pool, rated_kind, tournament);
CREATE INDEX pairings_by_second ON pairings (second, pool, rated_kind, tournament);

-- In a tournament played in halves, the pairs in which the first bot did better in the later leg, and in the earlier.
ALTER TABLE pairings ADD COLUMN better_later INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pairings ADD COLUMN better_earlier INTEGER NOT NULL DEFAULT 0;

-- The CRC-32 of hands, or null for a record that was stored in format 1.
ALTER TABLE records ADD COLUMN checksum INTEGER;

-- The hosted ladder. terms is the JSON of what it was last served under, and standing that of its table.
CREATE TABLE season (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL DEFAULT 'open',
    deadline TEXT,
    final INTEGER REFERENCES tournaments,
    disk_full INTEGER NOT NULL DEFAULT 0,
    terms TEXT,
    form_key BLOB,
    standing TEXT NOT NULL DEFAULT '[]',
    standing_after INTEGER NOT NULL DEFAULT 0 -- The last decision in the audit log that the table obeys.
);
INSERT INTO season (id) VALUES (1);

-- The version that stands for the team in the ladder's table.
ALTER TABLE teams ADD COLUMN listed INTEGER REFERENCES versions;

-- Codes and tokens are kept only as their SHA-256.
CREATE TABLE codes (hash BLOB PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams);
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    team INTEGER NOT NULL REFERENCES teams,
    name TEXT NOT NULL,
    created_at TEXT NOT NULL,
    revoked INTEGER NOT NULL DEFAULT 0
);

-- An archive that is sent again keeps its row, and gets a new receipt.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    digest TEXT NOT NULL,
    filename TEXT NOT NULL,
    receipt INTEGER NOT NULL,
    status TEXT NOT NULL,
    version INTEGER REFERENCES versions,
    summary TEXT NOT NULL DEFAULT '',
    exit_code INTEGER,
    UNIQUE (team, digest)
);
CREATE INDEX uploads_pending ON uploads (receipt) WHERE status IN ('queued', 'building');
CREATE TABLE receipts (id INTEGER PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams, time TEXT NOT NULL);
CREATE INDEX receipts_by_team ON receipts (team, time);

-- The ladder's own tournaments. purpose is round, challenge or final, and team is whose turn it was.
CREATE TABLE rounds (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments,
    purpose TEXT NOT NULL,
    team INTEGER REFERENCES teams,
    withheld INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX rounds_by_purpose ON rounds (purpose, team);

-- Each team's last place in each hour in which the table was worked out.
CREATE TABLE ranks (
    team INTEGER NOT NULL REFERENCES teams,
    hour TEXT NOT NULL,
    rank INTEGER NOT NULL,
    rating REAL NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (team, hour)
) WITHOUT ROWID;
"""

FORMAT_3 = """
-- sent: whether it is someone else's code. build names its folder in builds/, which was made for platform.
-- checked says in what surroundings it last passed the checks, and is empty if it never has.
ALTER TABLE versions ADD COLUMN sent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE versions ADD COLUMN build TEXT NOT NULL DEFAULT '';
ALTER TABLE versions ADD COLUMN platform TEXT NOT NULL DEFAULT '';
ALTER TABLE versions ADD COLUMN checked TEXT NOT NULL DEFAULT '';
CREATE INDEX versions_by_base ON versions (base) WHERE base IS NOT NULL;
CREATE TABLE pins (version INTEGER PRIMARY KEY REFERENCES versions, pins TEXT NOT NULL);

-- Earlier formats did not say who made a bot, so it is the user's own only if all that is known of it fits that.
UPDATE versions SET sent = 1 WHERE number > 0 AND NOT house AND base IS NULL AND (
    team IN (SELECT team FROM senders UNION SELECT team FROM students UNION SELECT team FROM uploads)
    OR name != (SELECT name FROM teams WHERE teams.id = team)
    OR source LIKE '%.zip%' OR source LIKE '%.tar%' OR source LIKE '%.t_z%'
    OR id IN (SELECT version FROM audit WHERE action = 'accepted' AND text = '')
);
UPDATE versions SET checked = 'here' WHERE number > 0 AND NOT house AND base IS NULL AND id NOT IN
    (SELECT version FROM audit WHERE version IS NOT NULL AND text LIKE 'Entered in a tournament by its path%');
UPDATE versions SET (sent, checked) = (SELECT b.sent, b.checked FROM versions b WHERE b.id = versions.base)
    WHERE base IS NOT NULL;

-- Every sandboxed build is confined now.
UPDATE tournaments SET conditions = json_remove(conditions, '$.builds_confined') WHERE json_valid(conditions);

-- A team from format 1 goes to a sender as any other does: by its name, by its bot's content, or by the class list.
UPDATE teams SET adopted = 0;

-- Each receipt is an upload of its own, also of content that was sent before.
CREATE TABLE every_upload (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    digest TEXT NOT NULL,
    filename TEXT NOT NULL,
    receipt INTEGER NOT NULL,
    status TEXT NOT NULL,
    version INTEGER REFERENCES versions,
    summary TEXT NOT NULL DEFAULT '',
    exit_code INTEGER
);
INSERT INTO every_upload SELECT id, team, digest, filename, receipt, status, version, summary, exit_code FROM uploads;
DROP TABLE uploads;
ALTER TABLE every_upload RENAME TO uploads;
CREATE INDEX uploads_by_team ON uploads (team, receipt);
CREATE INDEX uploads_pending ON uploads (receipt) WHERE status IN ('queued', 'building');
CREATE INDEX audit_by_action ON audit (action);

-- on_trial is how many rounds a version that has stalled must play well, and set_aside the reason, if it is.
CREATE TABLE troubles (
    version INTEGER PRIMARY KEY REFERENCES versions,
    stalls INTEGER NOT NULL DEFAULT 0,
    on_trial INTEGER NOT NULL DEFAULT 0,
    set_aside TEXT
);

-- A cache: the rating, as JSON, of each version that the season's table does not show. turn is that table's number.
CREATE TABLE beside_table (version INTEGER PRIMARY KEY REFERENCES versions, turn INTEGER NOT NULL, row TEXT);
ALTER TABLE season ADD COLUMN standing_number INTEGER NOT NULL DEFAULT 0;

-- Each time that the final was published. runs and entrants are JSON lists of ids, and the last row is the result.
CREATE TABLE publications (id INTEGER PRIMARY KEY, time TEXT NOT NULL, runs TEXT NOT NULL, entrants TEXT NOT NULL);
INSERT INTO publications (time, runs, entrants) SELECT
    coalesce((SELECT max(time) FROM audit WHERE action = 'season' AND text = 'published'), finished_at, created_at),
    json_array(final),
    (SELECT json_group_array(v.id) FROM versions v JOIN teams ON teams.id = v.team WHERE disqualified IS NULL
        AND v.id IN (SELECT first FROM pairings WHERE tournament = (SELECT final FROM season)
                     UNION SELECT second FROM pairings WHERE tournament = (SELECT final FROM season)))
    FROM season JOIN tournaments t ON t.id = final WHERE state = 'published';
UPDATE season SET state = 'frozen' WHERE final IN (SELECT id FROM tournaments WHERE void IS NOT NULL);

-- notice is the organiser's word to the members, and extension the time until which the team may still upload.
ALTER TABLE season ADD COLUMN notice TEXT;
ALTER TABLE teams ADD COLUMN extension TEXT;

-- A student keeps their row from list to list. position is their place on the list, and null once they are off it.
ALTER TABLE students ADD COLUMN position INTEGER;
UPDATE students SET position = id;

-- A code or token with a student is that person's, and is for whichever team the list has them in.
ALTER TABLE codes ADD COLUMN student INTEGER REFERENCES students;
ALTER TABLE tokens ADD COLUMN student INTEGER REFERENCES students;
ALTER TABLE receipts ADD COLUMN token INTEGER REFERENCES tokens;

-- Each class list that was read and not undone. changes is the JSON of what it did, as store/class_lists.py has it.
CREATE TABLE class_lists (id INTEGER PRIMARY KEY, digest TEXT NOT NULL, absorbed TEXT NOT NULL, changes TEXT NOT NULL);

-- The reviews that members have asked for. game is null for one of the version's latest games, and answer is JSON.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    version INTEGER NOT NULL REFERENCES versions,
    game INTEGER,
    asked_at TEXT NOT NULL,
    answer TEXT,
    problem TEXT
);
CREATE INDEX reviews_by_team ON reviews (team);
CREATE INDEX reviews_waiting ON reviews (id) WHERE answer IS NULL AND problem IS NULL;

-- This repeats what rounds says, so that the organiser's own runs are found without reading the ladder's.
ALTER TABLE tournaments ADD COLUMN purpose TEXT;
UPDATE tournaments SET purpose = (SELECT r.purpose FROM rounds r WHERE tournament = id);
CREATE INDEX tournaments_of_organiser ON tournaments (id) WHERE purpose IS NULL;
"""

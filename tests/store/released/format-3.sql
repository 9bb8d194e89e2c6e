PRAGMA application_id = 1195986497;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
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
CREATE TABLE beside_table (version INTEGER PRIMARY KEY REFERENCES versions, turn INTEGER NOT NULL, row TEXT);
CREATE TABLE class_lists (id INTEGER PRIMARY KEY, digest TEXT NOT NULL, absorbed TEXT NOT NULL, changes TEXT NOT NULL);
CREATE TABLE codes (hash BLOB PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams, student INTEGER REFERENCES students);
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
INSERT INTO "games" VALUES(1,1,1,0,0,2,1,1,'played','',0,95,0,95,1,43,44,28,25,1,1);
INSERT INTO "games" VALUES(2,1,1,0,1,1,2,0,'played','',50,0,50,0,1,26,24,14,10,1,2);
INSERT INTO "games" VALUES(3,2,2,0,0,1,2,0,'played','',50,0,50,0,1,26,24,12,9,0,3);
INSERT INTO "games" VALUES(4,2,2,0,1,2,1,1,'played','',0,16,0,16,1,26,26,10,14,0,4);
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
    pairs_4 INTEGER NOT NULL DEFAULT 0, counted INTEGER NOT NULL DEFAULT 1, pool INTEGER, rated_kind INTEGER, better_later INTEGER NOT NULL DEFAULT 0, better_earlier INTEGER NOT NULL DEFAULT 0,
    UNIQUE (tournament, number)
);
INSERT INTO "pairings" VALUES(1,1,0,2,1,'random/simple',1,0,0,0,0,1,1,1,0,0);
INSERT INTO "pairings" VALUES(2,2,0,1,2,'random/simple',0,0,0,0,1,1,2,0,0,0);
CREATE TABLE pins (version INTEGER PRIMARY KEY REFERENCES versions, pins TEXT NOT NULL);
CREATE TABLE publications (id INTEGER PRIMARY KEY, time TEXT NOT NULL, runs TEXT NOT NULL, entrants TEXT NOT NULL);
CREATE TABLE ranks (
    team INTEGER NOT NULL REFERENCES teams,
    hour TEXT NOT NULL,
    rank INTEGER NOT NULL,
    rating REAL NOT NULL,
    version INTEGER NOT NULL,
    PRIMARY KEY (team, hour)
) WITHOUT ROWID;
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
INSERT INTO "ratings" VALUES(1,1,1,3.09902829932571535201e+01,6.55474601487989616543e+00,2,0,0,0,2);
INSERT INTO "ratings" VALUES(1,2,1,1.9009717006742846479e+01,6.55474601487989616543e+00,0,2,0,0,-2);
CREATE TABLE receipts (id INTEGER PRIMARY KEY, team INTEGER NOT NULL REFERENCES teams, time TEXT NOT NULL, token INTEGER REFERENCES tokens);
CREATE TABLE records (id INTEGER PRIMARY KEY, hands BLOB NOT NULL, checksum INTEGER);
INSERT INTO "records" VALUES(1,X'0101000010003400090E221A250C1131342D1B1C0D190520021E101307012615242B122E030633092F281F322704300A1408162A291823170B2C0F1D210130011C01040229011E0210011C022702140218011D0231020F0215010602360129020C01150232022502220211022A010C0255040506070013202D00000100004F002400080C280408231406112B342E1027193032222D1F25212A1E0A160B2F2C12031C1B170701260D331A240E0F1502091D3113290518200000020F01300237012A020D0228020E01130226022F010B02220232013302170132023D04111E002A2B2C00',2598362302);
INSERT INTO "records" VALUES(2,X'01013200000032000C0E221A250C1131342D1B1C0D190520021E101307012B03262832300A141508162A24291823170B2C0F1D2104271F2F0933062E1201280123020F0108021D02160237010A023401370235010F020D012802330213020B01340219011C0225020D021701050164010203000E1B2800292A2B00',1266907201);
INSERT INTO "records" VALUES(3,X'01013200000032000C0E221A250C1131342D1B1C0D190520021E101307012B03262832300A141508162A24291823170B2C0F1D2104271F2F0933062E1201280123020F0108021D02160237010A023401370235010F020D012802330213020B01340219011C0225020D021701050164010203000E1B2800292A2B00',1266907201);
INSERT INTO "records" VALUES(4,X'0101000010003400090E221A250C1131342D1B1C0D190520021E101307012615242B122E030633092F281F322704300A1408162A291823170B2C0F1D210130011C01040229011E0210011C022702140218011D0231020F0215010602360129020C01150232022502220211022A010C0255040506070013202D00',2107811339);
CREATE TABLE retired (name TEXT PRIMARY KEY);
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY,
    team INTEGER NOT NULL REFERENCES teams,
    version INTEGER NOT NULL REFERENCES versions,
    game INTEGER,
    asked_at TEXT NOT NULL,
    answer TEXT,
    problem TEXT
);
CREATE TABLE rounds (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments,
    purpose TEXT NOT NULL,
    team INTEGER REFERENCES teams,
    withheld INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE rule_sets (id INTEGER PRIMARY KEY, settings TEXT NOT NULL);
INSERT INTO "rule_sets" VALUES(1,'{"name": "matchplay", "target": 50, "knock_limit": 10, "gin_bonus": 25, "undercut_bonus": 25, "big_gin": false, "big_gin_bonus": 31, "game_bonus": 0, "line_bonus": 0, "lines": "each_hand", "shutout": false, "oklahoma": false, "spade_doubles": false, "first_knock_wins": false, "first_move": "alternate", "payout": "per_game", "stake": 1, "buy_in": 500, "dead_stock": 2, "max_takes": 20, "max_dead_hands": 10, "max_hands": 200}');
INSERT INTO "rule_sets" VALUES(2,'{"name": "first-to-knock", "target": 100, "knock_limit": 10, "gin_bonus": 25, "undercut_bonus": 25, "big_gin": false, "big_gin_bonus": 31, "game_bonus": 0, "line_bonus": 0, "lines": "each_hand", "shutout": false, "oklahoma": false, "spade_doubles": false, "first_knock_wins": true, "first_move": "alternate", "payout": "per_game", "stake": 1, "buy_in": 500, "dead_stock": 2, "max_takes": 20, "max_dead_hands": 10, "max_hands": 200}');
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
, standing_number INTEGER NOT NULL DEFAULT 0, notice TEXT);
INSERT INTO "season" VALUES(1,'open',NULL,NULL,0,NULL,NULL,'[]',-1,0,NULL);
CREATE TABLE senders (
    name TEXT NOT NULL,
    platform_id TEXT NOT NULL,
    team INTEGER NOT NULL REFERENCES teams,
    PRIMARY KEY (name, platform_id)
);
CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    ids TEXT NOT NULL,
    team INTEGER NOT NULL REFERENCES teams
, position INTEGER);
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
INSERT INTO "tallies" VALUES(1,0,2,0,2,0,-2,0,3,0,0,0,0,0,67,38,0,0,0,0,0,0);
INSERT INTO "tallies" VALUES(1,1,2,2,0,0,2,145,3,0,3,0,0,0,70,39,0,0,0,0,0,0);
INSERT INTO "tallies" VALUES(2,0,2,2,0,0,2,66,2,0,2,0,0,0,52,26,0,0,0,0,0,0);
INSERT INTO "tallies" VALUES(2,1,2,0,2,0,-2,0,2,0,0,0,0,0,50,19,0,0,0,0,0,0);
CREATE TABLE teams (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    house INTEGER NOT NULL DEFAULT 0,
    adopted INTEGER NOT NULL DEFAULT 0,
    entry INTEGER REFERENCES versions,
    disqualified TEXT, listed INTEGER REFERENCES versions, extension TEXT,
    UNIQUE (name, house)
);
INSERT INTO "teams" VALUES(1,'simple',1,0,1,NULL,NULL,NULL);
INSERT INTO "teams" VALUES(2,'random',1,0,2,NULL,NULL,NULL);
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    team INTEGER NOT NULL REFERENCES teams,
    name TEXT NOT NULL,
    created_at TEXT NOT NULL,
    revoked INTEGER NOT NULL DEFAULT 0
, student INTEGER REFERENCES students);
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
, name TEXT, void TEXT, purpose TEXT);
INSERT INTO "tournaments" VALUES(1,'tournament',1,'{"name": "matchplay", "target": 50, "knock_limit": 10, "gin_bonus": 25, "undercut_bonus": 25, "big_gin": false, "big_gin_bonus": 31, "game_bonus": 0, "line_bonus": 0, "lines": "each_hand", "shutout": false, "oklahoma": false, "spade_doubles": false, "first_knock_wins": false, "first_move": "alternate", "payout": "per_game", "stake": 1, "buy_in": 500, "dead_stock": 2, "max_takes": 20, "max_dead_hands": 10, "max_hands": 200}','{"clock": 30, "move_time": 10, "start_time": 30, "tables": 512, "memory": 1073741824, "processes": 256, "scratch": 67108864, "message_size": 1048576, "log_size": 1048576, "sandboxed": true, "most_memory": 4294967296, "most_scratch": 1052770304, "most_start_time": 120, "sandbox_waived": false, "filtered": true, "builds_confined": true, "build_time": 1200, "build_disk": 8589934592, "build_mirror": "", "build_hosts": "", "build_credentials": false}','{"named": true}',X'CE7FF64C61F2F01B1AC29195865A8EA7C31A3750BDBCA99CF4B15D82E4B7FD7A',1,1,NULL,1,1,1,'1.0.0','2026-12-31T03:14:33Z','2026-12-31T03:14:35Z',2,2,2,NULL,NULL,NULL);
INSERT INTO "tournaments" VALUES(2,'compare',2,'{"name": "first-to-knock", "target": 100, "knock_limit": 10, "gin_bonus": 25, "undercut_bonus": 25, "big_gin": false, "big_gin_bonus": 31, "game_bonus": 0, "line_bonus": 0, "lines": "each_hand", "shutout": false, "oklahoma": false, "spade_doubles": false, "first_knock_wins": true, "first_move": "alternate", "payout": "per_game", "stake": 1, "buy_in": 500, "dead_stock": 2, "max_takes": 20, "max_dead_hands": 10, "max_hands": 200}','{"clock": 30, "move_time": 10, "start_time": 30, "tables": 512, "memory": 1073741824, "processes": 256, "scratch": 67108864, "message_size": 1048576, "log_size": 1048576, "sandboxed": true, "most_memory": 4294967296, "most_scratch": 1052770304, "most_start_time": 120, "sandbox_waived": false, "filtered": true, "builds_confined": true, "build_time": 1200, "build_disk": 8589934592, "build_mirror": "", "build_hosts": "", "build_credentials": false}','{"margin": 0.02, "alpha": 0.05, "beta": 0.05, "luck": null, "luck_by": "features", "opponents": 0, "allow_equal": false}',X'CE7FF64C61F2F01B1AC29195865A8EA7C31A3750BDBCA99CF4B15D82E4B7FD7A',1,1,NULL,1,1,3,'1.0.0','2026-12-31T03:14:35Z','2026-12-31T03:14:38Z',2,0,0,NULL,NULL,NULL);
CREATE TABLE troubles (
    version INTEGER PRIMARY KEY REFERENCES versions,
    stalls INTEGER NOT NULL DEFAULT 0,
    on_trial INTEGER NOT NULL DEFAULT 0,
    set_aside TEXT
);
CREATE TABLE "uploads" (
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
CREATE TABLE verdicts (tournament INTEGER PRIMARY KEY REFERENCES tournaments, outcome TEXT NOT NULL);
INSERT INTO "verdicts" VALUES(2,'{"verdict": "undecided", "games": 2, "raw": 1.0, "adjusted": 1.0, "interval": [0.0, 1.0], "confidence": 0.95, "games_needed": 12}');
CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    digest TEXT NOT NULL,
    house INTEGER NOT NULL,
    created_at TEXT NOT NULL, team INTEGER REFERENCES teams, source TEXT NOT NULL DEFAULT '', base INTEGER REFERENCES versions, parameters TEXT NOT NULL DEFAULT '', sent INTEGER NOT NULL DEFAULT 0, build TEXT NOT NULL DEFAULT '', platform TEXT NOT NULL DEFAULT '', checked TEXT NOT NULL DEFAULT '',
    UNIQUE (name, number, digest)
);
INSERT INTO "versions" VALUES(1,'simple',1,'18a33e7974fb59c9ab6dd0ffcbfab1b1c9ba972039e80b8b735212065815744e',1,'2026-12-31T03:14:33Z',1,'',NULL,'',0,'','','');
INSERT INTO "versions" VALUES(2,'random',1,'b7ad62b08e8f8cca311afee3e0970e801a9a80b33aed446d9e8be033f13d5519',1,'2026-12-31T03:14:33Z',2,'',NULL,'',0,'','','');
CREATE TABLE withdrawals (
    tournament INTEGER NOT NULL REFERENCES tournaments,
    version INTEGER NOT NULL REFERENCES versions,
    ending TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (tournament, version)
);
CREATE UNIQUE INDEX versions_on_the_ladder ON versions (name, number) WHERE number > 0;
CREATE INDEX games_by_pairing ON games (pairing);
CREATE INDEX games_forfeited ON games (pairing) WHERE reason != '';
CREATE INDEX versions_by_team ON versions (team);
CREATE INDEX versions_by_content ON versions (digest);
CREATE INDEX audit_by_team ON audit (team);
CREATE INDEX tournaments_named ON tournaments (name) WHERE name IS NOT NULL;
CREATE INDEX tournaments_void ON tournaments (id) WHERE void IS NOT NULL;
CREATE INDEX tournaments_stale ON tournaments (id) WHERE folded != rated;
CREATE INDEX tournaments_by_kind ON tournaments (kind);
CREATE INDEX tournaments_by_secret ON tournaments (secret);
CREATE INDEX tournaments_extending ON tournaments (extends);
CREATE INDEX tournaments_by_first_game ON tournaments (first_game);
CREATE INDEX tournaments_unfinished ON tournaments (id) WHERE finished_at IS NULL;
CREATE INDEX ratings_by_tournament ON ratings (rule_set, tournament);
CREATE INDEX pairings_by_first ON pairings (first, pool, rated_kind, tournament);
CREATE INDEX pairings_by_second ON pairings (second, pool, rated_kind, tournament);
CREATE INDEX receipts_by_team ON receipts (team, time);
CREATE INDEX rounds_by_purpose ON rounds (purpose, team);
CREATE INDEX versions_by_base ON versions (base) WHERE base IS NOT NULL;
CREATE INDEX uploads_by_team ON uploads (team, receipt);
CREATE INDEX uploads_pending ON uploads (receipt) WHERE status IN ('queued', 'building');
CREATE INDEX audit_by_action ON audit (action);
CREATE INDEX reviews_by_team ON reviews (team);
CREATE INDEX reviews_waiting ON reviews (id) WHERE answer IS NULL AND problem IS NULL;
CREATE INDEX tournaments_of_organiser ON tournaments (id) WHERE purpose IS NULL;
COMMIT;

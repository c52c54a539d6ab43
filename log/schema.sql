-- The trial log, version 1. docs/log.md describes it. A later version may add tables, columns and
-- views, but never changes what these mean. Tables are in SI units and radians, with NULL for a
-- value that was not known; the views at the end are for people.

CREATE TABLE files (
    sha256 TEXT PRIMARY KEY,
    bytes BLOB NOT NULL -- a serialised chart, or policy files one after another
);

CREATE TABLE parameter_sets (
    version INTEGER PRIMARY KEY,
    parent INTEGER REFERENCES parameter_sets,
    origin TEXT NOT NULL,
    author TEXT NOT NULL,
    utc_s REAL NOT NULL,
    parameters TEXT NOT NULL, -- JSON: every name and its value
    evidence TEXT -- JSON
);

CREATE TABLE parameter_history (
    id INTEGER PRIMARY KEY,
    version INTEGER NOT NULL REFERENCES parameter_sets,
    state TEXT NOT NULL, -- proposed, tried, approved, rejected or reverted
    author TEXT NOT NULL,
    utc_s REAL NOT NULL,
    note TEXT
);

CREATE TRIGGER sets_never_change BEFORE UPDATE ON parameter_sets
BEGIN SELECT raise(ABORT, 'a parameter set never changes'); END;
CREATE TRIGGER sets_stay BEFORE DELETE ON parameter_sets
BEGIN SELECT raise(ABORT, 'a parameter set never changes'); END;
CREATE TRIGGER history_never_changes BEFORE UPDATE ON parameter_history
BEGIN SELECT raise(ABORT, 'the history only grows'); END;
CREATE TRIGGER history_stays BEFORE DELETE ON parameter_history
BEGIN SELECT raise(ABORT, 'the history only grows'); END;

CREATE TABLE runs (
    run INTEGER PRIMARY KEY,
    host TEXT NOT NULL, -- coxd, sim or evolve
    name TEXT NOT NULL,
    simulated INTEGER NOT NULL,
    software TEXT NOT NULL,
    seed INTEGER NOT NULL,
    params_version INTEGER NOT NULL,
    parameters TEXT NOT NULL, -- JSON: those that it started with
    chart TEXT REFERENCES files,
    policy TEXT REFERENCES files,
    started_utc_s REAL NOT NULL,
    ending TEXT -- NULL while it runs, and if it was cut short
);

-- Every step of the pilot, ten a second.
CREATE TABLE frames (
    run INTEGER NOT NULL,
    step INTEGER NOT NULL, -- from 0
    time_s REAL NOT NULL, -- monotonic
    utc_s REAL, -- the computer's clock, which may step
    mode INTEGER NOT NULL REFERENCES modes,
    failsafes INTEGER NOT NULL, -- a bit for each
    enabled INTEGER NOT NULL,
    throttle REAL,
    steering REAL,
    staged_version INTEGER,
    staged_parameters TEXT, -- JSON
    input BLOB NOT NULL, -- reports, orders, mission and route
    UNIQUE (run, step)
);

CREATE TABLE modes (mode INTEGER PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO modes VALUES (0, 'disarmed'), (1, 'manual'), (2, 'mission'), (3, 'station'),
    (4, 'return'), (5, 'goto'), (6, 'halted'), (7, 'stopped');

-- Steps whose frames are missing.
CREATE TABLE gaps (
    run INTEGER NOT NULL,
    first_step INTEGER NOT NULL,
    last_step INTEGER NOT NULL,
    cause TEXT NOT NULL, -- disk or retention
    PRIMARY KEY (run, first_step, cause)
) WITHOUT ROWID;

-- Every fix as it was received.
CREATE TABLE fixes (
    run INTEGER NOT NULL,
    step INTEGER NOT NULL,
    report INTEGER NOT NULL, -- its place in the frame
    source INTEGER NOT NULL, -- the instrument's place in the vessel file, from 0
    lat REAL,
    lon REAL,
    speed_mps REAL,
    course_rad REAL,
    gps_utc_s REAL,
    PRIMARY KEY (run, step, report)
) WITHOUT ROWID;

-- The pilot's estimate of its own state, twice a second while it has a position.
CREATE TABLE estimates (
    run INTEGER NOT NULL,
    step INTEGER NOT NULL,
    gps_utc_s REAL,
    lat REAL,
    lon REAL,
    heading_rad REAL,
    speed_mps REAL, -- over the ground
    course_rad REAL,
    cross_track_m REAL,
    targets INTEGER NOT NULL,
    params_version INTEGER NOT NULL,
    PRIMARY KEY (run, step)
) WITHOUT ROWID;

-- The ten nearest tracked vessels, every two seconds.
CREATE TABLE targets (
    run INTEGER NOT NULL,
    step INTEGER NOT NULL,
    target INTEGER NOT NULL,
    mmsi INTEGER,
    name TEXT,
    lat REAL,
    lon REAL,
    speed_mps REAL,
    course_rad REAL,
    distance_m REAL,
    PRIMARY KEY (run, step, target)
) WITHOUT ROWID;

-- Each choice of course and speed: the avoider's proposal, and what the guard let through.
CREATE TABLE decisions (
    run INTEGER NOT NULL,
    step INTEGER NOT NULL,
    proposed_course_rad REAL,
    proposed_speed_mps REAL,
    course_rad REAL,
    speed_mps REAL,
    overridden INTEGER NOT NULL,
    fallback INTEGER NOT NULL,
    reason TEXT,
    PRIMARY KEY (run, step)
) WITHOUT ROWID;

CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    step INTEGER NOT NULL,
    name TEXT NOT NULL,
    accepted INTEGER NOT NULL,
    reply TEXT NOT NULL
);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    step INTEGER NOT NULL,
    time_s REAL,
    utc_s REAL,
    level TEXT NOT NULL, -- info, warning or alarm
    topic TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX events_by_run ON events (run);

CREATE TABLE legs (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    step INTEGER NOT NULL, -- at which it ended
    number INTEGER NOT NULL,
    waypoint INTEGER NOT NULL,
    params_version INTEGER NOT NULL,
    arrived INTEGER NOT NULL,
    clean INTEGER NOT NULL,
    from_lat REAL,
    from_lon REAL,
    to_lat REAL,
    to_lon REAL,
    start_s REAL,
    duration_s REAL,
    ordered_speed_mps REAL,
    straight_m REAL,
    planned_m REAL,
    planned_turning_rad REAL,
    track_m REAL,
    turning_rad REAL,
    cross_track_rms_m REAL,
    helm_travel REAL,
    helm_reversals INTEGER NOT NULL,
    passing_ratio REAL,
    clearance_m REAL,
    guard_share REAL,
    avoiding_share REAL,
    mean_throttle REAL,
    wave_motion_rad REAL,
    wind_mps REAL,
    current_mps REAL,
    traffic REAL
);

CREATE TABLE scores (
    id INTEGER PRIMARY KEY,
    leg INTEGER NOT NULL REFERENCES legs,
    utc_s REAL NOT NULL,
    score REAL NOT NULL,
    details TEXT -- JSON
);
CREATE INDEX scores_by_leg ON scores (leg);

CREATE TABLE refits (
    id INTEGER PRIMARY KEY,
    run INTEGER, -- the latest at the time
    leg INTEGER, -- likewise
    utc_s REAL NOT NULL,
    trials INTEGER NOT NULL,
    proposed INTEGER REFERENCES parameter_sets,
    details TEXT -- JSON
);

CREATE VIEW run_list AS
SELECT run, host, name, simulated,
    strftime('%Y-%m-%dT%H:%M:%SZ', started_utc_s, 'unixepoch') AS started,
    round((SELECT time_s FROM frames WHERE run = runs.run ORDER BY step DESC LIMIT 1)
        - (SELECT time_s FROM frames WHERE run = runs.run ORDER BY step LIMIT 1), 1) AS duration_s,
    (SELECT count(*) FROM legs WHERE run = runs.run) AS legs,
    (SELECT count(*) FROM refits WHERE run = runs.run) AS refits,
    (SELECT count(*) FROM events WHERE run = runs.run AND level = 'alarm') AS alarms,
    (SELECT count(*) FROM gaps WHERE run = runs.run) AS gaps,
    ending
FROM runs;

CREATE VIEW track AS
SELECT run, step, round(time_s, 2) AS t_s,
    strftime('%Y-%m-%dT%H:%M:%fZ', coalesce(gps_utc_s, utc_s), 'unixepoch') AS utc,
    round(lat, 7) AS lat, round(lon, 7) AS lon,
    round(heading_rad * 57.29577951308232, 1) AS heading_deg,
    round(speed_mps, 2) AS speed_mps,
    round(course_rad * 57.29577951308232, 1) AS course_deg,
    round(cross_track_m, 1) AS cross_track_m,
    modes.name AS mode, round(throttle, 3) AS throttle, round(steering, 3) AS steering,
    targets, params_version
FROM estimates JOIN frames USING (run, step) LEFT JOIN modes USING (mode);

CREATE VIEW event_list AS
SELECT run, step, round(time_s, 1) AS t_s,
    strftime('%Y-%m-%dT%H:%M:%SZ', utc_s, 'unixepoch') AS utc, level, topic, text
FROM events;

CREATE VIEW leg_scores AS
SELECT id, (SELECT score FROM scores WHERE leg = legs.id ORDER BY id DESC LIMIT 1) AS score
FROM legs;

CREATE VIEW leg_list AS
SELECT id, run, number, waypoint, params_version, arrived, clean,
    round(duration_s, 1) AS duration_s, round(straight_m) AS straight_m, round(track_m) AS track_m,
    round(turning_rad * 57.29577951308232) AS turning_deg,
    round(cross_track_rms_m, 1) AS cross_track_rms_m, round(clearance_m) AS clearance_m,
    round(guard_share, 3) AS guard_share, score
FROM legs JOIN leg_scores USING (id);

CREATE VIEW baseline AS
SELECT version FROM parameter_history WHERE state = 'approved' ORDER BY id DESC LIMIT 1;

CREATE VIEW parameter_list AS
SELECT version, parent, origin, author,
    strftime('%Y-%m-%dT%H:%M:%SZ', utc_s, 'unixepoch') AS made,
    (SELECT state FROM parameter_history WHERE version = sets.version ORDER BY id DESC LIMIT 1)
        AS state,
    version IN baseline AS is_baseline,
    (SELECT count(*) FROM legs WHERE params_version = sets.version) AS legs
FROM parameter_sets AS sets;

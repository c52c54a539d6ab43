-- Adds to the log `main` what the log `source` has and it lacks. Runs, sets and legs get new
-- numbers, and whatever refers to them follows. No insertion names its columns, so one that the
-- schema gains is an error here until it is dealt with.

-- A set or a run is known by the moment at which it was made. The simulator repeats itself, so
-- its sets are known by their values, and its runs by their inputs.
CREATE TEMP TABLE arrivals AS
SELECT 'set' AS kind, version AS there,
    digest(json_array(origin, author, parameters, iif(origin = 'simulation', NULL, quote(utc_s))))
        AS identity
FROM source.parameter_sets
UNION ALL
SELECT 'run', run,
    digest(json_array(host, name, software, seed, parameters, chart, policy,
        iif(host = 'sim',
            (SELECT group_concat(digest(input))
                FROM (SELECT input FROM source.frames WHERE run = runs.run ORDER BY step)),
            quote(started_utc_s))))
FROM source.runs
WHERE host != 'sim' OR ending IS NOT NULL; -- one that was cut short has no rows

CREATE TEMP TABLE newcomers AS
SELECT kind,
    coalesce((SELECT max(number) FROM main.origins WHERE kind = arrivals.kind), 0)
        + row_number() OVER (PARTITION BY kind ORDER BY min(there)) AS here,
    identity, (SELECT path FROM source_name) AS log, min(there) AS there
FROM arrivals
WHERE NOT EXISTS (SELECT 1 FROM main.origins WHERE kind = arrivals.kind
    AND identity = arrivals.identity)
GROUP BY kind, identity;
INSERT INTO main.origins SELECT * FROM newcomers;

CREATE TEMP TABLE set_map (there INTEGER PRIMARY KEY, here INTEGER);
INSERT INTO set_map
SELECT there, number FROM arrivals JOIN main.origins USING (kind, identity) WHERE kind = 'set';

CREATE TEMP TABLE run_map (run INTEGER PRIMARY KEY, here INTEGER);
INSERT INTO run_map
SELECT min(there), number FROM arrivals JOIN main.origins USING (kind, identity)
WHERE kind = 'run' GROUP BY number;

INSERT OR IGNORE INTO main.files SELECT * FROM source.files;

INSERT INTO main.runs
SELECT here, host, name, simulated, software, seed,
    coalesce((SELECT here FROM set_map WHERE there = params_version), 0),
    parameters, chart, policy, started_utc_s, ending
FROM run_map JOIN source.runs USING (run) WHERE true
ON CONFLICT DO UPDATE SET ending = coalesce(ending, excluded.ending);

-- Rows that have a step for their key. Either copy of a run may hold steps that the other lacks.
INSERT OR IGNORE INTO main.frames
SELECT here, step, time_s, utc_s, mode, failsafes, enabled, throttle, steering,
    (SELECT here FROM set_map WHERE there = staged_version), staged_parameters, input
FROM run_map CROSS JOIN source.frames USING (run);

INSERT OR IGNORE INTO main.fixes
SELECT here, step, report, source, lat, lon, speed_mps, course_rad, gps_utc_s
FROM run_map CROSS JOIN source.fixes USING (run);

INSERT OR IGNORE INTO main.estimates
SELECT here, step, gps_utc_s, lat, lon, heading_rad, speed_mps, course_rad, cross_track_m, targets,
    coalesce((SELECT here FROM set_map WHERE there = params_version), 0)
FROM run_map CROSS JOIN source.estimates USING (run);

INSERT OR IGNORE INTO main.targets
SELECT here, step, target, mmsi, name, lat, lon, speed_mps, course_rad, distance_m
FROM run_map CROSS JOIN source.targets USING (run);

INSERT OR IGNORE INTO main.decisions
SELECT here, step, proposed_course_rad, proposed_speed_mps, course_rad, speed_mps, overridden,
    fallback, reason
FROM run_map CROSS JOIN source.decisions USING (run);

-- A gap starts after the last of its steps that some copy had.
CREATE TEMP TABLE all_gaps AS
SELECT * FROM main.gaps WHERE run IN (SELECT here FROM run_map)
UNION ALL
SELECT here, first_step, last_step, cause FROM run_map JOIN source.gaps USING (run);
UPDATE all_gaps SET first_step = coalesce((SELECT max(step) + 1 FROM main.frames
    WHERE run = all_gaps.run AND step BETWEEN first_step AND last_step), first_step);
DELETE FROM main.gaps WHERE run IN (SELECT here FROM run_map);
INSERT INTO main.gaps
SELECT run, first_step, max(last_step), cause FROM all_gaps WHERE first_step <= last_step
GROUP BY run, first_step, cause;

-- A run's orders, events and legs only grow, so each is known by its place in the run.
CREATE INDEX IF NOT EXISTS main.orders_by_run ON orders (run);
CREATE INDEX IF NOT EXISTS main.legs_by_run ON legs (run);

CREATE TEMP TABLE held AS
SELECT run, here,
    (SELECT count(*) FROM main.orders WHERE run = here) AS orders,
    (SELECT count(*) FROM main.events WHERE run = here) AS events,
    (SELECT count(*) FROM main.legs WHERE run = here) AS legs
FROM run_map;

INSERT INTO main.orders
SELECT NULL, here, step, name, accepted, reply
FROM (SELECT *, row_number() OVER (PARTITION BY run ORDER BY id) AS place FROM source.orders)
    JOIN held USING (run)
WHERE place > held.orders ORDER BY id;

INSERT INTO main.events
SELECT NULL, here, step, time_s, utc_s, level, topic, text
FROM (SELECT *, row_number() OVER (PARTITION BY run ORDER BY id) AS place FROM source.events)
    JOIN held USING (run)
WHERE place > held.events ORDER BY id;

CREATE TEMP TABLE leg_places AS
SELECT id AS there, here AS run, held.legs AS held,
    row_number() OVER (PARTITION BY here ORDER BY id) AS place
FROM source.legs JOIN held USING (run);

CREATE TEMP TABLE new_legs AS
SELECT * FROM source.legs WHERE id IN (SELECT there FROM leg_places WHERE place > held) ORDER BY id;
UPDATE new_legs SET id = NULL, run = (SELECT here FROM run_map WHERE run = new_legs.run),
    params_version = coalesce((SELECT here FROM set_map WHERE there = params_version), 0);
INSERT INTO main.legs SELECT * FROM new_legs;

CREATE TEMP TABLE leg_map (there INTEGER PRIMARY KEY, here INTEGER);
INSERT INTO leg_map
SELECT there, id FROM leg_places
    JOIN (SELECT id, run, row_number() OVER (PARTITION BY run ORDER BY id) AS place FROM main.legs
        WHERE run IN (SELECT here FROM run_map)) USING (run, place);

INSERT INTO main.scores
SELECT NULL, here, utc_s, score, details FROM source.scores AS new JOIN leg_map ON there = leg
WHERE NOT EXISTS (SELECT 1 FROM main.scores WHERE leg = here AND utc_s = new.utc_s) ORDER BY id;

-- Evolution's notes name sets and legs too.
INSERT INTO main.parameter_sets
SELECT here, (SELECT here FROM set_map WHERE there = parent), origin, author, utc_s, parameters,
    json_replace(evidence,
        '$.after_leg', (SELECT here FROM leg_map WHERE there = evidence ->> 'after_leg'),
        '$.step_from', (SELECT here FROM set_map WHERE there = evidence ->> 'step_from'))
FROM newcomers JOIN source.parameter_sets ON version = there WHERE kind = 'set';

-- The pilot's entries say "run 3, step 0", and are known by that. Others are known by their times,
-- except that the simulator proposes a set once, however many shards proposed it.
CREATE TEMP TABLE entries AS
SELECT id, set_map.here AS version, state, history.author, history.utc_s, origin,
    iif(history.author = 'pilot',
        'run ' || (SELECT here FROM run_map WHERE run = CAST(substr(note, 5) AS INTEGER))
            || substr(note, instr(note, ',')),
        note) AS note
FROM source.parameter_history AS history JOIN set_map ON there = history.version
    JOIN source.parameter_sets USING (version);
CREATE INDEX IF NOT EXISTS main.history_by_entry ON parameter_history (version, state, note);
INSERT INTO main.parameter_history
SELECT NULL, version, state, author, utc_s, note FROM entries
WHERE (author != 'pilot' OR note IS NOT NULL) AND NOT EXISTS (
    SELECT 1 FROM main.parameter_history
    WHERE version = entries.version AND state = entries.state AND note IS entries.note
        AND (utc_s = entries.utc_s OR author = 'pilot'
            OR (origin = 'simulation' AND state = 'proposed')))
ORDER BY id;

INSERT INTO main.refits
SELECT NULL, run_map.here, (SELECT here FROM leg_map WHERE there = leg), utc_s, trials,
    (SELECT here FROM set_map WHERE there = proposed),
    json_replace(details,
        '$.baseline', (SELECT here FROM set_map WHERE there = details ->> 'baseline'),
        '$.incumbent', (SELECT here FROM set_map WHERE there = details ->> 'incumbent'),
        '$.next', (SELECT here FROM set_map WHERE there = details ->> 'next'))
FROM source.refits LEFT JOIN run_map USING (run)
WHERE json_array(run_map.here, quote(utc_s)) NOT IN
    (SELECT json_array(run, quote(utc_s)) FROM main.refits)
ORDER BY id;

DROP TABLE temp.source_name;
DROP TABLE temp.arrivals;
DROP TABLE temp.newcomers;
DROP TABLE temp.set_map;
DROP TABLE temp.run_map;
DROP TABLE temp.all_gaps;
DROP TABLE temp.held;
DROP TABLE temp.leg_places;
DROP TABLE temp.new_legs;
DROP TABLE temp.leg_map;
DROP TABLE temp.entries;

#include "console/review/run.h"

#include <assert.h>

#include "common/text.h"
#include "planner/chart/chart.h"

/* The statements below know the log's intervals: ten steps a second, an estimate every five steps
 * and the targets every twenty. */
#define STEPS_PER_ESTIMATE 5
#define MAX_STEP 1e12

/* The noise in the boat's speed would add up to kilometres over a day at the quay. */
#define LEAST_WAY_MPS "0.25"

#define DEGREES " * 57.29577951308232"

static json_int_t step_at(double time_s)
{
    return llround(clamp(time_s / PILOT_STEP_S, 0, MAX_STEP));
}

/* The first row, or an empty object. */
static json_t *query_row(struct log *log, const char *sql, json_t *arguments, struct error *error)
{
    json_t *rows = log_query(log, sql, arguments, error);
    json_t *row = json_array_size(rows) > 0 ? json_incref(json_array_get(rows, 0))
                  : rows                    ? json_object()
                                            : NULL;
    json_decref(rows);
    return row;
}

/* These two take the value over, and are false if it is NULL. */
static bool put(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static bool merge(json_t *object, json_t *members)
{
    return json_object_update_new(object, members) == 0;
}

static json_t *kept_if(bool whole, json_t *object)
{
    if (!whole) {
        json_decref(object);
    }
    return whole ? object : NULL;
}

/* coxd names a run after its vessel file, whose folder is nobody else's business. */
static void shorten_name(json_t *run)
{
    const char *slash = strrchr(json_text(run, "name"), '/');
    if (slash && strcmp(json_text(run, "host"), "coxd") == 0) {
        put(run, "name", json_string(slash + 1));
    }
}

/* Only the simulator's judge knows of a contact, and it says so in the ending. Any other run, and
 * one from a release that did not say so, is judged by what the boat itself measured. */
static json_t *warning_of(const json_t *run)
{
    char text[256] = "";
    const double nearest_m = json_measure_at(run, "nearest_m");
    const double passing_m = json_measure_at(run, "passing_m");
    const double clearance_m = json_measure_at(run, "clearance_m");
    if (strstr(json_text(run, "ending"), "contact")) {
        text_append(text, sizeof text, " The boat hit a vessel, an obstacle or land.");
    }
    if (nearest_m < passing_m) {
        text_append(text, sizeof text,
                    " Another vessel came within %.0f m; the passing distance is %.0f m.",
                    floor(nearest_m), passing_m);
    }
    if (clearance_m < json_measure_at(run, "length_m") / 2) {
        text_append(text, sizeof text,
                    " The boat was within half its length of a hazard or fence.");
    }
    return text[0] ? json_sprintf("Warning:%s", text) : json_null();
}

json_t *run_list(struct log *log, int64_t run, struct error *error)
{
    /* A list of all runs does not search the days of traffic that real ones may have. */
    json_t *runs = log_query(
        log,
        "SELECT list.*, software, params_version,"
        " (SELECT min(step) FROM frames WHERE run = list.run) / 10.0 AS from_s,"
        " (SELECT max(step) FROM frames WHERE run = list.run) / 10.0 AS to_s,"
        " (SELECT avg(score) FROM legs JOIN leg_scores USING (id) WHERE run = list.run) AS score,"
        " (SELECT min(clearance_m) FROM legs WHERE run = list.run) AS clearance_m,"
        " iif(?1 OR list.simulated, (SELECT min(distance_m) FROM targets WHERE run = list.run),"
        "  NULL) AS nearest_m,"
        " parameters ->> '$.\"safety.passing_distance_m\"' AS passing_m,"
        " parameters ->> '$.\"vessel.length_m\"' AS length_m "
        "FROM run_list AS list JOIN runs USING (run) WHERE ?1 IN (0, run) ORDER BY run",
        json_pack("[I]", (json_int_t)run), error);
    for (size_t index = 0; index < json_array_size(runs); index++) {
        json_t *row = json_array_get(runs, index);
        shorten_name(row);
        put(row, "warning", warning_of(row));
    }
    return kept_if(
        !runs || !run || json_array_size(runs) > 0 ||
            error_input(error, "there is no run %lld; `cox log` lists them", (long long)run),
        runs);
}

json_t *run_describe(struct log *log, int64_t run, struct error *error)
{
    static const char totals[] =
        "SELECT * FROM"
        " (SELECT sum(iif(speed_mps > " LEAST_WAY_MPS ", speed_mps, 0)) / 2 AS distance_m,"
        " max(speed_mps) AS top_speed_mps,"
        "  sqrt(avg(cross_track_m * cross_track_m)) AS cross_track_rms_m"
        "  FROM estimates WHERE run = ?1),"
        " (SELECT count(*) AS decisions, total(overridden) AS overrides"
        "  FROM decisions WHERE run = ?1)";
    static const char legs[] =
        "SELECT list.*, to_lat, to_lon, step / 10.0 AS end_s FROM leg_list AS list "
        "JOIN legs USING (id) WHERE list.run = ?1 ORDER BY id";
    static const char events[] =
        "SELECT step / 10.0 AS t_s, level, topic, text FROM (SELECT * FROM events WHERE run = ?1 "
        "ORDER BY level = 'info', level = 'warning', topic = 'manoeuvre', id LIMIT ?2) ORDER BY id";
    assert(run > 0);
    const json_int_t key = run;
    json_t *runs = run_list(log, run, error);
    json_t *row = json_incref(json_array_get(runs, 0));
    json_decref(runs);
    return kept_if(row && merge(row, query_row(log, totals, json_pack("[I]", key), error)) &&
                       put(row, "leg_list", log_query(log, legs, json_pack("[I]", key), error)) &&
                       put(row, "events",
                           log_query(log, events, json_pack("[I, i]", key, RUN_MAX_EVENTS), error)),
                   row);
}

static void append_to_columns(void *columns, json_t *row)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (row, name, value) {
        if (!json_object_get(columns, name)) {
            put(columns, name, json_array());
        }
        json_array_append(json_object_get(columns, name), value);
    }
}

json_t *run_series(struct log *log, int64_t run, double from_s, double to_s, struct error *error)
{
#define IN_SPAN " WHERE run = ?1 AND step >= first AND step < first + ?4)"
    static const char sql[] =
        "WITH RECURSIVE spans (first) AS"
        " (SELECT ?2 UNION ALL SELECT first + ?4 FROM spans WHERE first + ?4 <= ?3) "
        "SELECT first / 10.0 AS t_s, round(lat, 6) AS lat, round(lon, 6) AS lon,"
        " round(speed_mps, 2) AS speed_mps, round(heading_rad" DEGREES ", 1) AS heading_deg,"
        " round(steering, 2) AS steering, round(throttle, 2) AS throttle,"
        " (SELECT round(iif(max(cross_track_m) > -min(cross_track_m), max(cross_track_m),"
        "  min(cross_track_m)), 1) FROM estimates" IN_SPAN " AS cross_track_m,"
        " (SELECT round(min(distance_m), 1) FROM targets WHERE run = ?1"
        "  AND step >= first + min(0, ?4 - 20) AND step < first + ?4) AS nearest_m,"
        " (SELECT sum(overridden) FROM decisions" IN_SPAN " AS overrides "
        "FROM spans LEFT JOIN estimates ON estimates.run = ?1 AND estimates.step = first "
        "LEFT JOIN frames ON frames.run = ?1 AND frames.step = first";
#undef IN_SPAN
    const json_int_t first = step_at(from_s) / STEPS_PER_ESTIMATE * STEPS_PER_ESTIMATE;
    const json_int_t last = step_at(greater(to_s, from_s));
    const json_int_t span =
        ((last - first) / STEPS_PER_ESTIMATE / RUN_MAX_SAMPLES + 1) * STEPS_PER_ESTIMATE;
    json_t *columns = json_object();
    return kept_if(log_query_each(log, sql,
                                  json_pack("[I, I, I, I]", (json_int_t)run, first, last, span),
                                  append_to_columns, columns, error),
                   columns);
}

json_t *run_moment(struct log *log, int64_t run, double time_s, struct error *error)
{
    static const char own[] =
        "SELECT utc, lat, lon, heading_deg, speed_mps, course_deg, cross_track_m, params_version "
        "FROM track WHERE run = ?1 AND step = ?2 / 5 * 5";
    static const char state[] =
        "SELECT name AS mode, throttle, steering, (SELECT reason FROM decisions WHERE run = ?1"
        " AND step BETWEEN ?2 - 10 AND ?2 ORDER BY step DESC LIMIT 1) AS reason "
        "FROM frames LEFT JOIN modes USING (mode) WHERE run = ?1 AND step = ?2";
    static const char targets[] =
        "SELECT target AS id, mmsi, name, lat, lon, speed_mps, course_rad" DEGREES " AS course_deg,"
        " distance_m, (?2 - step) / 10.0 AS age_s "
        "FROM targets WHERE run = ?1 AND step = ?2 / 20 * 20 ORDER BY distance_m";
    json_t *key = json_pack("[I, I]", (json_int_t)run, step_at(time_s));
    json_t *moment = query_row(log, state, json_incref(key), error);
    const bool whole = moment && put(moment, "own", query_row(log, own, json_incref(key), error)) &&
                       put(moment, "targets", log_query(log, targets, json_incref(key), error));
    json_decref(key);
    return kept_if(whole, moment);
}

/* Replaces the JSON text under `key` in each row by its value. */
static void parse_column(json_t *rows, const char *key)
{
    for (size_t index = 0; index < json_array_size(rows); index++) {
        json_t *row = json_array_get(rows, index);
        json_t *value = json_loads(json_text(row, key), JSON_DECODE_ANY, NULL);
        put(row, key, value ? value : json_null());
    }
}

json_t *run_scores(struct log *log, struct error *error)
{
    json_t *legs =
        log_query(log,
                  "SELECT legs.id, run, params_version, score, details FROM legs JOIN scores ON "
                  "scores.id = (SELECT max(id) FROM scores WHERE leg = legs.id) ORDER BY legs.id",
                  NULL, error);
    parse_column(legs, "details");
    return legs;
}

bool run_chart(struct log *log, int64_t run, struct chart **chart, struct error *error)
{
    struct logged_start start;
    const bool read = log_read_start(log, run, &start, error);
    const bool charted = read && start.chart.size > 0;
    *chart = charted ? chart_deserialise(start.chart.bytes, start.chart.size, error) : NULL;
    log_release_start(&start);
    return charted ? *chart != NULL : read;
}

#include "evolution/commission/commission.h"

#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/memory.h"
#include "common/text.h"
#include "evolution/identify/logged.h"
#include "log/replay/replay.h"
#include "planner/mission/site.h"

#define POLL_US 200000
#define FAST_CLOCK_POLL_US 5000
#define STOPPING_LEAD_S 2.0 /* for the order to keep station to arrive within the time */
#define LOG_PATIENCE_S 5.0

struct commission {
    struct set_store *store;
    const struct commission_job *job;
    json_t *status; /* the latest */
    struct mission manoeuvres;
    struct mission own; /* the operator's; without waypoints if there was none */
    json_int_t own_reached;
};

static bool refresh(struct commission *commission, bool detail, struct error *error)
{
    json_t *status = client_request(commission->store->client, "status",
                                    json_pack("{s:b}", "detail", detail), error);
    if (status) {
        json_decref(commission->status);
        commission->status = status;
    }
    return status != NULL;
}

static bool in_mode(const struct commission *commission, enum mode mode)
{
    return strcmp(json_text(commission->status, "mode"), pilot_mode_name(mode)) == 0;
}

static const json_t *loaded_mission(const struct commission *commission)
{
    return json_object_get(commission->status, "mission");
}

static bool has_manoeuvres(const struct commission *commission)
{
    return strcmp(json_text(loaded_mission(commission), "name"), MANOEUVRES_NAME) == 0;
}

static struct geo_point boat_position(const struct commission *commission)
{
    const json_t *own = json_object_get(commission->status, "own");
    return (struct geo_point){json_measure_at(own, "lat"), json_measure_at(own, "lon")};
}

static bool give(struct commission *commission, enum order_kind kind, const struct mission *mission,
                 struct error *error)
{
    json_t *reply =
        boat_order(commission->store->client, &(struct order){.kind = kind}, mission, error);
    json_decref(reply);
    return reply != NULL;
}

static bool check_mode(const struct commission *commission, struct error *error)
{
    if (in_mode(commission, MODE_DISARMED)) {
        return commission->job->arm ||
               error_failed(error, "the boat is disarmed; add --arm to let it set out");
    }
    return in_mode(commission, MODE_STATION) ||
           error_failed(error, "the boat is in the mode %s; it must be keeping station first",
                        json_text(commission->status, "mode"));
}

/* Manoeuvres that a dead process left behind are not the operator's, and nor is their last fence.
 */
static bool remember_mission(struct commission *commission, struct error *error)
{
    const json_t *plan = json_object_get(loaded_mission(commission), "plan");
    struct mission *own = &commission->own;
    if (plan && !protocol_mission_from_json(plan, own, error)) {
        return false;
    }
    commission->own_reached = json_integer_at(loaded_mission(commission), "reached");
    if (has_manoeuvres(commission) && own->fence_count > 0) {
        own->vertex_count = own->fences[--own->fence_count].first_vertex;
        own->waypoint_count = 0;
    }
    return true;
}

/* By the chart that coxd sails with, and the operator's own fences. */
static bool check_water(const struct commission *commission, struct error *error)
{
    const struct manoeuvres_area area = commission->job->area;
    struct replay_setup logged;
    struct site *site = memory_new(1, sizeof *site);
    bool open = replay_read_setup(commission->store->log,
                                  json_integer_at(commission->status, "run"), &logged, error);
    if (open) {
        open = site_open_on(site, logged.chart, &commission->manoeuvres, error);
        logged.chart = NULL;
    }
    if (open) {
        site->fences.count--; /* the circle itself */
        const double clear_m = waters_clearance_m(
            &site->waters, geo_project(&site->plane, area.centre), 2 * area.radius_m);
        open = clear_m >= area.radius_m ||
               error_failed(error,
                            "the circle is not all open water: a hazard, a fence or the edge of "
                            "the chart is %.0f m from its centre",
                            floor(greater(clear_m, 0)));
        if (open && !site->chart) {
            fputs("There is no chart, so only you know that the circle is open water.\n", stderr);
        }
        site_close(site);
    }
    replay_release_setup(&logged);
    free(site);
    return open;
}

static bool prepare(struct commission *commission, struct error *error)
{
    const struct commission_job *job = commission->job;
    struct params params;
    if (!refresh(commission, true, error) || !check_mode(commission, error) ||
        !remember_mission(commission, error) ||
        !sets_read_base(commission->store, &params, error)) {
        return false;
    }
    const double heading_deg =
        json_measure_at(json_object_get(commission->status, "own"), "heading_deg");
    if (!geo_point_valid(boat_position(commission)) || isnan(heading_deg)) {
        return error_failed(error, "the boat has no position or no heading; `cox check` says why");
    }
    commission->manoeuvres = commission->own;
    return manoeuvres_plan(&params, job->area, boat_position(commission), heading_deg * DEGREE_RAD,
                           job->duration_s, &commission->manoeuvres, error) &&
           check_water(commission, error);
}

/* Returns when the manoeuvres are over or the time is up; or false, with what cut them short. */
static bool watch(struct commission *commission, struct error *error)
{
    const double end_s = json_measure_at(commission->status, "time_s") +
                         commission->job->duration_s - STOPPING_LEAD_S;
    json_int_t said = -1;
    while (refresh(commission, false, error)) {
        const json_t *mission = loaded_mission(commission);
        if (!has_manoeuvres(commission)) {
            return error_failed(error, "another mission has been loaded");
        }
        if (json_is_true(json_object_get(mission, "complete"))) {
            return true;
        }
        if (!in_mode(commission, MODE_MISSION)) {
            return error_failed(error, "the boat has left the manoeuvres, and is in the mode %s",
                                json_text(commission->status, "mode"));
        }
        if (*commission->job->interrupted) {
            return error_failed(error, "interrupted");
        }
        if (json_measure_at(commission->status, "time_s") >= end_s) {
            return true;
        }
        const json_int_t reached = json_integer_at(mission, "reached");
        if (reached != said && reached < json_integer_at(mission, "waypoints")) {
            said = reached;
            fprintf(stderr, "manoeuvre %d of %zu\n", (int)said + 1,
                    commission->manoeuvres.waypoint_count);
        }
        usleep(json_is_true(json_object_get(commission->status, "fast_clock")) ? FAST_CLOCK_POLL_US
                                                                               : POLL_US);
    }
    return false;
}

/* What a person or a failsafe has ordered meanwhile stays in force. A mission cannot be unloaded,
 * so where there was none, one waypoint at the boat takes the place of the circle. */
static bool hand_back(struct commission *commission, struct error *error)
{
    if (!refresh(commission, false, error)) {
        return false;
    }
    if (!has_manoeuvres(commission)) {
        return true;
    }
    /* This also keeps the boat from setting out on the mission that follows. */
    if ((in_mode(commission, MODE_MISSION) || in_mode(commission, MODE_STATION)) &&
        !give(commission, ORDER_STATION, NULL, error)) {
        return false;
    }
    struct mission *own = &commission->own;
    if (own->waypoint_count == 0) {
        const struct geo_point here = boat_position(commission);
        text_format(own->name, sizeof own->name, "stay here");
        own->waypoints[own->waypoint_count++] = (struct waypoint){
            geo_point_valid(here) ? here : commission->job->area.centre, .speed_mps = NAN};
        commission->own_reached = 0;
    }
    bool given = give(commission, ORDER_MISSION, own, error);
    for (json_int_t skipped = 0; given && skipped < commission->own_reached; skipped++) {
        given = give(commission, ORDER_SKIP, NULL, error);
    }
    return given;
}

static bool await_log(struct log *log, int64_t run, int64_t step, struct error *error)
{
    const double deadline_s = clock_monotonic_s() + LOG_PATIENCE_S;
    for (;;) {
        json_t *rows =
            log_query(log, "SELECT step FROM frames WHERE run = ?1 AND step >= ?2 LIMIT 1",
                      json_pack("[I, I]", (json_int_t)run, (json_int_t)step), error);
        const bool done = !rows || json_array_size(rows) > 0 || clock_monotonic_s() > deadline_s;
        json_decref(rows);
        if (done) {
            return rows != NULL;
        }
        usleep(POLL_US);
    }
}

static bool fit(const struct commission *commission, int64_t first_step, struct error *error)
{
    struct set_store *store = commission->store;
    const int64_t run = json_integer_at(commission->status, "run");
    const int64_t last_step = json_integer_at(commission->status, "steps") - 1;
    struct gatherer *gatherer = gatherer_create();
    const bool done =
        await_log(store->log, run, last_step, error) &&
        logged_gather_steps(gatherer, store->log, run, first_step, last_step, error) &&
        model_report(store, gatherer_finish(gatherer), commission->job->report, error);
    gatherer_destroy(gatherer);
    return done;
}

static bool sail(struct commission *commission, struct error *error)
{
    const enum order_kind start = in_mode(commission, MODE_DISARMED) ? ORDER_ARM : ORDER_RESUME;
    if (*commission->job->interrupted) {
        return error_failed(error, "interrupted");
    }
    if (!refresh(commission, false, error)) {
        return false;
    }
    const int64_t first_step = json_integer_at(commission->status, "steps");
    const bool sailed = give(commission, ORDER_MISSION, &commission->manoeuvres, error) &&
                        give(commission, start, NULL, error) && watch(commission, error);
    struct error failure;
    if (!hand_back(commission, &failure)) {
        *error = failure;
        return error_context(error, "your own mission could not be loaded again");
    }
    return sailed && fit(commission, first_step, error);
}

bool commission_run(struct set_store *store, const struct commission_job *job, struct error *error)
{
    struct commission *commission = memory_new(1, sizeof *commission);
    commission->store = store;
    commission->job = job;
    const bool done = prepare(commission, error) && sail(commission, error);
    json_decref(commission->status);
    free(commission);
    return done;
}

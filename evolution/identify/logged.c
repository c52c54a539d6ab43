#include "evolution/identify/logged.h"

#include "common/json.h"

/* A leg is logged with the step at which it ended. */
#define LEG_STEPS \
    "SELECT id, run, step - CAST(duration_s / ?2 AS INTEGER) AS first, step AS last FROM legs "

struct gathering_legs {
    struct gatherer *gatherer;
    const json_t *legs; /* in order */
    size_t next;        /* the first that has not ended */
};

static bool feed_frame(void *context, const struct logged_frame *frame, struct error *error)
{
    (void)error;
    struct gathering_legs *feed = context;
    const json_t *leg = NULL;
    while ((leg = json_array_get(feed->legs, feed->next)) &&
           json_integer_at(leg, "last") < frame->step) {
        feed->next++;
    }
    const bool begun = leg && json_integer_at(leg, "first") < frame->step;
    gatherer_take(feed->gatherer, frame, begun ? json_integer_at(leg, "id") : 0);
    return true;
}

static bool gather_run(struct gatherer *gatherer, struct log *log, int64_t run, struct error *error)
{
    json_t *legs = log_query(
        log, LEG_STEPS "WHERE run = ?1 AND last - first >= ?3 ORDER BY id",
        json_pack("[I, f, i]", (json_int_t)run, PILOT_STEP_S, STRETCH_LEAST_LEG_SAMPLES), error);
    const bool read = legs && log_read_frames(log, run, feed_frame,
                                              &(struct gathering_legs){gatherer, legs, 0}, error);
    json_decref(legs);
    return read;
}

bool logged_gather_runs(struct gatherer *gatherer, struct log *log, int64_t run,
                        struct error *error)
{
    json_t *runs = log_query(log,
                             "SELECT run FROM runs WHERE run = ?1 OR ?1 = 0 AND "
                             "simulated = (SELECT min(simulated) FROM runs) ORDER BY run DESC",
                             json_pack("[I]", (json_int_t)run), error);
    bool read = runs && (json_array_size(runs) > 0 || error_input(error, "there is no such run"));
    for (size_t index = 0;
         read && index < json_array_size(runs) && gatherer_finish(gatherer)->count < STRETCHES_MAX;
         index++) {
        const int64_t number = json_integer_at(json_array_get(runs, index), "run");
        read = gather_run(gatherer, log, number, error);
    }
    json_decref(runs);
    return read;
}

bool logged_gather_leg(struct gatherer *gatherer, struct log *log, int64_t leg, struct error *error)
{
    json_t *legs = log_query(log, LEG_STEPS "WHERE id = ?1",
                             json_pack("[I, f]", (json_int_t)leg, PILOT_STEP_S), error);
    const json_t *row = json_array_get(legs, 0);
    const bool read =
        legs && log_read_steps(log, json_integer_at(row, "run"),
                               json_integer_at(row, "first") + 1 - STRETCH_SETTLING_SAMPLES,
                               json_integer_at(row, "last"), feed_frame,
                               &(struct gathering_legs){gatherer, legs, 0}, error);
    json_decref(legs);
    return read;
}

bool logged_gather_steps(struct gatherer *gatherer, struct log *log, int64_t run, int64_t first,
                         int64_t last, struct error *error)
{
    return log_read_steps(log, run, first, last, feed_frame,
                          &(struct gathering_legs){.gatherer = gatherer}, error);
}

#include "log/recorder.h"

#include "common/memory.h"
#include "log/codec.h"

#define STEPS_PER_ESTIMATE 5
#define STEPS_PER_TARGET_LIST 20
#define LISTED_TARGETS 10

/* Most rows start with these two. */
#define KEY(recorder) cell_integer((recorder)->run), cell_integer(last_step(recorder))

static int64_t last_step(const struct recorder *recorder)
{
    return recorder->steps > 0 ? recorder->steps - 1 : 0;
}

struct recorder recorder_create(int64_t run)
{
    return (struct recorder){.run = run,
                             .time_s = NAN,
                             .utc_s = NAN,
                             .gps_offset_s = NAN,
                             .encoded = memory_require(malloc(CODEC_MAX_BYTES))};
}

void recorder_destroy(struct recorder *recorder)
{
    free(recorder->encoded);
}

double recorder_bearing_rad(const struct pilot_status *status, double bearing_rad)
{
    const double north_rad = geo_true_north_rad(status->plane, status->situation->own.position);
    return angle_compass_deg(bearing_rad - north_rad) * DEGREE_RAD;
}

static struct cell cell_bearing(const struct pilot_status *status, double bearing_rad)
{
    return cell_real(recorder_bearing_rad(status, bearing_rad));
}

static bool add_gap(const struct recorder *recorder, struct batch *batch, int64_t end)
{
    return recorder->recorded == end ||
           batch_add(batch, "INSERT INTO gaps VALUES (?, ?, ?, 'disk')",
                     CELLS(cell_integer(recorder->run), cell_integer(recorder->recorded),
                           cell_integer(end - 1)));
}

static bool add_frame(const struct recorder *recorder, struct batch *batch,
                      const struct pilot_input *input, const struct pilot_output *output)
{
    const size_t size = codec_encode(input, recorder->encoded);
    return batch_add(batch, "INSERT INTO frames VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     CELLS(KEY(recorder), cell_real(recorder->time_s), cell_real(recorder->utc_s),
                           cell_integer(output->mode), cell_integer(output->failsafes),
                           cell_integer(output->command.enabled),
                           cell_real(output->command.throttle), cell_real(output->command.steering),
                           cell_id(input->params ? input->params_version : 0),
                           cell_bytes(CELL_PARAMS, input->params, sizeof *input->params),
                           cell_bytes(CELL_BLOB, recorder->encoded, size)));
}

static bool add_fixes(struct recorder *recorder, struct batch *batch,
                      const struct pilot_input *input)
{
    bool added = true;
    for (size_t index = 0; added && index < input->report_count; index++) {
        const struct report *report = &input->reports[index];
        if (report->kind != REPORT_FIX) {
            continue;
        }
        const struct fix_report *fix = &report->fix;
        if (isfinite(fix->utc_s)) {
            recorder->gps_offset_s = fix->utc_s - report->time_s;
        }
        added = batch_add(batch, "INSERT INTO fixes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          CELLS(KEY(recorder), cell_integer((int64_t)index),
                                cell_integer(report->source), cell_real(fix->position.lat_deg),
                                cell_real(fix->position.lon_deg), cell_real(fix->speed_mps),
                                cell_real(fix->course_rad), cell_real(fix->utc_s)));
    }
    return added;
}

static bool add_estimate(const struct recorder *recorder, struct batch *batch,
                         const struct pilot_output *output, const struct pilot_status *status)
{
    const struct situation *situation = status->situation;
    const struct own_state *own = &situation->own;
    const struct geo_point position = geo_unproject(status->plane, own->position);
    return batch_add(batch, "INSERT INTO estimates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     CELLS(KEY(recorder), cell_real(recorder->time_s + recorder->gps_offset_s),
                           cell_real(position.lat_deg), cell_real(position.lon_deg),
                           cell_bearing(status, status->heading_known ? own->heading_rad : NAN),
                           cell_real(vec2_length(own->velocity)),
                           cell_bearing(status, vec2_bearing_rad(own->velocity)),
                           cell_real(status->route ? situation->guidance.place.offset_m : NAN),
                           cell_integer((int64_t)situation->target_count),
                           cell_integer(output->params_version)));
}

static bool add_target(const struct recorder *recorder, struct batch *batch,
                       const struct pilot_status *status, const struct target *target,
                       double distance_m)
{
    const struct geo_point position = geo_unproject(status->plane, target->position);
    return batch_add(
        batch, "INSERT INTO targets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        CELLS(KEY(recorder), cell_integer(target->id), cell_id(target->mmsi),
              cell_text(target->name[0] ? target->name : NULL), cell_real(position.lat_deg),
              cell_real(position.lon_deg), cell_real(vec2_length(target->velocity)),
              cell_bearing(status, vec2_bearing_rad(target->velocity)), cell_real(distance_m)));
}

static bool add_nearest_targets(const struct recorder *recorder, struct batch *batch,
                                const struct pilot_status *status)
{
    const struct situation *situation = status->situation;
    double distances_m[PILOT_MAX_TARGETS];
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        distances_m[index] = target->established
                                 ? vec2_distance(situation->own.position, target->position)
                                 : INFINITY;
    }
    bool added = true;
    for (size_t rank = 0; added && rank < LISTED_TARGETS && rank < situation->target_count;
         rank++) {
        size_t nearest = 0;
        for (size_t index = 1; index < situation->target_count; index++) {
            nearest = distances_m[index] < distances_m[nearest] ? index : nearest;
        }
        added =
            !isfinite(distances_m[nearest]) ||
            add_target(recorder, batch, status, &situation->targets[nearest], distances_m[nearest]);
        distances_m[nearest] = INFINITY;
    }
    return added;
}

static bool add_decision(const struct recorder *recorder, struct batch *batch,
                         const struct decision *decision, const struct pilot_status *status)
{
    return batch_add(batch, "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     CELLS(KEY(recorder), cell_bearing(status, decision->proposed.course_rad),
                           cell_real(decision->proposed.speed_mps),
                           cell_bearing(status, decision->steered.course_rad),
                           cell_real(decision->steered.speed_mps),
                           cell_integer(decision->overridden), cell_integer(decision->fallback),
                           cell_text(status->reason)));
}

static bool add_picture(const struct recorder *recorder, struct batch *batch,
                        const struct pilot_output *output, const struct pilot_status *status)
{
    if (!status->plane) {
        return true;
    }
    const int64_t step = last_step(recorder);
    const bool estimate_due = status->position_known && step % STEPS_PER_ESTIMATE == 0;
    const bool targets_due = status->position_known && step % STEPS_PER_TARGET_LIST == 0;
    return (!estimate_due || add_estimate(recorder, batch, output, status)) &&
           (!targets_due || add_nearest_targets(recorder, batch, status)) &&
           (!output->decision || add_decision(recorder, batch, output->decision, status));
}

static bool add_leg(const struct recorder *recorder, struct batch *batch, const struct leg *leg)
{
    static const char sql[] = "INSERT INTO legs (run, step"
#define COLUMN(name, member, type) ", " #name
#include "log/leg_columns.def"
#undef COLUMN
                              ") VALUES (?, ?"
#define COLUMN(name, member, type) ", ?"
#include "log/leg_columns.def"
#undef COLUMN
                              ")";
    const struct cell cells[] = {
        KEY(recorder),
#define COLUMN(name, member, type) cell_##type(leg->member),
#include "log/leg_columns.def"
#undef COLUMN
    };
    return batch_add(batch, sql, cells, COUNT_OF(cells));
}

static bool add_trial(const struct recorder *recorder, struct batch *batch, uint32_t version)
{
    return batch_add(batch,
                     "INSERT INTO parameter_history (version, state, author, utc_s, note) "
                     "SELECT version, 'tried', 'pilot', unixepoch(), 'run ' || ? || ', step ' || ? "
                     "FROM parameter_sets WHERE version = ? AND version NOT IN baseline",
                     CELLS(KEY(recorder), cell_integer(version)));
}

static bool add_happenings(const struct recorder *recorder, struct batch *batch,
                           const struct pilot_input *input, const struct pilot_output *output)
{
    bool added = !output->leg || add_leg(recorder, batch, output->leg);
    if (added && output->params_version != recorder->params_version) {
        added = add_trial(recorder, batch, output->params_version);
    }
    for (size_t index = 0; added && index < input->order_count; index++) {
        added = batch_add(batch, "INSERT INTO orders VALUES (NULL, ?, ?, ?, ?, ?)",
                          CELLS(KEY(recorder), cell_text(order_names[input->orders[index].kind]),
                                cell_integer(output->replies[index].accepted),
                                cell_text(output->replies[index].text)));
    }
    for (size_t index = 0; added && index < output->events.count; index++) {
        added = recorder_add_event(recorder, batch, &output->events.items[index]);
    }
    return added;
}

bool recorder_add_step(struct recorder *recorder, struct batch *batch, double utc_s,
                       const struct pilot_input *input, const struct pilot_output *output,
                       const struct pilot_status *status)
{
    const size_t start = batch->used;
    recorder->steps++;
    recorder->time_s = input->time_s;
    recorder->utc_s = utc_s;
    if (add_gap(recorder, batch, last_step(recorder)) &&
        add_frame(recorder, batch, input, output) && add_fixes(recorder, batch, input) &&
        add_picture(recorder, batch, output, status) &&
        add_happenings(recorder, batch, input, output)) {
        recorder->recorded = recorder->steps;
        recorder->params_version = output->params_version;
        return true;
    }
    batch->used = start;
    return false;
}

bool recorder_add_event(const struct recorder *recorder, struct batch *batch,
                        const struct event *event)
{
    return batch_add(batch, "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                     CELLS(KEY(recorder), cell_real(recorder->time_s), cell_real(recorder->utc_s),
                           cell_text(event_level_name(event->level)), cell_text(event->topic),
                           cell_text(event->text)));
}

bool recorder_add_ending(const struct recorder *recorder, struct batch *batch, const char *ending)
{
    return add_gap(recorder, batch, recorder->steps) &&
           batch_add(batch, "UPDATE runs SET ending = ? WHERE run = ?",
                     CELLS(cell_text(ending), cell_integer(recorder->run)));
}

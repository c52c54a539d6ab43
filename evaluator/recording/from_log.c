/* The traffic of one run of a trial log: every AIS report that the boat heard, and the logged
 * tracks of the targets that never had an MMSI. */
#include "evaluator/recording/sightings.h"

#include "common/json.h"
#include "log/reader.h"

struct log_recording {
    struct sightings *sightings;
    double clock_utc_s; /* when the run's clock read 0 */
};

static bool take_frame(void *context, const struct logged_frame *frame, struct error *error)
{
    (void)error;
    const struct log_recording *recording = context;
    for (size_t index = 0; index < frame->input.report_count; index++) {
        const struct report *report = &frame->input.reports[index];
        sightings_add_report(recording->sightings, report, recording->clock_utc_s + report->time_s);
    }
    return true;
}

static void take_target(void *context, json_t *row)
{
    const struct log_recording *recording = context;
    sightings_add(recording->sightings,
                  (struct sighting){
                      .id = SIGHTING_RADAR_ID + (uint64_t)json_integer_at(row, "target"),
                      .utc_s = recording->clock_utc_s + json_measure_at(row, "time_s"),
                      .position = {json_measure_at(row, "lat"), json_measure_at(row, "lon")},
                      .heading_rad = NAN,
                  });
}

static bool read_run(struct sightings *sightings, struct log *log, const json_t *row,
                     struct error *error)
{
    const json_int_t run = json_integer_at(row, "run");
    sightings->first_utc_s = json_measure_at(row, "started_utc_s");
    struct log_recording recording = {sightings,
                                      sightings->first_utc_s - json_measure_at(row, "time_s")};
    return log_read_frames(log, run, take_frame, &recording, error) &&
           log_query_each(log,
                          "SELECT target, time_s, lat, lon FROM targets JOIN frames USING (run, "
                          "step) WHERE run = ?1 AND target NOT IN (SELECT target FROM targets "
                          "WHERE run = ?1 AND mmsi IS NOT NULL) ORDER BY step, target",
                          json_pack("[I]", run), take_target, &recording, error);
}

bool sightings_from_log(struct sightings *sightings, const struct recording_choice *choice,
                        struct error *error)
{
    struct log *log = log_open(choice->file, LOG_READ, error);
    json_t *runs =
        log ? log_query(log,
                        "SELECT run, started_utc_s, (SELECT time_s FROM frames WHERE run "
                        "= runs.run ORDER BY step LIMIT 1) AS time_s FROM runs WHERE ?1 "
                        "IN (0, run)",
                        json_pack("[i]", choice->run), error)
            : NULL;
    const bool read =
        runs &&
        (json_array_size(runs) == 1 ||
         error_input(error, "%s: give `run` the number of one of its runs; `cox log` shows them",
                     choice->file)) &&
        read_run(sightings, log, json_array_get(runs, 0), error);
    json_decref(runs);
    log_close(log);
    return read;
}

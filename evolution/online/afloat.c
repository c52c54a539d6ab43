#include "evolution/evolve.h"

#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"
#include "planner/mission/formats/read.h"

/* Goes round the waypoints until there is a leg for each trial. */
static bool repeat_course(struct mission *mission, const char *path, size_t trials,
                          struct error *error)
{
    const size_t lap = mission->waypoint_count;
    if (lap < 2) {
        return error_input(error, "%s: a course needs two waypoints or more", path);
    }
    if (trials > MISSION_MAX_WAYPOINTS) {
        return error_input(error, "--trials: a mission holds %d legs", MISSION_MAX_WAYPOINTS);
    }
    for (size_t index = lap; index < trials; index++) {
        mission->waypoints[index] = mission->waypoints[index % lap];
    }
    mission->waypoint_count = trials;
    char name[MISSION_NAME_SIZE];
    text_format(name, sizeof name, "%s%s", EVOLVE_COURSE_PREFIX, mission->name);
    quote_plain(mission->name, sizeof mission->name, name);
    return true;
}

bool evolve_afloat(const struct evolve_job *job, struct error *error)
{
    const char *path = job->path;
    struct mission *mission = memory_new(1, sizeof *mission);
    struct client *client = NULL;
    const bool loaded =
        mission_read(path, NULL, mission, error) &&
        repeat_course(mission, path, (size_t)job->options->trials, error) &&
        (client = boat_connect(&job->options->address, error)) &&
        boat_print_reply(boat_order(client, &(struct order){.kind = ORDER_MISSION}, mission, error),
                         job->json);
    if (loaded) {
        fputs("Once the boat is armed, `cox evolve --online` tunes on every leg of it.\n", stderr);
    }
    client_close(client);
    free(mission);
    return loaded;
}

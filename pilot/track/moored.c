#include "pilot/track/moored.h"

/* A track takes up to a minute to show that it is at rest. Until then, some of many moored boats
 * always seem to be under way, and they would drive the boat out of the lane between them. */
#define SETTLED_ECHOES 30
#define STILL_DEVIATIONS 3.0
#define FASTEST_STILL_MPS 2.0

#define FIELD_M 65.0 /* reaches the next mooring but one */
#define FIELD_NEIGHBOURS 2

#define SWINGING_LENGTHS 2.5 /* between moorings */
#define SHORTEST_M 10.0

bool moored_is_possible(const struct target *target, unsigned echo_count)
{
    return target->mmsi == 0 && !target->fixed && echo_count < SETTLED_ECHOES &&
           vec2_length(target->velocity) <
               lesser(STILL_DEVIATIONS * target->velocity_error_mps, FASTEST_STILL_MPS);
}

void moored_infer(struct target *targets, const bool *possible, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        struct target *target = &targets[index];
        if (target->mmsi != 0 || !(target->fixed || possible[index])) {
            continue;
        }
        double gap_squared = INFINITY;
        int neighbours = 0;
        for (size_t other = 0; other < count; other++) {
            if (other != index && (targets[other].fixed || possible[other])) {
                const struct vec2 apart = vec2_sub(targets[other].position, target->position);
                gap_squared = lesser(vec2_dot(apart, apart), gap_squared);
                neighbours += vec2_dot(apart, apart) < square(FIELD_M);
            }
        }
        if (neighbours < FIELD_NEIGHBOURS) {
            continue;
        }
        target->fixed = true;
        target->velocity = target->ahead = (struct vec2){0};
        target->turn_rate_radps = 0;
        target->length_m =
            lesser(greater(sqrt(gap_squared) / SWINGING_LENGTHS, SHORTEST_M), target->length_m);
    }
}

/* The true geometry of two vessels under the rules of the road. The judge and the traffic use it.
 * It shares nothing with the pilot's classification, so that a fault there cannot hide itself. */
#pragma once

#include "evaluator/world/world.h"

/* From our side of it. */
enum meeting_kind {
    MEETING_HEAD_ON,
    MEETING_FROM_STARBOARD, /* the other crosses, and we give way */
    MEETING_FROM_PORT,      /* the other crosses, and we stand on */
    MEETING_OVERTAKING,
    MEETING_OVERTAKEN,
};

struct meeting_approach {
    double time_s; /* negative once they are opening, and 0 without relative motion */
    double distance_m;
};

/* The closest approach if both hold course and speed. */
struct meeting_approach meeting_approach(const struct vessel_truth *we,
                                         const struct vessel_truth *other);

/* Both must be making way. */
enum meeting_kind meeting_classify(const struct vessel_truth *we, const struct vessel_truth *other);

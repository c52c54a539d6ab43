/* Counts changes of mind in a heading or a speed. A step aside is a swing one way and a swing back.
 * A third swing soon after them undoes a choice that was just made. */
#pragma once

#include <stdbool.h>

struct weaving {
    double least_swing;
    double low; /* since the last swing was seen */
    double high;
    int direction;     /* of the last swing; 0 before the first */
    double swung_s[2]; /* when the last two were seen, the earlier first */
};

struct weaving weaving_start(double value, double least_swing);

/* Whether this value completes a change of mind. */
bool weaving_watch(struct weaving *weaving, double value, double time_s);

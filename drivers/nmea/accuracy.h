/* How good a receiver says that its fixes are. It says so in other messages than the fix, often
 * after it, so what it last said is kept for each receiver on a port. */
#pragma once

#include "drivers/nmea/observation.h"

#define ACCURACY_MAX_RECEIVERS 4

/* From the worst to the best. */
enum solution {
    SOLUTION_PLAIN,
    SOLUTION_RTK_FLOAT,
    SOLUTION_RTK_FIXED,
};

/* Zero it to begin. Times are the receiver's own, in seconds since any midnight. */
struct accuracies {
    struct receiver_accuracy {
        char name[TALKER_SIZE];
        double error_m;
        double error_s;
        enum solution solution;
        double solution_s;
    } receivers[ACCURACY_MAX_RECEIVERS];
    size_t next;
};

/* Each error is one standard deviation, or NaN. False if they say nothing. */
bool accuracy_note_errors(struct accuracies *accuracies, const char *receiver, double time_s,
                          double north_m, double east_m);
void accuracy_note_solution(struct accuracies *accuracies, const char *receiver, double time_s,
                            enum solution solution);

/* Of a fix at that time, as in a fix_report; NaN if the receiver has not lately said. */
double accuracy_of_fix_m(const struct accuracies *accuracies, const char *receiver, double time_s);

#include "drivers/nmea/accuracy.h"

#include <string.h>

#include "common/text.h"
#include "common/units.h"

#define DAY_S 86400.0

/* It lets one message a second be lost. */
#define LIFE_S 2.5

/* Makers claim 1 to 2 cm for fixed RTK, to which a long baseline adds. A float solution is good to
 * some decimetres. A plain one may be anything, and its DOP is only a ratio. */
static const double usual_error_m[] = {
    [SOLUTION_PLAIN] = NAN, [SOLUTION_RTK_FLOAT] = 0.5, [SOLUTION_RTK_FIXED] = 0.03};

static size_t find(const struct accuracies *accuracies, const char *name)
{
    size_t index = 0;
    while (index < ACCURACY_MAX_RECEIVERS && strcmp(accuracies->receivers[index].name, name) != 0) {
        index++;
    }
    return index;
}

static struct receiver_accuracy *find_or_add(struct accuracies *accuracies, const char *name)
{
    size_t index = find(accuracies, name);
    if (index == ACCURACY_MAX_RECEIVERS) {
        index = accuracies->next++ % ACCURACY_MAX_RECEIVERS;
        accuracies->receivers[index] = (struct receiver_accuracy){0};
        text_format(accuracies->receivers[index].name, TALKER_SIZE, "%s", name);
    }
    return &accuracies->receivers[index];
}

bool accuracy_note_errors(struct accuracies *accuracies, const char *receiver, double time_s,
                          double north_m, double east_m)
{
    struct receiver_accuracy *known = find_or_add(accuracies, receiver);
    known->error_m = hypot(north_m, east_m) / M_SQRT2;
    known->error_s = time_s;
    return known->error_m > 0;
}

void accuracy_note_solution(struct accuracies *accuracies, const char *receiver, double time_s,
                            enum solution solution)
{
    struct receiver_accuracy *known = find_or_add(accuracies, receiver);
    if (solution < known->solution && remainder(time_s - known->error_s, DAY_S) != 0) {
        known->error_m = NAN; /* it was that of the solution which has been lost */
    }
    known->solution = solution;
    known->solution_s = time_s;
}

static bool is_recent(double then_s, double now_s)
{
    return fabs(remainder(now_s - then_s, DAY_S)) <= LIFE_S;
}

double accuracy_of_fix_m(const struct accuracies *accuracies, const char *receiver, double time_s)
{
    const size_t index = find(accuracies, receiver);
    if (index == ACCURACY_MAX_RECEIVERS) {
        return NAN;
    }
    const struct receiver_accuracy *known = &accuracies->receivers[index];
    if (known->error_m > 0 && is_recent(known->error_s, time_s)) {
        return known->error_m;
    }
    return is_recent(known->solution_s, time_s) ? usual_error_m[known->solution] : NAN;
}

#include "log/replay/comparison.h"

#include "common/json.h"

/* Differences this close in time most likely have one cause. */
#define PERIOD_GAP_S 5.0

static const char *const compared_names[COMPARED_COUNT] = {"throttle", "steering", "course_deg",
                                                           "speed_mps"};

bool comparison_same_command(struct drive_command a, struct drive_command b)
{
    return a.enabled == b.enabled && a.throttle == b.throttle && a.steering == b.steering;
}

/* Returns the size of the difference. */
static double add_difference(struct difference *difference, struct log_moment at, double amount)
{
    difference->compared++;
    difference->differing += amount != 0;
    difference->squares += square(amount);
    if (fabs(amount) > difference->largest) {
        difference->largest = fabs(amount);
        difference->largest_at = at;
    }
    return fabs(amount);
}

static size_t listed_periods(const struct comparison *comparison)
{
    return (size_t)lesser((double)comparison->period_count, COMPARISON_MAX_PERIODS);
}

/* The period that this moment extends or begins. */
static struct differing_period *period_at(struct comparison *comparison, struct log_moment at)
{
    const size_t next = listed_periods(comparison);
    const size_t last = comparison->period_count > COMPARISON_MAX_PERIODS ? next : next - 1;
    if (next > 0 && comparison->periods[last].start.run == at.run &&
        at.time_s - comparison->periods[last].end_s <= PERIOD_GAP_S) {
        return &comparison->periods[last];
    }
    comparison->period_count++;
    comparison->periods[next] = (struct differing_period){.start = at, .mode = at.mode};
    return &comparison->periods[next];
}

void comparison_add_frame(struct comparison *comparison, struct log_moment at,
                          const struct logged_frame *logged, const struct pilot_output *replayed)
{
    const double throttle = add_difference(&comparison->differences[COMPARED_THROTTLE], at,
                                           replayed->command.throttle - logged->command.throttle);
    const double steering = add_difference(&comparison->differences[COMPARED_STEERING], at,
                                           replayed->command.steering - logged->command.steering);
    const bool other_mode = replayed->mode != logged->mode;
    const bool other_failsafes = replayed->failsafes != logged->failsafes;
    const bool notable = other_mode || other_failsafes ||
                         replayed->command.enabled != logged->command.enabled ||
                         !(throttle < COMPARISON_NOTABLE && steering < COMPARISON_NOTABLE);
    const bool mismatch = notable || !comparison_same_command(replayed->command, logged->command);
    if (mismatch && comparison->mismatches++ == 0) {
        comparison->first_mismatch = at;
    }
    if (mismatch && comparison->first_of_run.run != at.run) {
        comparison->first_of_run = at;
    }
    comparison->frames++;
    comparison->notable += notable;
    comparison->other_mode += other_mode;
    comparison->other_failsafes += other_failsafes;
    comparison->by_mode[at.mode].frames++;
    comparison->by_mode[at.mode].mismatches += mismatch;
    comparison->by_mode[at.mode].notable += notable;
    if (notable) {
        struct differing_period *period = period_at(comparison, at);
        period->end_s = at.time_s;
        period->throttle = greater(period->throttle, throttle);
        period->steering = greater(period->steering, steering);
        period->mode = other_mode ? replayed->mode : period->mode;
        period->failsafes_differ |= other_failsafes;
    }
}

void comparison_add_decision(struct comparison *comparison, struct log_moment at,
                             const struct decision *logged, const struct decision *replayed)
{
    add_difference(&comparison->differences[COMPARED_COURSE_DEG], at,
                   angle_wrap(replayed->steered.course_rad - logged->steered.course_rad) /
                       DEGREE_RAD);
    add_difference(&comparison->differences[COMPARED_SPEED_MPS], at,
                   replayed->steered.speed_mps - logged->steered.speed_mps);
    comparison->other_guard += replayed->overridden != logged->overridden;
}

static double root_mean_square(const struct difference *difference)
{
    return sqrt(difference->squares / greater((double)difference->compared, 1));
}

static json_t *moment_to_json(struct log_moment at)
{
    return at.run ? json_pack("{s:I, s:I, s:o, s:s}", "run", (json_int_t)at.run, "step",
                              (json_int_t)at.step, "t_s", json_measure(at.time_s), "mode",
                              pilot_mode_name(at.mode))
                  : json_null();
}

static json_t *differences_to_json(const struct comparison *comparison)
{
    json_t *object = json_object();
    for (size_t index = 0; index < COMPARED_COUNT; index++) {
        const struct difference *difference = &comparison->differences[index];
        json_object_set_new(object, compared_names[index],
                            json_pack("{s:I, s:I, s:o, s:o, s:o}", "compared",
                                      (json_int_t)difference->compared, "differing",
                                      (json_int_t)difference->differing, "rms",
                                      json_measure(root_mean_square(difference)), "largest",
                                      json_measure(difference->largest), "largest_at",
                                      moment_to_json(difference->largest_at)));
    }
    return object;
}

static json_t *modes_to_json(const struct comparison *comparison)
{
    json_t *object = json_object();
    for (enum mode mode = 0; mode < COUNT_OF(comparison->by_mode); mode++) {
        if (comparison->by_mode[mode].frames) {
            json_object_set_new(
                object, pilot_mode_name(mode),
                json_pack("{s:I, s:I, s:I}", "frames", (json_int_t)comparison->by_mode[mode].frames,
                          "mismatches", (json_int_t)comparison->by_mode[mode].mismatches, "notable",
                          (json_int_t)comparison->by_mode[mode].notable));
        }
    }
    return object;
}

static json_t *periods_to_json(const struct comparison *comparison)
{
    json_t *array = json_array();
    for (size_t index = 0; index < listed_periods(comparison); index++) {
        const struct differing_period *period = &comparison->periods[index];
        json_array_append_new(array, json_pack("{s:o, s:o, s:o, s:o, s:s, s:b}", "start",
                                               moment_to_json(period->start), "end_s",
                                               json_measure(period->end_s), "throttle",
                                               json_measure(period->throttle), "steering",
                                               json_measure(period->steering), "replayed_mode",
                                               pilot_mode_name(period->mode), "other_failsafes",
                                               period->failsafes_differ));
    }
    return array;
}

json_t *comparison_to_json(const struct comparison *comparison)
{
    const struct {
        const char *name;
        int64_t value;
    } counts[] = {
        {"frames", comparison->frames},
        {"mismatches", comparison->mismatches},
        {"notable", comparison->notable},
        {"unreachable", comparison->unreachable},
        {"other_mode", comparison->other_mode},
        {"other_failsafes", comparison->other_failsafes},
        {"other_guard", comparison->other_guard},
        {"unused_routes", comparison->unused_routes},
        {"period_count", comparison->period_count},
    };
    json_t *object = json_object();
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        json_object_set_new(object, counts[index].name, json_integer(counts[index].value));
    }
    json_object_set_new(object, "first_mismatch", moment_to_json(comparison->first_mismatch));
    json_object_set_new(object, "differences", differences_to_json(comparison));
    json_object_set_new(object, "modes", modes_to_json(comparison));
    json_object_set_new(object, "periods", periods_to_json(comparison));
    return object;
}

static void print_moment(struct log_moment at)
{
    printf("run %lld, step %lld, %.1f s, %s", (long long)at.run, (long long)at.step, at.time_s,
           pilot_mode_name(at.mode));
}

static void print_periods(const struct comparison *comparison)
{
    for (size_t index = 0; index < listed_periods(comparison); index++) {
        const struct differing_period *period = &comparison->periods[index];
        printf("  ");
        print_moment(period->start);
        printf(": for %.1f s, throttle by %.3f, steering by %.3f",
               period->end_s - period->start.time_s + PILOT_STEP_S, period->throttle,
               period->steering);
        if (period->mode != period->start.mode) {
            printf(", mode %s", pilot_mode_name(period->mode));
        }
        puts(period->failsafes_differ ? ", other failsafes" : "");
    }
    if (comparison->period_count > COMPARISON_MAX_PERIODS) {
        printf("  and %lld more periods\n",
               (long long)comparison->period_count - COMPARISON_MAX_PERIODS);
    }
}

void comparison_print(const struct comparison *comparison)
{
    if (comparison->mismatches == 0) {
        return;
    }
    printf("The first is at ");
    print_moment(comparison->first_mismatch);
    printf(".\n\n%-11s %9s %9s %9s %9s\n", "", "compared", "differing", "rms", "largest");
    for (size_t index = 0; index < COMPARED_COUNT; index++) {
        const struct difference *difference = &comparison->differences[index];
        printf("%-11s %9lld %9lld %9.2g %9.3g", compared_names[index],
               (long long)difference->compared, (long long)difference->differing,
               root_mean_square(difference), difference->largest);
        if (difference->largest > 0) {
            printf("  at ");
            print_moment(difference->largest_at);
        }
        printf("\n");
    }
    printf("\nThe mode differs in %lld frames, the failsafes in %lld, and the guard's choice in "
           "%lld decisions.\n%lld frames differ in mode or failsafes, or by %g%% of full throttle "
           "or helm%s\n",
           (long long)comparison->other_mode, (long long)comparison->other_failsafes,
           (long long)comparison->other_guard, (long long)comparison->notable,
           100 * COMPARISON_NOTABLE, comparison->notable ? ":" : ".");
    print_periods(comparison);
}

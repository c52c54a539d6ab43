#include "evolution/identify/stretch.h"

#include <string.h>

#include "common/memory.h"
#include "common/units.h"

#define STALE_S 1.5
#define STALE_WIND_S 10.0
#define WIND_SMOOTHING 0.2  /* the share of a new reading */
#define LEAST_THROTTLE 0.02 /* as a mean: a drifting boat says nothing of its hull */
#define LEAST_SPEED_MPS 0.4 /* a boat on station is too easy to predict */
#define STRETCHES_PER_TIDE 20

/* Under these the readings are false, or the hull does not do as it is told. The others, such as a
 * lost link, only change where the boat goes. */
#define MISLEADING_FAILSAFES                                                   \
    (1U << FAILSAFE_POSITION | 1U << FAILSAFE_HEADING | 1U << FAILSAFE_DRIVE | \
     1U << FAILSAFE_STEERING | 1U << FAILSAFE_BATTERY | 1U << FAILSAFE_DEPTH | \
     1U << FAILSAFE_PROGRESS)

/* The latest word of the best instrument that has spoken lately. */
struct latest_report {
    double time_s;
    uint8_t source;
};

struct gatherer {
    struct stretches stretches;
    size_t first; /* of this run's stretches */
    size_t kept;  /* in this run, those that have given way too */
    struct stretch stretch;
    size_t unbroken; /* usable samples in a row, whatever stretches they went to */
    int64_t step;
    double time_s;
    struct sample sample;
    struct latest_report heading;
    struct latest_report fix;
    struct latest_report wind;
};

static void begin_run(struct gatherer *gatherer)
{
    gatherer->first = gatherer->stretches.count;
    gatherer->kept = gatherer->unbroken = gatherer->stretch.count = 0;
    gatherer->stretch.tide++;
    gatherer->heading = gatherer->fix = gatherer->wind =
        (struct latest_report){.time_s = -INFINITY};
}

struct gatherer *gatherer_create(void)
{
    struct gatherer *gatherer = memory_new(1, sizeof *gatherer);
    gatherer->stretches.items = memory_new(STRETCHES_MAX, sizeof(struct stretch));
    begin_run(gatherer);
    return gatherer;
}

void gatherer_destroy(struct gatherer *gatherer)
{
    if (gatherer) {
        free(gatherer->stretches.items);
        free(gatherer);
    }
}

void gatherer_clear(struct gatherer *gatherer)
{
    gatherer->stretches.count = gatherer->first = gatherer->kept = 0;
}

static bool take(struct latest_report *reading, const struct report *report)
{
    if (report->source > reading->source && report->time_s - reading->time_s < STALE_S) {
        return false;
    }
    *reading = (struct latest_report){report->time_s, report->source};
    return true;
}

static void take_wind(struct sample *sample, const struct wind_report *wind)
{
    const double from_rad = wind->from_rad + (wind->apparent ? sample->heading_rad : 0);
    const struct vec2 air =
        vec2_along(vec2_polar(from_rad, -wind->speed_mps), sample->velocity, wind->apparent);
    sample->wind = vec2_along(sample->wind, vec2_sub(air, sample->wind),
                              sample->has_wind ? WIND_SMOOTHING : 1);
}

static void take_report(struct gatherer *gatherer, const struct report *report)
{
    struct sample *sample = &gatherer->sample;
    if (report->kind == REPORT_HEADING && !report->heading.magnetic &&
        isfinite(report->heading.heading_rad) && take(&gatherer->heading, report)) {
        sample->heading_rad += angle_wrap(report->heading.heading_rad - sample->heading_rad);
        sample->ahead = vec2_polar(sample->heading_rad, 1);
        sample->new_heading = true;
    } else if (report->kind == REPORT_FIX &&
               isfinite(report->fix.speed_mps + report->fix.course_rad) &&
               take(&gatherer->fix, report)) {
        sample->velocity = vec2_polar(report->fix.course_rad, report->fix.speed_mps);
        sample->new_velocity = true;
    } else if (report->kind == REPORT_WIND &&
               isfinite(report->wind.speed_mps + report->wind.from_rad) &&
               take(&gatherer->wind, report)) {
        take_wind(sample, &report->wind);
    }
}

static bool worth_keeping(const struct stretch *stretch)
{
    double throttle_sum = 0;
    double fastest_mps = 0;
    for (size_t index = 0; index < stretch->count; index++) {
        throttle_sum += fabs(stretch->samples[index].throttle);
        fastest_mps = greater(vec2_length(stretch->samples[index].velocity), fastest_mps);
    }
    return stretch->count >= STRETCH_LEAST_SAMPLES && fastest_mps > LEAST_SPEED_MPS &&
           throttle_sum > LEAST_THROTTLE * (double)stretch->count;
}

static void end_stretch(struct gatherer *gatherer)
{
    struct stretches *stretches = &gatherer->stretches;
    if (gatherer->first < STRETCHES_MAX && worth_keeping(&gatherer->stretch)) {
        const size_t place = gatherer->first + gatherer->kept % (STRETCHES_MAX - gatherer->first);
        stretches->items[place] = gatherer->stretch;
        stretches->count = place < stretches->count ? stretches->count : place + 1;
        gatherer->stretch.tide += ++gatherer->kept % STRETCHES_PER_TIDE == 0;
    }
    gatherer->stretch.count = 0;
}

/* A leg's firmest turn comes at its start, so the model must have settled by then, on what came
 * before. A step between two legs that is too short for a stretch goes with the second. */
static void change_leg(struct gatherer *gatherer, int64_t leg)
{
    struct stretch *stretch = &gatherer->stretch;
    const size_t end = stretch->count;
    const bool step = stretch->leg == 0 && end < STRETCH_LEAST_SAMPLES;
    if (!step || end < STRETCH_SETTLING_SAMPLES) {
        const size_t carried = (size_t)lesser((double)gatherer->unbroken, STRETCH_SETTLING_SAMPLES);
        struct sample latest[STRETCH_SETTLING_SAMPLES];
        for (size_t index = 0; index < carried; index++) {
            /* Those of a full stretch before this one are still at the far end. */
            const size_t place = end + STRETCH_MOST_SAMPLES - carried + index;
            latest[index] = stretch->samples[place % STRETCH_MOST_SAMPLES];
        }
        end_stretch(gatherer);
        memcpy(stretch->samples, latest, carried * sizeof *latest);
        stretch->count = carried;
    }
    stretch->leg = leg;
}

void gatherer_take(struct gatherer *gatherer, const struct logged_frame *frame, int64_t leg)
{
    struct stretch *stretch = &gatherer->stretch;
    const struct pilot_input *input = &frame->input;
    gatherer->sample.new_heading = gatherer->sample.new_velocity = false;
    for (size_t index = 0; index < input->report_count; index++) {
        take_report(gatherer, &input->reports[index]);
    }
    gatherer->sample.has_wind = input->time_s - gatherer->wind.time_s < STALE_WIND_S;
    gatherer->sample.step_s = input->time_s - gatherer->time_s;
    const double oldest_s = input->time_s - lesser(gatherer->heading.time_s, gatherer->fix.time_s);
    const bool usable = frame->command.enabled && !(frame->failsafes & MISLEADING_FAILSAFES) &&
                        oldest_s < STALE_S && frame->step == gatherer->step + 1 &&
                        gatherer->sample.step_s > 0 && gatherer->sample.step_s < STALE_S;
    if (leg != stretch->leg) {
        change_leg(gatherer, leg);
    }
    if (!usable || stretch->count == STRETCH_MOST_SAMPLES) {
        end_stretch(gatherer);
    }
    gatherer->unbroken = usable ? gatherer->unbroken + 1 : 0;
    if (usable) {
        stretch->samples[stretch->count++] = gatherer->sample;
    }
    /* A frame's command acts until the next frame. */
    gatherer->sample.throttle = frame->command.throttle;
    gatherer->sample.steering = frame->command.steering;
    gatherer->step = frame->step;
    gatherer->time_s = input->time_s;
}

const struct stretches *gatherer_end_leg(struct gatherer *gatherer)
{
    change_leg(gatherer, gatherer->stretch.leg);
    return &gatherer->stretches;
}

const struct stretches *gatherer_finish(struct gatherer *gatherer)
{
    end_stretch(gatherer);
    begin_run(gatherer);
    return &gatherer->stretches;
}

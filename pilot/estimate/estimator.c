#include "pilot/estimate/estimator.h"

#define AT_REST_MPS 0.2
#define DISTANT_M 200e3

void estimator_init(struct estimator *estimator, const struct geo_plane *plane)
{
    *estimator = (struct estimator){.has_plane = plane != NULL};
    if (plane) {
        estimator->plane = *plane;
    }
    heading_init(&estimator->heading);
    position_init(&estimator->position);
}

bool estimator_leave_distant_plane(struct estimator *estimator)
{
    const bool distant = vec2_length(position_point(&estimator->position)) > DISTANT_M;
    if (distant) {
        estimator->has_plane = false;
        position_init(&estimator->position);
    }
    return distant;
}

static void take_fix(struct estimator *estimator, const struct report *report,
                     struct events *events)
{
    const struct fix_report *fix = &report->fix;
    const enum source_choice choice =
        geo_point_valid(fix->position)
            ? source_selector_choose(&estimator->receiver, report, "the position", events)
            : SOURCE_IGNORE;
    if (choice == SOURCE_IGNORE) {
        return;
    }
    if (!estimator->has_plane) {
        estimator->plane = geo_plane_at(fix->position);
        estimator->has_plane = true;
    }
    const struct vec2 position = geo_project(&estimator->plane, fix->position);
    estimator->north_rad = geo_true_north_rad(&estimator->plane, position);
    /* A receiver at rest gives a speed and no course. */
    const double course_rad =
        isnan(fix->course_rad) && fix->speed_mps < AT_REST_MPS ? 0 : fix->course_rad;
    const struct plane_fix projected = {
        .time_s = report->time_s,
        .position = position,
        .velocity = vec2_polar(course_rad + estimator->north_rad, fix->speed_mps),
        .switched = choice == SOURCE_SWITCH,
    };
    position_take(&estimator->position, &projected, events);
}

void estimator_step(struct estimator *estimator, const struct params *params,
                    struct drive_command command, double step_s, const struct report *reports,
                    size_t report_count, struct events *events)
{
    struct heading_filter *heading = &estimator->heading;
    heading_predict(heading, params, command, estimator->position.state[POSITION_SPEED], step_s);
    for (size_t index = 0; index < report_count; index++) {
        if (reports[index].kind == REPORT_HEADING || reports[index].kind == REPORT_TURN_RATE) {
            heading_take(heading, params, &reports[index], events);
        }
    }
    position_predict(&estimator->position, params, heading->heading_rad + estimator->north_rad,
                     heading->rate_radps, command.throttle, step_s);
    for (size_t index = 0; index < report_count; index++) {
        if (reports[index].kind == REPORT_FIX) {
            take_fix(estimator, &reports[index], events);
        }
    }
    compass_check_step(&estimator->check, params, estimator->position.ahead,
                       position_velocity(&estimator->position), command.throttle, step_s);
}

struct own_state estimator_state(const struct estimator *estimator)
{
    const struct position_filter *position = &estimator->position;
    return (struct own_state){
        .position = position_point(position),
        .velocity = position_velocity(position),
        .current = position_current(position),
        .heading_rad = angle_wrap(estimator->heading.heading_rad + estimator->north_rad),
        .turn_rate_radps = estimator->heading.rate_radps,
        .helm = estimator->heading.helm,
        .speed_mps = position->state[POSITION_SPEED],
        .position_error_m = position_error_m(position),
    };
}

#include "pilot/estimate/estimator.h"

#define AT_REST_MPS 0.2
#define DISTANT_M 200e3
#define WIND_SMOOTHING 0.3 /* of each new reading */
#define WIND_FRESH_S 10.0

void estimator_init(struct estimator *estimator, const struct geo_plane *plane)
{
    *estimator = (struct estimator){.has_plane = plane != NULL, .wind_s = -INFINITY};
    if (plane) {
        estimator->plane = *plane;
    }
    heading_init(&estimator->heading);
    position_init(&estimator->position);
}

bool estimator_leave_distant_plane(struct estimator *estimator)
{
    const bool distant =
        vec2_length(reckoning_position(&estimator->position.reckoning)) > DISTANT_M;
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
        .utc_s = fix->utc_s,
        .position = position,
        .velocity = vec2_polar(course_rad + estimator->north_rad, fix->speed_mps),
        .accuracy_m = fix->accuracy_m,
        .delay_s = fix->delay_s > 0 ? fix->delay_s : 0,
        .switched = choice == SOURCE_SWITCH,
    };
    position_take(&estimator->position, &projected, events);
}

static void take_wind(struct estimator *estimator, const struct report *report)
{
    const struct reckoning *reckoning = &estimator->position.reckoning;
    const struct wind_report *wind = &report->wind;
    const double zero_rad =
        wind->apparent ? vec2_bearing_rad(reckoning->ahead) : estimator->north_rad;
    const struct vec2 air =
        vec2_along(vec2_polar(zero_rad + wind->from_rad, -wind->speed_mps),
                   reckoning_velocity(reckoning, reckoning->ahead), wind->apparent);
    if (isfinite(vec2_length(air))) {
        estimator->wind =
            vec2_along(estimator->wind, vec2_sub(air, estimator->wind), WIND_SMOOTHING);
        estimator->wind_s = report->time_s;
    }
}

/* A bearing in the plane, without the waves. */
static double heading_rad(const struct estimator *estimator)
{
    const double compass_rad =
        estimator->heading.yaw.kalman.state[YAW_HEADING] + estimator->north_rad;
    return angle_wrap(compass_rad -
                      reckoning_compass_error_rad(&estimator->position.reckoning, compass_rad));
}

static struct foresight present(const struct estimator *estimator)
{
    const struct yaw_filter *yaw = &estimator->heading.yaw;
    const struct reckoning *reckoning = &estimator->position.reckoning;
    const struct vessel *learned = &estimator->learned;
    struct foresight present = {
        .vessel = learned,
        .motion = estimator->motion,
        .push = estimator->push,
        .position = reckoning_position(reckoning),
        .heading_rad = heading_rad(estimator),
        .drift = reckoning_drift(reckoning),
        .slide_mps = reckoning->kalman.state[RECKONING_SLIDE],
        .shove = reckoning->kalman.state[RECKONING_SHOVE],
        .wind_radps2 = yaw_wind_radps2(yaw, learned),
        .gust_radps2 = yaw_gust_radps2(yaw, learned),
    };
    present.motion.surge_mps = reckoning->kalman.state[RECKONING_SURGE];
    present.motion.yaw_radps = yaw->kalman.state[YAW_RATE];
    return present;
}

static void learn(struct estimator *estimator, const struct vessel *vessel)
{
    estimator->learned = *vessel;
    yaw_correct_model(&estimator->heading.yaw, &estimator->learned);
    reckoning_correct_model(&estimator->position.reckoning, &estimator->learned);
}

static struct motion_step predict(struct estimator *estimator, struct drive_command command,
                                  double step_s)
{
    const struct foresight now = present(estimator);
    const struct drive_command acting =
        pending_commands_pass(&estimator->pending, command, estimator->learned.delay_s, step_s);
    estimator->motion = now.motion;
    estimator->push = vessel_predict(&estimator->learned, &estimator->motion, acting,
                                     foresight_disturbance(&now), step_s);
    return (struct motion_step){
        .vessel = &estimator->learned,
        .motion = &estimator->motion,
        .push = estimator->push,
        .step_s = step_s,
        .driven = command.enabled,
    };
}

void estimator_step(struct estimator *estimator, const struct params *params,
                    const struct vessel *vessel, struct drive_command command, double step_s,
                    const struct report *reports, size_t report_count, struct events *events)
{
    struct heading_filter *heading = &estimator->heading;
    struct reckoning *reckoning = &estimator->position.reckoning;
    learn(estimator, vessel);
    const struct motion_step step = predict(estimator, command, step_s);
    heading_predict(heading, &step, params->estimator_wave_filter_s);
    const uint8_t compass_rank = heading->compass.rank;
    for (size_t index = 0; index < report_count; index++) {
        if (reports[index].kind == REPORT_HEADING || reports[index].kind == REPORT_TURN_RATE) {
            heading_take(heading, &reports[index], events);
        }
    }
    if (heading->compass.rank != compass_rank) {
        reckoning_change_instrument(reckoning);
    }
    const double *yaw = heading->yaw.kalman.state;
    const bool has_wind = heading->compass_s - estimator->wind_s < WIND_FRESH_S;
    reckoning_predict(reckoning, &step, yaw[YAW_HEADING] + yaw[YAW_WAVE] + estimator->north_rad,
                      has_wind ? estimator->wind : (struct vec2){0});
    for (size_t index = 0; index < report_count; index++) {
        if (reports[index].kind == REPORT_FIX) {
            take_fix(estimator, &reports[index], events);
        } else if (reports[index].kind == REPORT_WIND) {
            take_wind(estimator, &reports[index]);
        }
    }
    compass_check_step(&estimator->check, vessel, reckoning->ahead,
                       reckoning_velocity(reckoning, reckoning->ahead), command.throttle, step_s);
}

struct own_state estimator_state(const struct estimator *estimator)
{
    const struct foresight now = present(estimator);
    return (struct own_state){
        .position = now.position,
        .velocity =
            reckoning_velocity(&estimator->position.reckoning, vec2_polar(now.heading_rad, 1)),
        .current = now.drift,
        .heading_rad = now.heading_rad,
        .turn_rate_radps = now.motion.yaw_radps,
        .helm = now.motion.helm,
        .speed_mps = now.motion.surge_mps,
        .position_error_m = position_error_m(&estimator->position),
    };
}

struct foresight estimator_foresee(const struct estimator *estimator)
{
    struct foresight foresight = present(estimator);
    foresight_catch_up(&foresight, &estimator->pending);
    return foresight;
}

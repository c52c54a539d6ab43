#include "pilot/modes/leg_meter.h"

#include "planner/avoid/avoider.h"

#define DIVERSION_S 10.0 /* for an alteration to take the boat off the route */
#define FIRM_HELM 0.1
#define JUMP_M 6.0
#define CLEARANCE_LIMIT_M 1000.0
#define TRAFFIC_RANGE_M 500.0

static void add(struct mean *mean, double value)
{
    if (isfinite(value)) {
        mean->sum += value;
        mean->count++;
    }
}

static double mean_of(struct mean mean)
{
    return mean.count > 0 ? mean.sum / mean.count : NAN;
}

void leg_meter_start(struct leg_meter *leg_meter, const struct leg *leg,
                     const struct situation *situation)
{
    *leg_meter = (struct leg_meter){.running = true,
                                    .leg = *leg,
                                    .position = situation->own.position,
                                    .heading_rad = situation->own.heading_rad,
                                    .helm = leg_meter->helm};
    leg_meter->leg.clean = true;
    leg_meter->leg.start_s = situation->time_s;
    leg_meter->leg.straight_m = geo_distance_m(leg->from, leg->to);
    leg_meter->leg.passing_ratio = INFINITY;
    leg_meter->leg.clearance_m = CLEARANCE_LIMIT_M;
}

void leg_meter_take_route(struct leg_meter *leg_meter, const struct route *route)
{
    leg_meter->leg.planned_m = leg_meter->leg.planned_turning_rad = 0;
    double course_rad = NAN;
    for (size_t index = 1; index < route->point_count; index++) {
        const struct vec2 edge = vec2_sub(route->points[index], route->points[index - 1]);
        if (vec2_length(edge) > 0) {
            leg_meter->leg.planned_m += vec2_length(edge);
            leg_meter->leg.planned_turning_rad +=
                isnan(course_rad) ? 0 : fabs(angle_wrap(vec2_bearing_rad(edge) - course_rad));
            course_rad = vec2_bearing_rad(edge);
        }
    }
}

void leg_meter_take_report(struct leg_meter *leg_meter, const struct report *report,
                           const struct own_state *own)
{
    if (report->kind == REPORT_ATTITUDE) {
        add(&leg_meter->roll, report->attitude.roll_rad);
        add(&leg_meter->roll_squared, square(report->attitude.roll_rad));
        add(&leg_meter->pitch, report->attitude.pitch_rad);
        add(&leg_meter->pitch_squared, square(report->attitude.pitch_rad));
    } else if (report->kind == REPORT_WIND) {
        const struct wind_report *wind = &report->wind;
        const struct vec2 felt = vec2_polar(own->heading_rad + wind->from_rad, wind->speed_mps);
        add(&leg_meter->wind,
            wind->apparent ? vec2_distance(felt, own->velocity) : wind->speed_mps);
    }
}

void leg_meter_take_step(struct leg_meter *leg_meter, const struct own_state *own,
                         struct drive_command command, double step_s)
{
    struct leg *leg = &leg_meter->leg;
    /* By the position, since a weak drive biases the speed; along the course, so that noise
     * cancels. */
    const double moved_m = vec2_dot(vec2_sub(own->position, leg_meter->position), own->velocity) /
                           greater(vec2_length(own->velocity), 1e-3);
    leg->track_m += fabs(moved_m) < JUMP_M ? moved_m : vec2_length(own->velocity) * step_s;
    leg_meter->position = own->position;
    leg->turning_rad += fabs(angle_wrap(own->heading_rad - leg_meter->heading_rad));
    leg->helm_travel += fabs(command.steering - leg_meter->helm);
    if (fabs(command.steering) > FIRM_HELM) {
        leg->helm_reversals += command.steering * leg_meter->helm_side < 0;
        leg_meter->helm_side = command.steering;
    }
    leg_meter->heading_rad = own->heading_rad;
    leg_meter->helm = command.steering;
    add(&leg_meter->throttle, command.throttle);
}

void leg_meter_take_decision(struct leg_meter *leg_meter, const struct situation *situation,
                             const struct decision *decision)
{
    struct leg *leg = &leg_meter->leg;
    double near_count = 0;
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const double range_m = vec2_distance(target->position, situation->own.position);
        if (target->established) {
            leg->passing_ratio = lesser(range_m / target->passing_m, leg->passing_ratio);
            near_count += range_m < TRAFFIC_RANGE_M;
        }
    }
    if (leg->clearance_m > 0) {
        leg->clearance_m =
            waters_clearance_m(&situation->waters, situation->own.position, leg->clearance_m);
    }
    add(&leg_meter->traffic, near_count);
    add(&leg_meter->current, vec2_length(situation->own.current));
    /* Distance from the route says how well the boat steers only while it tries to be on it. */
    const bool avoiding =
        situation->target_count > 0 && avoider_departs(&situation->guidance, decision->steered);
    const double offset_m = fabs(situation->guidance.place.offset_m);
    leg_meter->diverted_s = avoiding ? situation->time_s : leg_meter->diverted_s;
    leg_meter->diverted = avoiding || (leg_meter->diverted &&
                                       (offset_m > situation->params->vessel_length_m ||
                                        situation->time_s - leg_meter->diverted_s < DIVERSION_S));
    if (!leg_meter->diverted || leg_meter->cross_track_squared.count == 0) {
        add(&leg_meter->cross_track_squared, square(offset_m));
    }
    add(&leg_meter->overridden, decision->overridden);
    add(&leg_meter->avoiding, avoiding);
}

/* About the mean, so that a list or a trim is not taken for waves. */
static double variance(struct mean values, struct mean squares)
{
    return clamp(mean_of(squares) - square(mean_of(values)), 0, INFINITY);
}

struct leg leg_meter_finish(struct leg_meter *leg_meter, bool arrived, double time_s)
{
    struct leg leg = leg_meter->leg;
    leg.arrived = arrived;
    leg.clean = leg.clean && arrived;
    leg.duration_s = time_s - leg.start_s;
    leg.cross_track_rms_m = sqrt(mean_of(leg_meter->cross_track_squared));
    leg.mean_throttle = mean_of(leg_meter->throttle);
    leg.guard_share = mean_of(leg_meter->overridden);
    leg.avoiding_share = mean_of(leg_meter->avoiding);
    leg.wave_motion_rad = sqrt(variance(leg_meter->roll, leg_meter->roll_squared) +
                               variance(leg_meter->pitch, leg_meter->pitch_squared));
    leg.wind_mps = mean_of(leg_meter->wind);
    leg.current_mps = mean_of(leg_meter->current);
    leg.traffic = mean_of(leg_meter->traffic);
    leg_meter->running = false;
    return leg;
}

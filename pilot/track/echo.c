#include "pilot/track/echo.h"

/* Standard deviations. A radar does not state them, so it is judged by how it reports. One that
 * rounds to hundredths of a mile is taken for a yacht's: a wide beam, tracks that it has smoothed
 * already, and a picture turned by a magnetic compass. Smoothing only moves the scatter from one
 * sweep to the next, so its figures are those of the echoes before it. */
static const struct echo_errors {
    double scatter_m;
    double bearing_rad;
    double twist_rad;
} fine = {4.5, 0.2 * DEGREE_RAD, 0.3 * DEGREE_RAD},
  coarse = {9.5, 0.8 * DEGREE_RAD, 2.4 * DEGREE_RAD};

#define COARSE_STEP_M (NAUTICAL_MILE_M / 100)
#define QUALITY_REPORTS 100.0 /* how many it is judged over */
#define WILD_SURPRISE 3.0     /* more than this is a manoeuvre, and says no more of the scatter */
#define MOST_EXTRA_SCATTER 25.0
#define SETTLED_SWEEPS 4

#define FIRST_VELOCITY_MPS 4.0 /* a radar's first estimates are wild */

#define SMOOTHING_S 4.0 /* how long a radar's own track takes to follow a shift */

struct echo_plot echo_read(struct echo_quality *quality, const struct viewpoint *viewpoint,
                           const struct report *report)
{
    const struct radar_report *radar = &report->radar;
    /* A position in place of a range is seldom finer. */
    const bool rounded = !(fabs(remainder(radar->range_m, COARSE_STEP_M)) > 0.01);
    quality->reports = lesser(quality->reports + 1, QUALITY_REPORTS);
    quality->coarse_share += (rounded - quality->coarse_share) / quality->reports;
    const struct echo_errors *errors = quality->coarse_share > 0.5 ? &coarse : &fine;

    struct vec2 sight = vec2_polar(radar->bearing_rad + viewpoint->north_rad, radar->range_m);
    if (isnan(sight.x)) {
        sight = vec2_sub(geo_project(viewpoint->plane, radar->position), viewpoint->own->position);
    }
    const struct plane_covariance scatter =
        covariance_plus(covariance_round(errors->scatter_m),
                        covariance_along(vec2_starboard(sight)), square(errors->bearing_rad));
    return (struct echo_plot){
        .time_s = report->time_s,
        .key = echo_key(report),
        .position = vec2_add(viewpoint->own->position, sight),
        .velocity = vec2_polar(radar->course_rad + viewpoint->north_rad, radar->speed_mps),
        .scatter = covariance_plus(scatter, scatter, quality->extra_scatter),
        .sight = sight,
        .twist_rad = errors->twist_rad,
        .smoothed = errors == &coarse,
    };
}

double echo_surprise(const struct echo_track *echo, const struct echo_plot *plot, double length_m)
{
    const struct track_estimate expected = track_at(&echo->track, plot->time_s);
    const struct plane_covariance error =
        covariance_add(covariance_add(expected.position_covariance, plot->scatter),
                       covariance_round(length_m / 8));
    return covariance_surprise(error, vec2_sub(plot->position, expected.position));
}

void echo_sharpen(struct echo_quality *quality, struct echo_track *echo, struct echo_plot *plot,
                  double sweep_s)
{
    if (plot->key != echo->key) {
        echo->last.count = 0;
    }
    if (plot->smoothed && vec2_length(plot->sight) > 0) {
        const struct smoothed_report report = {0, plot->time_s, plot->position, plot->velocity};
        plot->position = smoothing_undo(&quality->smoothing, &echo->last, report,
                                        vec2_starboard(vec2_unit(plot->sight)), sweep_s);
    }
}

void echo_learn_scatter(struct echo_quality *quality, const struct echo_track *echo,
                        const struct echo_plot *plot)
{
    if (echo->count >= SETTLED_SWEEPS) {
        /* In two dimensions the square of the surprise should average 2. */
        const double excess = square(lesser(echo_surprise(echo, plot, 0), WILD_SURPRISE)) / 2 - 1;
        quality->extra_scatter =
            clamp(quality->extra_scatter + (1 + quality->extra_scatter) * excess / QUALITY_REPORTS,
                  0, MOST_EXTRA_SCATTER);
    }
}

/* A compass's error changes with the heading, so the picture turns a little when the boat does. */
static void allow_for_turn(struct echo_track *echo, double heading_rad, double step_s)
{
    const double behind_rad = angle_wrap(heading_rad - echo->heading_rad);
    const double share = step_s / (step_s + SMOOTHING_S);
    echo->heading_rad = angle_wrap(echo->heading_rad + share * behind_rad);
    /* The shifts of one turn are all the same way. So their variances must add up to the square of
     * the whole, which is more than the sum of their squares. */
    const struct plane_covariance twist = covariance_along(echo->twist_m);
    track_doubt_position(&echo->track, covariance_plus((struct plane_covariance){0}, twist,
                                                       2 * share * square(behind_rad)));
}

void echo_take(struct echo_track *echo, const struct viewpoint *viewpoint,
               const struct echo_plot *plot)
{
    const double steady_mps2 = viewpoint->params->tracker_manoeuvre_mps2;
    struct track *track = &echo->track;
    echo->twist_m = vec2_scale(vec2_starboard(plot->sight), plot->twist_rad);
    if (echo->count == 0) {
        echo->heading_rad = viewpoint->own->heading_rad;
        track_start(track, plot->time_s, plot->position, plot->scatter, steady_mps2);
        if (vec2_length(plot->velocity) < TRACK_FASTEST_MPS) {
            track_measure(track, TRACK_VELOCITY, plot->velocity,
                          covariance_round(FIRST_VELOCITY_MPS));
        }
    } else {
        const double step_s = greater(plot->time_s - track->time_s, 0);
        track_advance(track, plot->time_s, steady_mps2);
        allow_for_turn(echo, viewpoint->own->heading_rad, step_s);
        track_measure(track, TRACK_POSITION, plot->position, plot->scatter);
    }
    const struct vec2 motion = vec2_sub(track->estimate.velocity, viewpoint->own->velocity);
    echo->twist_mps = vec2_scale(vec2_starboard(motion), plot->twist_rad);
    echo->key = plot->key;
    echo->count++;
}

struct track_estimate echo_at(const struct echo_track *echo, double time_s)
{
    struct track_estimate estimate = track_at(&echo->track, time_s);
    estimate.position_covariance =
        covariance_add(estimate.position_covariance, covariance_along(echo->twist_m));
    estimate.velocity_covariance =
        covariance_add(estimate.velocity_covariance, covariance_along(echo->twist_mps));
    return estimate;
}

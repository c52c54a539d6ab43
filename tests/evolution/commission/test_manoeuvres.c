#include "evolution/commission/manoeuvres.h"

#include "common/random.h"
#include "common/typical.h"
#include "tests/support/testing.h"

static struct mission mission;

static struct params draw_boat(struct random *random)
{
    static const char *const types[] = {"outboard", "rudder", "twin"};
    struct params params = params_default;
    typical_forget(&params);
    params.vessel_propulsion = types[random_index(random, COUNT_OF(types))];
    params.vessel_length_m = random_uniform(random, 2, 10);
    params.vessel_cruise_speed_mps =
        random_uniform(random, 0.3, 0.7) * sqrt(GRAVITY_MPS2 * params.vessel_length_m);
    typical_fill(&params);
    return params;
}

static void check_manoeuvres(const struct params *params, struct manoeuvres_area area,
                             struct vec2 from)
{
    const struct geo_plane plane = geo_plane_at(area.centre);
    struct vec2 course = {0};
    double time_s = 0;
    double to_port_rad = 0;
    double to_starboard_rad = 0;
    double slowest_mps = INFINITY;
    double held_s = 0;
    for (size_t index = 0; index < mission.waypoint_count; index++) {
        const struct waypoint *waypoint = &mission.waypoints[index];
        const struct vec2 to = geo_project(&plane, waypoint->position);
        assert_between(vec2_length(to), 0,
                       area.radius_m - params->safety_clearance_m -
                           params->vessel_turning_radius_m);
        assert_between(waypoint->speed_mps, 0.1, params->vessel_max_speed_mps);
        const double turn_rad = index ? vec2_angle_rad(course, vec2_sub(to, from)) : 0;
        to_port_rad = greater(-turn_rad, to_port_rad);
        to_starboard_rad = greater(turn_rad, to_starboard_rad);
        slowest_mps = lesser(waypoint->speed_mps, slowest_mps);
        held_s += waypoint->hold_s;
        time_s += vec2_distance(from, to) / waypoint->speed_mps + waypoint->hold_s;
        course = vec2_sub(to, from);
        from = to;
    }
    assert_between(time_s, 300, 600);
    assert_between(lesser(to_port_rad, to_starboard_rad), 1, M_PI);
    assert_between(slowest_mps, 0, params->vessel_cruise_speed_mps / 3);
    assert_between(held_s, 10, 120);
}

TEST(any_boat_gets_every_kind_of_manoeuvre_inside_any_circle_and_the_time)
{
    struct random random = random_stream(1, "manoeuvres");
    for (int trial = 0; trial < 500; trial++) {
        const struct params params = draw_boat(&random);
        const struct manoeuvres_area area = {
            {random_uniform(&random, -80, 80), random_uniform(&random, -180, 180)},
            manoeuvres_least_radius_m(&params) * exp(random_uniform(&random, 0, 2))};
        const struct geo_plane plane = geo_plane_at(area.centre);
        const struct vec2 boat = vec2_polar(trial, random_uniform(&random, 0, area.radius_m / 3));
        struct error error;
        mission.fence_count = mission.vertex_count = 0;
        assert_succeeds(manoeuvres_plan(&params, area, geo_unproject(&plane, boat),
                                        random_uniform(&random, -M_PI, M_PI), 600, &mission,
                                        &error),
                        error);
        assert_true(mission.fence_count == 1 && mission.fences[0].inclusion);
        assert_near(mission.fences[0].radius_m, area.radius_m, 0);
        check_manoeuvres(&params, area, boat);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_boat_gets_every_kind_of_manoeuvre_inside_any_circle_and_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

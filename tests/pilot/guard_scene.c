#include "tests/pilot/guard_scene.h"

struct guard_scene *guard_scene_open(void)
{
    static struct guard_scene scene;
    chart_destroy(scene.chart);
    scene = (struct guard_scene){.params = params_default};
    scene.situation = (struct situation){
        .time_s = 100, .params = &scene.params, .vessel = &scene.vessel, .targets = scene.targets};
    guard_scene_refit(&scene);
    guard_scene_set_way(&scene, 0, CRUISE_MPS, (struct vec2){0});
    return &scene;
}

void guard_scene_refit(struct guard_scene *scene)
{
    scene->vessel = vessel_from_params(&scene->params);
}

void guard_scene_set_way(struct guard_scene *scene, double heading_deg, double speed_mps,
                         struct vec2 current)
{
    struct own_state *own = &scene->situation.own;
    own->heading_rad = heading_deg * DEGREE_RAD;
    own->speed_mps = speed_mps;
    own->current = current;
    own->velocity = vec2_add(vec2_polar(own->heading_rad, speed_mps), current);
}

struct target *guard_scene_add(struct guard_scene *scene, struct vec2 position, double course_deg,
                               double speed_mps)
{
    struct target *target = &scene->targets[scene->situation.target_count++];
    *target = (struct target){.established = true,
                              .fixed = speed_mps == 0,
                              .position = position,
                              .velocity = vec2_polar(course_deg * DEGREE_RAD, speed_mps),
                              .ahead = vec2_polar(course_deg * DEGREE_RAD, 1),
                              .length_m = 20,
                              .beam_m = 4};
    return target;
}

void guard_scene_set_basin(struct guard_scene *scene, double west_m, double south_m, double east_m,
                           double north_m)
{
    const struct vec2 corners[] = {
        {west_m, south_m}, {east_m, south_m}, {east_m, north_m}, {west_m, north_m}};
    struct chart_builder *builder = chart_builder_create(&(struct geo_point){30, 122});
    chart_add(builder, &(struct chart_shape){CHART_COVERAGE, CHART_AREA, .ring_count = 1,
                                             .ring_sizes = &(uint32_t){4}, .vertices = corners});
    chart_destroy(scene->chart);
    scene->situation.waters.chart = scene->chart = chart_build(builder, &scene->params);
}

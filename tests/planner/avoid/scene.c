#include "tests/planner/avoid/scene.h"

#include "planner/avoid/encounter.h"

void scene_init(struct scene *scene)
{
    const struct manoeuvre north = {0, SCENE_SPEED_MPS};
    *scene = (struct scene){.params = params_default};
    scene->vessel = vessel_from_params(&scene->params);
    route_line_adopt(&scene->line,
                     &(struct route){.point_count = 2, .points = {{0, 0}, {0, 3000}}});
    scene->situation = (struct situation){
        .params = &scene->params,
        .vessel = &scene->vessel,
        .own = {.velocity = {0, SCENE_SPEED_MPS},
                .speed_mps = SCENE_SPEED_MPS,
                .position_error_m = 1},
        .guidance = {.wanted = north,
                     .line = &scene->line,
                     .arrival = {.speed_mps = SCENE_SPEED_MPS},
                     .closing_m = 30,
                     .fastest_mps = 1.4 * SCENE_SPEED_MPS,
                     .goal = {0, 3000},
                     .top_speed_mps = SCENE_SPEED_MPS,
                     .clear_m = 40,
                     .remaining_m = 3000},
        .previous = north,
        .targets = scene->targets,
    };
}

void scene_release(struct scene *scene)
{
    chart_destroy(scene->chart);
}

struct target *scene_add_vessel(struct scene *scene, struct vec2 position, double course_deg,
                                double speed_mps)
{
    struct target *target = &scene->targets[scene->situation.target_count++];
    *target = (struct target){
        .id = (uint32_t)scene->situation.target_count,
        .position = position,
        .velocity = vec2_polar(course_deg * DEGREE_RAD, speed_mps),
        .position_error_m = 2,
        .velocity_error_mps = 0.05,
        .established = true,
        .fixed = speed_mps == 0,
        .ahead = vec2_polar(course_deg * DEGREE_RAD, 1),
        .length_m = 20,
        .beam_m = 5,
        .size_known = true,
        .passing_m = 50,
    };
    target->encounter = encounter_follow(&(struct encounter_memory){0}, target, &scene->situation);
    return target;
}

void scene_set_obstacles(struct scene *scene, const struct vec2 *centres, size_t count,
                         double radius_m)
{
    struct chart_builder *builder = chart_builder_create(&(struct geo_point){30, 122});
    for (size_t index = 0; index < count; index++) {
        chart_add_obstacle(builder, centres[index], radius_m);
    }
    chart_destroy(scene->chart);
    scene->chart = chart_build(builder, &scene->params);
    scene->situation.waters.chart = scene->chart;
}

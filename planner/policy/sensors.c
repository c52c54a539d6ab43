#include "planner/policy/sensors.h"

#include <string.h>

#include "planner/chart/soundings.h"

/* In passing distances. */
#define REACH 8.0
#define PIXEL 1.0
#define VESSEL_RADIUS 0.5 /* of the vessel's own */

#define HALF_ROOM_M 0.25 /* is seen as a half */
#define FRAME_INTERVAL_S 4.0
#define PIXELS_ASTERN 3

struct echo {
    double range_m;
    const struct target *vessel; /* NULL for the chart, or for nothing */
};

static double reach_m(const struct situation *situation)
{
    return REACH * situation->params->safety_passing_distance_m;
}

static struct echo cast(const struct situation *situation, struct vec2 direction)
{
    const struct vec2 from = situation->own.position;
    struct echo echo = {waters_run_m(&situation->waters, from, direction, 0, reach_m(situation)),
                        NULL};
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        const struct vec2 offset = vec2_sub(target->position, from);
        const double along_m = vec2_dot(offset, direction);
        const double chord = square(VESSEL_RADIUS * target->passing_m) -
                             square(vec2_dot(offset, vec2_starboard(direction)));
        if (chord > 0 && along_m > 0 && along_m - sqrt(chord) < echo.range_m) {
            echo = (struct echo){greater(along_m - sqrt(chord), 0), target};
        }
    }
    return echo;
}

static float nearness_of(const struct situation *situation, double range_m)
{
    return (float)greater(1 - range_m / reach_m(situation), 0);
}

void sensors_scan(const struct situation *situation, float nearness[SCAN_BEAMS])
{
    for (size_t beam = 0; beam < SCAN_BEAMS; beam++) {
        const double angle_rad = M_PI * ((double)beam / (SCAN_BEAMS - 1) - 0.5);
        nearness[beam] = nearness_of(
            situation,
            cast(situation, vec2_polar(situation->own.heading_rad + angle_rad, 1)).range_m);
    }
}

static struct hit hit_of_echo(const struct situation *situation, struct vec2 direction,
                              struct echo echo)
{
    struct hit hit = {.nearness = nearness_of(situation, echo.range_m), .size = 1};
    if (echo.vessel) {
        const double closing_mps = -vec2_dot(echo.vessel->velocity, direction);
        hit.vessel = 1;
        hit.size = (float)lesser(echo.vessel->length_m / reach_m(situation), 1);
        hit.closing = (float)clamp(closing_mps / situation->guidance.top_speed_mps, -1, 1);
    }
    return hit;
}

/* This ray is as wide as the clearance, so that it finds what the boat would only graze. */
static struct hit sound(const struct situation *situation, struct vec2 direction, double limit_m)
{
    const struct params *params = situation->params;
    if (!situation->waters.chart) {
        return (struct hit){0};
    }
    const struct sounding met =
        soundings_tightest(situation->waters.chart, chart_hull_of(params), situation->own.position,
                           direction, params->safety_clearance_m, limit_m);
    return (struct hit){
        .nearness = met.room_m < INFINITY ? nearness_of(situation, met.range_m) : 0,
        .shoal = met.kind == CHART_SHOAL,
        .bridge = met.kind == CHART_BRIDGE,
        .room = (float)copysign(1 - 1 / (1 + fabs(met.room_m) / HALF_ROOM_M), met.room_m),
    };
}

/* Returns the row for the next hit. */
static struct hit *keep_hit(struct hit *row, struct hit hit, double angle_rad)
{
    if (!(hit.nearness > 0)) {
        return row;
    }
    *row = hit;
    row->across = (float)sin(angle_rad);
    row->ahead = (float)cos(angle_rad);
    return row + 1;
}

void sensors_hits(const struct situation *situation, struct hit hits[HIT_ROWS])
{
    static const double angles_deg[RAY_COUNT] = {-90, -70, -45, -20, 0, 20, 45, 70, 90};
    memset(hits, 0, HIT_ROWS * sizeof *hits);
    struct hit *soundings = hits + RAY_COUNT;
    for (size_t ray = 0; ray < RAY_COUNT; ray++) {
        const double angle_rad = angles_deg[ray] * DEGREE_RAD;
        const struct vec2 direction = vec2_polar(situation->own.heading_rad + angle_rad, 1);
        const struct echo echo = cast(situation, direction);
        hits = keep_hit(hits, hit_of_echo(situation, direction, echo), angle_rad);
        soundings = keep_hit(soundings, sound(situation, direction, echo.range_m), angle_rad);
    }
}

/* Where the picture lies on the water. Pixel (0, 0) is the one astern to port. */
struct canvas {
    struct vec2 corner;
    struct vec2 ahead;
    struct vec2 abeam;
    double pixel_m;
    float (*pixels)[PICTURE_SIDE][PICTURE_FRAMES];
};

/* Open water around one pixel vouches for the next few. */
static void paint_chart(const struct canvas *canvas, const struct waters *waters)
{
    const double pixel_m = canvas->pixel_m;
    for (size_t row = 0; row < PICTURE_SIDE; row++) {
        const struct vec2 start = vec2_along(canvas->corner, canvas->ahead, (double)row * pixel_m);
        for (size_t column = 0; column < PICTURE_SIDE;) {
            const struct vec2 centre = vec2_along(start, canvas->abeam, (double)column * pixel_m);
            const double clear = waters_clearance_m(waters, centre, 4 * pixel_m) / pixel_m;
            for (size_t frame = 0; frame < PICTURE_FRAMES; frame++) {
                canvas->pixels[row][column][frame] = (float)clamp(clear - 0.5, -1, 0);
            }
            column += clear > 1.5 ? (size_t)(clear + 0.5) : 1;
        }
    }
}

static void paint_vessel(const struct canvas *canvas, struct vec2 position, size_t frame)
{
    const struct vec2 offset = vec2_sub(position, canvas->corner);
    const double up = vec2_dot(offset, canvas->ahead) / canvas->pixel_m;
    const double right = vec2_dot(offset, canvas->abeam) / canvas->pixel_m;
    if (!(up >= 0 && up < PICTURE_SIDE - 1 && right >= 0 && right < PICTURE_SIDE - 1)) {
        return;
    }
    for (size_t row = (size_t)up; row <= (size_t)up + 1; row++) {
        for (size_t column = (size_t)right; column <= (size_t)right + 1; column++) {
            const double share = (1 - fabs(up - (double)row)) * (1 - fabs(right - (double)column));
            float *pixel = &canvas->pixels[row][column][frame];
            *pixel = (float)lesser(*pixel + share, 1);
        }
    }
}

void sensors_picture(const struct situation *situation,
                     float pixels[PICTURE_SIDE][PICTURE_SIDE][PICTURE_FRAMES])
{
    const double pixel_m = PIXEL * situation->params->safety_passing_distance_m;
    const struct vec2 ahead = vec2_polar(situation->own.heading_rad, 1);
    const struct vec2 abeam = vec2_starboard(ahead);
    const struct vec2 astern = vec2_along(situation->own.position, ahead, -PIXELS_ASTERN * pixel_m);
    const struct canvas canvas = {vec2_along(astern, abeam, -(PICTURE_SIDE - 1) * pixel_m / 2),
                                  ahead, abeam, pixel_m, pixels};
    memset(pixels, 0, PICTURE_SIDE * sizeof *pixels);
    paint_chart(&canvas, &situation->waters);
    for (size_t index = 0; index < situation->target_count; index++) {
        const struct target *target = &situation->targets[index];
        for (size_t frame = 0; frame < PICTURE_FRAMES; frame++) {
            const double ago_s = (double)frame * FRAME_INTERVAL_S;
            paint_vessel(&canvas, vec2_along(target->position, target->velocity, -ago_s), frame);
        }
    }
}

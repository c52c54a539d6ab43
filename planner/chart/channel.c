#include "planner/chart/channel.h"

#include "planner/chart/parts.h"

#define WIDEST_FAIRWAY_M 2000.0
#define FACING_COSINE 0.82 /* of 35 degrees, which lets a channel flare and bend */
#define ALONG_COSINE 0.64  /* of 50 degrees */
#define ABEAM_COSINE 0.3   /* what lies more nearly ahead or astern is the end of a channel */
#define ON_HAZARD_M 0.5

struct side_sighting {
    double distance_m; /* INFINITY if there is none */
    struct vec2 direction;
};

/* The nearest that lies abeam, within reach. `abeam` is a unit vector. */
static struct side_sighting side_within(const struct grid *sides, struct vec2 point,
                                        struct vec2 abeam, double least_cosine, double reach_m)
{
    struct side_sighting side = {.distance_m = INFINITY};
    struct grid_scan scan = grid_scan_box(sides, chart_box_around(point, reach_m));
    for (const struct edge *edge; (edge = grid_scan_next(&scan));) {
        const double distance_m = edge_distance_m(edge, point);
        if (distance_m > 0 && distance_m < reach_m && !vec2_equal(edge->a, edge->b)) {
            const struct vec2 direction = vec2_unit(vec2_sub(edge_nearest(edge, point), point));
            if (vec2_dot(direction, abeam) >= least_cosine) {
                side = (struct side_sighting){distance_m, direction};
                reach_m = distance_m;
            }
        }
    }
    return side;
}

/* Most sides are near, and a small box holds far fewer edges. */
static struct side_sighting side_of(const struct grid *sides, struct vec2 point, struct vec2 abeam,
                                    double least_cosine, double reach_m)
{
    const struct side_sighting near = side_within(sides, point, abeam, least_cosine, reach_m / 4);
    return isfinite(near.distance_m) ? near
                                     : side_within(sides, point, abeam, least_cosine, reach_m);
}

struct cutting {
    struct vec2 point;
    struct vec2 starboard;         /* of the direction that was asked for */
    struct side_sighting sides[2]; /* what was found to port and to starboard */
};

static bool runs_along(const struct cutting *cutting)
{
    const struct vec2 across = vec2_sub(cutting->sides[1].direction, cutting->sides[0].direction);
    return vec2_dot(vec2_unit(across), cutting->starboard) >= ALONG_COSINE;
}

/* One side gives the channel's direction, and the other must face it. The nearer is tried first,
 * but it may be a pier's flank or the end of a fairway. */
static bool find_sides(struct cutting *cutting, const struct grid *port,
                       const struct grid *starboard, double widest_m)
{
    const struct grid *grids[2] = {port, starboard};
    struct side_sighting nearest[2];
    for (int hand = 0; hand < 2; hand++) {
        const struct vec2 abeam = vec2_scale(cutting->starboard, hand ? 1 : -1);
        nearest[hand] = side_of(grids[hand], cutting->point, abeam, ABEAM_COSINE, widest_m);
        if (isinf(nearest[hand].distance_m)) {
            return false;
        }
    }
    int hand = nearest[1].distance_m < nearest[0].distance_m;
    for (int tries = 0; tries < 2; tries++, hand = !hand) {
        cutting->sides[hand] = nearest[hand];
        cutting->sides[!hand] =
            side_of(grids[!hand], cutting->point, vec2_scale(nearest[hand].direction, -1),
                    FACING_COSINE, widest_m - nearest[hand].distance_m);
        if (isfinite(cutting->sides[!hand].distance_m) && runs_along(cutting)) {
            return true;
        }
    }
    return false;
}

/* Where a chart merely ends, there is no bank. */
static bool are_banks(const struct chart *chart, const struct cutting *cutting)
{
    for (int hand = 0; hand < 2; hand++) {
        const struct side_sighting *side = &cutting->sides[hand];
        const struct vec2 shore = vec2_along(cutting->point, side->direction, side->distance_m);
        if (chart_hazard_distance_m(chart, shore, ON_HAZARD_M) >= ON_HAZARD_M) {
            return false;
        }
    }
    return true;
}

/* A fairway, or the line of its marks, may be drawn over water that is too shallow for this hull,
 * so of several channels the narrowest counts. */
static void keep_narrowest(const struct cutting *cutting, struct channel_cut *cut)
{
    const struct side_sighting *sides = cutting->sides;
    const struct channel_cut offered = {vec2_unit(vec2_sub(sides[1].direction, sides[0].direction)),
                                        sides[0].distance_m, sides[1].distance_m};
    if (channel_width_m(&offered) < channel_width_m(cut)) {
        *cut = offered;
    }
}

bool channel_cut_at(const struct chart *chart, struct vec2 point, struct vec2 direction,
                    struct channel_cut *cut)
{
    const struct channels *channels = &chart->channels;
    const struct grid *fairways = &channels->fairways.edges;
    const struct grid *marks[2] = {&channels->port_marks, &channels->starboard_marks};
    struct cutting cutting = {.point = point, .starboard = vec2_starboard(direction)};
    *cut = (struct channel_cut){.port_m = INFINITY};
    if (region_contains(&channels->fairways.coverage, point) &&
        find_sides(&cutting, fairways, fairways, WIDEST_FAIRWAY_M)) {
        keep_narrowest(&cutting, cut);
    }
    for (int outbound = 0; outbound < 2; outbound++) {
        if (find_sides(&cutting, marks[outbound], marks[!outbound], CHANNEL_WIDEST_M)) {
            keep_narrowest(&cutting, cut);
        }
    }
    if (channels->has_banks &&
        find_sides(&cutting, chart_edges(chart), chart_edges(chart), CHANNEL_WIDEST_M) &&
        are_banks(chart, &cutting)) {
        keep_narrowest(&cutting, cut);
    }
    return isfinite(cut->port_m);
}

double channel_none_within_m(const struct chart *chart, struct vec2 point, double limit_m)
{
    const struct channels *channels = &chart->channels;
    const double half_m = CHANNEL_WIDEST_M / 2;
    double side_m = grid_distance_m(&channels->port_marks, point, limit_m + half_m);
    side_m = grid_distance_m(&channels->starboard_marks, point, side_m);
    if (channels->has_banks) {
        side_m = grid_distance_m(chart_edges(chart), point, side_m);
    }
    return region_contains(&channels->fairways.coverage, point)
               ? 0
               : grid_distance_m(&channels->fairways.edges, point, greater(side_m - half_m, 0));
}

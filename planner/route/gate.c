#include "planner/route/gate.h"

#include <assert.h>

#include "common/memory.h"
#include "planner/route/route.h"

/* A path is wanted between these shares of a channel's width from its starboard side. */
#define OUTER_SHARE 0.2
#define INNER_SHARE 0.25
/* Beyond the least margin: a boat that is steered along the margin itself is often within it. */
#define STEERING_M 2.0
#define EASING_SLOPE 0.3 /* across a channel, for each metre along it */
/* Anything shorter than this, or than this share of its width, is a gap and no channel. */
#define SHORTEST_M 80.0
#define SHORTEST_WIDTHS 0.6
/* A path may leave its line this far before a channel, and at the channel's mouth it may come as
 * near to things as within it. */
#define APPROACH_M 600.0
#define MOUTH_M 100.0
#define COURSE_REACH_M 30.0 /* a gate lies across the mean course over this much, either way */

/* Each corner has a gate. Between gates, an obstacle's margin bulges by less than STEERING_M. */
static struct gates place_along(const struct route_problem *problem, const struct path *path)
{
    const double step_m = clamp(2 * sqrt(STEERING_M * problem->least_margin_m), 4, 25);
    struct gates gates = {0};
    double along_m = 0;
    for (size_t i = 0; i < path->count; i++) {
        const struct vec2 leg = vec2_sub(path->points[i + (i + 1 < path->count)], path->points[i]);
        const double leg_m = vec2_length(leg);
        double done_m = 0;
        do {
            const struct vec2 point = vec2_along(path->points[i], leg, done_m / greater(leg_m, 1));
            gates.items =
                memory_grow(gates.items, &gates.capacity, gates.count + 1, sizeof *gates.items);
            gates.items[gates.count++] = (struct gate){
                .point = point, .along_m = along_m + done_m, .is_corner = done_m == 0};
            done_m += step_m + channel_none_within_m(problem->waters.chart, point, leg_m - done_m);
        } while (done_m < leg_m);
        along_m += leg_m;
    }
    return gates;
}

static void cut_across(const struct chart *chart, struct gates *gates)
{
    const struct gate *behind = gates->items;
    const struct gate *ahead = gates->items;
    const struct gate *last = &gates->items[gates->count - 1];
    for (struct gate *gate = gates->items; gate <= last; gate++) {
        while (behind < last && behind[1].along_m <= gate->along_m - COURSE_REACH_M) {
            behind++;
        }
        while (ahead < last && ahead->along_m < gate->along_m + COURSE_REACH_M) {
            ahead++;
        }
        const struct vec2 course =
            vec2_polar(vec2_bearing_rad(vec2_sub(ahead->point, behind->point)), 1);
        gate->starboard = vec2_starboard(course);
        gate->in_channel = channel_cut_at(chart, gate->point, course, &gate->cut);
    }
}

/* Gates in a row. */
struct gate_row {
    struct gate *first;
    struct gate *end; /* after the last */
};

/* Moves on to the next stretch in a channel. One of zeros is before them all. */
static bool next_channel(const struct gates *gates, struct gate_row *stretch)
{
    const struct gate *end = &gates->items[gates->count];
    struct gate *gate = stretch->end ? stretch->end : gates->items;
    while (gate < end && !gate->in_channel) {
        gate++;
    }
    stretch->first = gate;
    while (gate < end && gate->in_channel) {
        gate++;
    }
    stretch->end = gate;
    return stretch->first < end;
}

/* Returns whether a channel is left. */
static bool drop_gaps(struct gates *gates)
{
    bool left = false;
    for (struct gate_row stretch = {0}; next_channel(gates, &stretch);) {
        double narrowest_m = INFINITY;
        for (const struct gate *gate = stretch.first; gate < stretch.end; gate++) {
            narrowest_m = lesser(channel_width_m(&gate->cut), narrowest_m);
        }
        const bool is_channel = stretch.end[-1].along_m - stretch.first->along_m >=
                                greater(SHORTEST_M, SHORTEST_WIDTHS * narrowest_m);
        for (struct gate *gate = stretch.first; gate < stretch.end; gate++) {
            gate->in_channel = is_channel;
        }
        left |= is_channel;
    }
    return left;
}

/* Gates that lie across the path meet inside its corners. Those across the channel do not, once
 * the raggedness of the banks is averaged out. */
static void square_to_channel(struct gate_row stretch)
{
    for (struct gate *gate = stretch.first; gate < stretch.end; gate++) {
        const double reach_m = channel_width_m(&gate->cut) / 2;
        const struct gate *other = gate;
        while (other > stretch.first && gate->along_m - other[-1].along_m < reach_m) {
            other--;
        }
        struct vec2 sum = {0};
        for (; other < stretch.end && other->along_m - gate->along_m < reach_m; other++) {
            sum = vec2_add(sum, other->cut.starboard);
        }
        const double least_cosine = 0.7; /* at a junction, the mean is of two channels */
        gate->starboard = vec2_dot(sum, gate->cut.starboard) > least_cosine * vec2_length(sum)
                              ? vec2_unit(sum)
                              : gate->cut.starboard;
    }
}

/* The open water on a gate's line, around an offset. */
static struct gate_span open_span(const struct route_problem *problem, const struct gate *gate,
                                  double offset_m, double margin_m)
{
    const struct vec2 from = gate_point(gate, offset_m);
    const double limit_m = gate->in_channel ? 2 * channel_width_m(&gate->cut) : APPROACH_M;
    return (struct gate_span){
        offset_m - waters_run_m(&problem->waters, from, vec2_scale(gate->starboard, -1), margin_m,
                                limit_m),
        offset_m + waters_run_m(&problem->waters, from, gate->starboard, margin_m, limit_m)};
}

static double steering_margin_m(const struct route_problem *problem)
{
    return problem->least_margin_m + STEERING_M;
}

/* Between channels a gate is all the open water, and far from them it is the path's own point. */
static void open_approaches(const struct route_problem *problem, const struct scheme *scheme,
                            struct gates *gates)
{
    struct gate_row next = {0};
    bool more = next_channel(gates, &next);
    double left_at_m = -INFINITY;
    for (struct gate *gate = gates->items; gate < &gates->items[gates->count]; gate++) {
        if (more && gate == next.end) {
            left_at_m = gate[-1].along_m;
            more = next_channel(gates, &next);
        }
        const double apart_m = lesser(gate->along_m - left_at_m,
                                      more ? next.first->along_m - gate->along_m : INFINITY);
        if (!gate->in_channel && apart_m < APPROACH_M && !scheme_holds(scheme, gate->point)) {
            const double margin_m =
                greater(apart_m < MOUTH_M ? 0 : problem->margin_m, steering_margin_m(problem));
            gate->wanted = open_span(problem, gate, 0, margin_m);
        }
    }
}

/* The room that a path leaves between itself and each side of a channel. */
struct gate_room {
    double port_m;
    double starboard_m;
};

/* How far across the channel one metre along the gate goes. */
static double slant_of(const struct gate *gate)
{
    return vec2_dot(gate->starboard, gate->cut.starboard);
}

/* The least room to each side that rule 9 asks for. A narrow channel takes the room for steering
 * that routes have elsewhere, until the path is a third of the way across. */
static struct gate_room room_by_rule(const struct route_problem *problem, const struct gate *gate)
{
    const double whole_m = channel_width_m(&gate->cut);
    const double roomy_m = lesser(ROUTE_ROOMY_CLEARANCE * problem->least_margin_m, whole_m / 3);
    const double off_m = lesser(greater(roomy_m, steering_margin_m(problem)), whole_m / 2);
    return (struct gate_room){whole_m - greater(off_m, INNER_SHARE * whole_m),
                              greater(off_m, OUTER_SHARE * whole_m)};
}

static struct gate_span span_of(const struct gate *gate, struct gate_room room)
{
    return (struct gate_span){(room.port_m - gate->cut.port_m) / slant_of(gate),
                              (gate->cut.starboard_m - room.starboard_m) / slant_of(gate)};
}

/* Leaves the open water in each gate. Where something lies between the path and its place, and the
 * place is clear all the way past it, that is the water on the other side of the thing. */
static void find_open_water(const struct route_problem *problem, struct gate_row stretch)
{
    const double margin_m = steering_margin_m(problem);
    struct gate *parted = stretch.first; /* since when something has lain between */
    bool clear = true;
    for (struct gate *gate = stretch.first; gate < stretch.end; gate++) {
        const double place_m = span_of(gate, room_by_rule(problem, gate)).low_m;
        gate->wanted = open_span(problem, gate, 0, margin_m);
        if (gate->wanted.high_m < place_m - STEERING_M) {
            clear &= waters_clearance_m(&problem->waters, gate_point(gate, place_m), margin_m) >=
                     margin_m - STEERING_M / 2;
            continue;
        }
        for (; clear && parted < gate; parted++) {
            const double beyond_m = span_of(parted, room_by_rule(problem, parted)).low_m;
            parted->wanted = open_span(problem, parted, beyond_m, margin_m);
        }
        parted = gate + 1;
        clear = true;
    }
}

/* No more room is asked for than can be gained in the distance from somewhere that has less. */
static void ease(struct gate_room *room, struct gate_room there, double distance_m)
{
    room->port_m = lesser(there.port_m + EASING_SLOPE * distance_m, room->port_m);
    room->starboard_m = lesser(there.starboard_m + EASING_SLOPE * distance_m, room->starboard_m);
}

static void ease_from_end(struct gate_room *room, const struct gate *gate, const struct gate *end)
{
    const double aside_m = vec2_dot(vec2_sub(end->point, gate->point), gate->cut.starboard);
    const struct gate_room there = {greater(gate->cut.port_m + aside_m, 0),
                                    greater(gate->cut.starboard_m - aside_m, 0)};
    ease(room, there, fabs(gate->along_m - end->along_m));
}

/* Easing the room from each side, and not the offset from the path, follows bends and goes straight
 * past bays. */
static void narrow_to_rule(const struct route_problem *problem, const struct gates *gates,
                           struct gate_row stretch)
{
    struct gate *gate = stretch.first;
    const size_t count = (size_t)(stretch.end - gate);
    struct gate_room *rooms = memory_new(count, sizeof *rooms);
    for (size_t i = 0; i < count; i++) {
        rooms[i] = room_by_rule(problem, &gate[i]);
        const double slant = slant_of(&gate[i]);
        const struct gate_room most = {gate[i].cut.port_m + slant * gate[i].wanted.high_m,
                                       gate[i].cut.starboard_m - slant * gate[i].wanted.low_m};
        ease(&rooms[i], most, 0);
    }
    ease_from_end(&rooms[0], gate, gates->items);
    ease_from_end(&rooms[count - 1], &gate[count - 1], &gates->items[gates->count - 1]);
    for (size_t i = 1; i < count; i++) {
        ease(&rooms[i], rooms[i - 1], gate[i].along_m - gate[i - 1].along_m);
    }
    for (size_t i = count - 1; i > 0; i--) {
        ease(&rooms[i - 1], rooms[i], gate[i].along_m - gate[i - 1].along_m);
    }
    for (size_t i = 0; i < count; i++) {
        const struct gate_span open = gate[i].wanted;
        const struct gate_span span = span_of(&gate[i], rooms[i]);
        gate[i].wanted = (struct gate_span){clamp(span.low_m, open.low_m, open.high_m),
                                            clamp(span.high_m, open.low_m, open.high_m)};
    }
    free(rooms);
}

struct gates gates_lay(const struct route_problem *problem, const struct path *path)
{
    assert(path->count > 0);
    struct gates gates = place_along(problem, path);
    cut_across(problem->waters.chart, &gates);
    return gates;
}

bool gates_open(const struct route_problem *problem, const struct scheme *scheme,
                struct gates *gates)
{
    if (!drop_gaps(gates)) {
        return false;
    }
    open_approaches(problem, scheme, gates);
    for (struct gate_row stretch = {0}; next_channel(gates, &stretch);) {
        square_to_channel(stretch);
        find_open_water(problem, stretch);
        narrow_to_rule(problem, gates, stretch);
    }
    gates->items[0].wanted = gates->items[gates->count - 1].wanted = (struct gate_span){0};
    return true;
}

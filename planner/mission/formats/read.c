#include "planner/mission/formats/read.h"

#include <string.h>
#include <strings.h>

#include "common/quote.h"
#include "common/text.h"
#include "common/text_file.h"
#include "planner/mission/formats/readers.h"
#include "planner/mission/formats/simplify.h"

#define ROUTES_LISTED 8

/* Mission Planner saves .txt files, and so do spreadsheets. */
static bool read_text(struct draft *draft, struct error *error)
{
    char *text = text_file_read(draft->path, error);
    if (!text) {
        return false;
    }
    const bool waypoint_list = strcasestr(text, MISSION_WPL_HEADING);
    free(text);
    return waypoint_list ? mission_read_wpl(draft, error) : mission_read_csv(draft, error);
}

static const struct {
    const char *extension;
    bool (*read)(struct draft *draft, struct error *error);
} formats[] = {
    {".yaml", mission_read_yaml},       {".yml", mission_read_yaml},
    {".gpx", mission_read_gpx},         {".kml", mission_read_kml},
    {".kmz", mission_read_kmz},         {".plan", mission_read_plan},
    {".waypoints", mission_read_wpl},   {".csv", mission_read_csv},
    {".tsv", mission_read_csv},         {".txt", read_text},
    {".geojson", mission_read_geojson},
};

static bool read_format(struct draft *draft, struct error *error)
{
    const char *extension = strrchr(draft->path, '.');
    for (size_t index = 0; extension && index < COUNT_OF(formats); index++) {
        if (strcasecmp(extension, formats[index].extension) == 0) {
            return formats[index].read(draft, error);
        }
    }
    error_set(error, ERROR_INPUT, "%s: not a mission file; its name must end with", draft->path);
    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        text_append(error->message, sizeof error->message, " %s", formats[index].extension);
    }
    return false;
}

/* Many programs write a route twice: as a line, and as points that carry the details. */
static void merge_repeated_points(struct draft *draft)
{
    if (draft->route_count != 1 || draft->routed.count != draft->loose.count) {
        return;
    }
    for (size_t index = 0; index < draft->loose.count; index++) {
        if (!draft_same_position(draft->routed.items[index].position,
                                 draft->loose.items[index].position)) {
            return;
        }
    }
    for (size_t index = 0; index < draft->loose.count; index++) {
        const struct waypoint *details = &draft->loose.items[index];
        struct waypoint *waypoint = &draft->routed.items[index];
        waypoint->speed_mps = isnan(details->speed_mps) ? waypoint->speed_mps : details->speed_mps;
        waypoint->hold_s = details->hold_s;
    }
    draft->loose.count = 0;
}

/* Leaves the list of routes with no empty one, and with the loose points last. */
static void close_routes(struct draft *draft)
{
    merge_repeated_points(draft);
    draft_begin_route(draft, DRAFT_LOOSE);
    draft->routes[draft->route_count - 1] =
        (struct draft_route){DRAFT_LOOSE, "waypoints", .count = draft->loose.count};
    draft->route_count -= draft->loose.count == 0;
}

static bool refuse_choice(const struct draft *draft, const char *problem, struct error *error)
{
    static const char *const kind_names[] = {
        [DRAFT_ROUTE] = "route", [DRAFT_TRACK] = "track", [DRAFT_LOOSE] = "loose"};
    error_set(error, ERROR_INPUT, "%s: %s; choose with --route NAME or NUMBER among", draft->path,
              problem);
    for (size_t index = 0; index < draft->route_count && index < ROUTES_LISTED; index++) {
        const struct draft_route *route = &draft->routes[index];
        text_append(error->message, sizeof error->message, "%s %zu '%s' (%s, %zu points)",
                    index ? "," : "", index + 1, route->name, kind_names[route->kind],
                    route->count);
    }
    if (draft->route_count > ROUTES_LISTED) {
        text_append(error->message, sizeof error->message, " and %zu more",
                    draft->route_count - ROUTES_LISTED);
    }
    return false;
}

static bool choose_route(const struct draft *draft, const struct draft_route **chosen,
                         struct error *error)
{
    const char *wanted = draft->options->route;
    *chosen = draft->routes;
    if (!wanted[0]) {
        if (draft->route_count > 1 && draft->routes[1].kind != DRAFT_LOOSE) {
            return refuse_choice(draft, "holds several routes", error);
        }
        if (draft->route_count > 1) {
            draft_note(draft, "left out %zu loose waypoints; --route waypoints takes them instead",
                       draft->loose.count);
        }
        return true;
    }
    size_t matches = 0;
    for (size_t index = 0; index < draft->route_count; index++) {
        if (strcasecmp(draft->routes[index].name, wanted) == 0) {
            *chosen = &draft->routes[index];
            matches++;
        }
    }
    double number = 0;
    if (matches != 1 && text_to_number(wanted, &number) && number == floor(number) && number >= 1 &&
        number <= (double)draft->route_count) {
        *chosen = &draft->routes[(size_t)number - 1];
        return true;
    }
    return matches == 1 ||
           refuse_choice(draft, matches ? "several routes have that name" : "has no such route",
                         error);
}

static bool take_route(struct draft *draft, struct error *error)
{
    struct mission *mission = draft->mission;
    const struct draft_route *route = NULL;
    if (!choose_route(draft, &route, error)) {
        return false;
    }
    struct waypoint *waypoints =
        route->kind == DRAFT_LOOSE ? draft->loose.items : &draft->routed.items[route->first];
    const double tolerance_m = draft->options->simplify_m;
    const size_t count =
        tolerance_m > 0 ? simplify_waypoints(waypoints, route->count, tolerance_m) : route->count;
    if (count > MISSION_MAX_WAYPOINTS) {
        return error_input(error, "%s: %zu waypoints; the limit is %d, so thin them with %s",
                           draft->path, count, MISSION_MAX_WAYPOINTS,
                           tolerance_m > 0 ? "a larger --simplify" : "--simplify METRES");
    }
    if (route->kind == DRAFT_LOOSE) {
        draft_note(draft, "took the %zu loose waypoints in the order of the file", route->count);
    } else if (route->name[0]) {
        text_format(mission->name, sizeof mission->name, "%s", route->name);
    }
    if (count < route->count) {
        draft_note(draft, "thinned %zu points to %zu", route->count, count);
    }
    memcpy(mission->waypoints, waypoints, count * sizeof *waypoints);
    mission->waypoint_count = count;
    mission->return_home = route->return_home;
    mission->return_speed_mps = route->return_speed_mps;
    return true;
}

static bool read_mission(struct draft *draft, struct error *error)
{
    if (!read_format(draft, error)) {
        return false;
    }
    close_routes(draft);
    if (draft->route_count) {
        return take_route(draft, error);
    }
    if (!draft->mission->fence_count) {
        return error_input(error, "%s: holds no route, track, waypoint or fence", draft->path);
    }
    return draft->options->fences_suffice ||
           error_input(error, "%s: holds fences and no waypoints; add it to a mission with --fence",
                       draft->path);
}

static bool add_fences(struct draft *draft, struct error *error)
{
    struct mission *mission = draft->mission;
    const size_t fences_before = mission->fence_count;
    if (!read_format(draft, error)) {
        return false;
    }
    if (mission->fence_count == fences_before) {
        return error_input(error, "%s: holds no fence", draft->path);
    }
    if (draft->routed.count + draft->loose.count) {
        draft_note(draft, "took only the fences, and left out %zu waypoints",
                   draft->routed.count + draft->loose.count);
    }
    return true;
}

static void name_after_file(struct mission *mission, const char *path)
{
    const char *base = basename(path);
    quote_plain(mission->name, sizeof mission->name, base);
    const char *dot = strrchr(base, '.');
    if (dot && (size_t)(dot - base) < sizeof mission->name) {
        mission->name[dot - base] = '\0';
    }
}

bool mission_read(const char *path, const struct mission_options *options, struct mission *mission,
                  struct error *error)
{
    static const struct mission_options defaults;
    options = options ? options : &defaults;
    memset(mission, 0, sizeof *mission);
    name_after_file(mission, path);

    struct draft draft = {.path = path, .options = options, .mission = mission};
    struct draft fences = {.path = options->fence, .options = options, .mission = mission};
    const bool read =
        read_mission(&draft, error) && (!fences.path[0] || add_fences(&fences, error));
    draft_release(&draft);
    draft_release(&fences);
    if (!read) {
        quote_plain(error->message, sizeof error->message, error->message);
    }
    return read;
}

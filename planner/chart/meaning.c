#include "planner/chart/meaning.h"

#include <strings.h>

#include "common/json.h"
#include "common/text.h"
#include "common/units.h"

#define MAX_RADIUS_M 1e5
/* Maps give piers and pens such widths. In metres, feet or pixels, the clearance covers them. */
#define SMALL_WIDTH 10

/* The property that holds each kind's value. It adds that kind to the one that is named. */
static const char *const value_names[CHART_KIND_COUNT] = {
    [CHART_SHOAL] = "depth_m",
    [CHART_BRIDGE] = "clearance_m",
    [CHART_SLOW] = "speed_mps",
};

/* NaN if it is absent or empty. Tables often hold their numbers as text. */
static bool read_number(const json_t *properties, const char *name, double *number,
                        struct error *error)
{
    const json_t *value = json_property(properties, name);
    const char *text = json_string_value(value);
    *number = json_measure_value(value);
    if (!value || json_is_number(value) || (text && (!text[0] || text_to_number(text, number)))) {
        return true;
    }
    return error_input(error, "%s must be a number, such as 2.5", name);
}

/* Only a depth says what a shape is. An island can have a clearance to keep from it, or a speed to
 * pass it at, and must not become a bridge or a slow zone by that. */
static bool check_values(const struct meaning *meaning, bool named, struct error *error)
{
    const bool solid = meaning->plain_hazard || meaning->is[CHART_LAND] ||
                       meaning->is[CHART_OBSTACLE] || meaning->is[CHART_RESTRICTED];
    if (meaning->values[CHART_BRIDGE] > 0 && (solid || !named)) {
        return error_input(error,
                           "clearance_m is the height under a bridge; add \"kind\": \"bridge\", or "
                           "for a distance to keep from a hazard, rename it radius_m");
    }
    if (meaning->is[CHART_SLOW] && !named && !meaning->is[CHART_SHOAL]) {
        return error_input(error, "speed_mps does not say whether this is water; add \"kind\": "
                                  "\"slow\" if it is, or \"kind\": \"land\"");
    }
    return !meaning->is[CHART_SLOW] || meaning->values[CHART_SLOW] > 0 ||
           error_input(error, "a slow zone needs a speed_mps above 0");
}

static bool read_flow(struct meaning *meaning, const json_t *properties, struct error *error)
{
    double degrees;
    if (!read_number(properties, "direction_deg", &degrees, error)) {
        return false;
    }
    meaning->values[CHART_TRAFFIC_LANE] = degrees * DEGREE_RAD;
    return (degrees >= 0 && degrees <= 360) ||
           error_input(error, "a traffic lane needs a direction_deg from 0 to 360: the true "
                              "bearing towards which its traffic goes");
}

static bool read_kinds(struct meaning *meaning, const json_t *properties, struct error *error)
{
    const json_t *given = json_property(properties, "kind");
    const char *name = json_is_string(given) ? json_string_value(given) : "";
    const bool named = name[0] || (given && !json_is_string(given));
    bool understood = strcasecmp(name, "water") == 0;
    for (enum chart_kind kind = 0; kind < CHART_KIND_COUNT; kind++) {
        double *value = &meaning->values[kind];
        *value = NAN;
        if (value_names[kind] && !read_number(properties, value_names[kind], value, error)) {
            return false;
        }
        const bool this_kind = strcasecmp(name, chart_kind_name(kind)) == 0;
        meaning->is[kind] = this_kind || !isnan(*value);
        understood |= this_kind;
    }
    meaning->plain_hazard = named ? !understood : !meaning->is[CHART_SHOAL];
    return check_values(meaning, named, error) &&
           (!meaning->is[CHART_TRAFFIC_LANE] || read_flow(meaning, properties, error));
}

static bool names_width(const char *name)
{
    return strncasecmp(name, "width", strlen("width")) == 0;
}

bool meaning_names_size(const char *name)
{
    return strcasecmp(name, "radius_m") != 0 &&
           (strcasestr(name, "radius") || strcasestr(name, "diameter") ||
            strcasestr(name, "buffer") || names_width(name));
}

const char *meaning_find_size(const json_t *object)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        if (meaning_names_size(name)) {
            const char *text = json_string_value(value); /* such as "150 m" */
            const double size = text ? strtod(text, NULL) : json_number_value(value);
            if (size > (names_width(name) ? SMALL_WIDTH : 0)) {
                return name;
            }
        }
    }
    return NULL;
}

bool meaning_read(struct meaning *meaning, const json_t *properties, struct error *error)
{
    double radius_m;
    if (!read_kinds(meaning, properties, error) ||
        !read_number(properties, "radius_m", &radius_m, error)) {
        return false;
    }
    if (radius_m < 0 || radius_m > MAX_RADIUS_M) {
        return error_input(error, "radius_m is %g, and must be from 0 to %g", radius_m,
                           MAX_RADIUS_M);
    }
    meaning->radius_m = isnan(radius_m) ? 0 : radius_m;
    meaning->unread_size = isnan(radius_m) ? meaning_find_size(properties) : NULL;
    return true;
}

#include "common/geodesy.h"

#include <stdlib.h>

#include "common/text.h"

#define SEMI_MAJOR_AXIS_M 6378137.0
#define ECCENTRICITY 0.08181919084262149

/* Half a millimetre short of the pole, where the conformal latitude's formula is singular. */
#define LATITUDE_LIMIT_DEG (90 - 5e-9)

/* The tangent of the conformal latitude, from the tangent of the geodetic one. */
static double conformal_tangent(double tangent)
{
    const double secant = sqrt(1 + square(tangent));
    const double sigma = sinh(ECCENTRICITY * atanh(ECCENTRICITY * tangent / secant));
    return tangent * sqrt(1 + square(sigma)) - sigma * secant;
}

/* The inverse, by Newton's method. The first guess is so close that one step reaches 1e-15. */
static double geodetic_tangent(double conformal)
{
    const double ratio = 1 - square(ECCENTRICITY);
    const double guess = conformal / ratio;
    const double reached = conformal_tangent(guess);
    const double slope =
        ratio * sqrt((1 + square(reached)) * (1 + square(guess))) / (1 + ratio * square(guess));
    return guess + (conformal - reached) / slope;
}

static double latitude_tangent(struct geo_point point)
{
    return tan(clamp(point.lat_deg, -LATITUDE_LIMIT_DEG, LATITUDE_LIMIT_DEG) * DEGREE_RAD);
}

bool geo_point_valid(struct geo_point point)
{
    return fabs(point.lat_deg) <= 90 && fabs(point.lon_deg) <= 180;
}

double geo_distance_m(struct geo_point a, struct geo_point b)
{
    const struct geo_plane plane = geo_plane_at(a);
    return plane.diameter_m * atan(vec2_length(geo_project(&plane, b)) / plane.diameter_m);
}

size_t geo_straight_pieces(struct geo_point a, struct geo_point b, double tolerance_m)
{
    /* The line's acceleration is at most R (east^2 / 2 + 2 east north), and it sags by an eighth.
     */
    const double east_rad = fabs(angle_wrap((b.lon_deg - a.lon_deg) * DEGREE_RAD));
    const double north_rad = fabs(b.lat_deg - a.lat_deg) * DEGREE_RAD;
    const double sag_m = SEMI_MAJOR_AXIS_M * east_rad * (east_rad / 2 + 2 * north_rad) / 8;
    return 1 + (size_t)sqrt(sag_m / tolerance_m);
}

struct geo_plane geo_plane_at(struct geo_point origin)
{
    const double tangent = latitude_tangent(origin);
    const double conformal = conformal_tangent(tangent);
    const double cosine = 1 / sqrt(1 + square(conformal));
    const double parallel_radius_m =
        SEMI_MAJOR_AXIS_M / sqrt(1 + (1 - square(ECCENTRICITY)) * square(tangent));
    return (struct geo_plane){
        .origin = origin,
        .sin_origin = conformal * cosine,
        .cos_origin = cosine,
        .diameter_m = 2 * parallel_radius_m / cosine,
    };
}

struct vec2 geo_project(const struct geo_plane *plane, struct geo_point point)
{
    const double tangent = conformal_tangent(latitude_tangent(point));
    const double longitude_rad = (point.lon_deg - plane->origin.lon_deg) * DEGREE_RAD;
    const double cos_longitude = cos(longitude_rad);
    const double scale_m =
        plane->diameter_m / (sqrt(1 + square(tangent)) + plane->sin_origin * tangent +
                             plane->cos_origin * cos_longitude);
    return (struct vec2){
        scale_m * sin(longitude_rad),
        scale_m * (plane->cos_origin * tangent - plane->sin_origin * cos_longitude),
    };
}

struct geo_point geo_unproject(const struct geo_plane *plane, struct vec2 position)
{
    /* A direction from the sphere's centre: east, north and up at the origin. */
    const struct vec2 unit = vec2_scale(position, 1 / plane->diameter_m);
    const double east = 2 * unit.x;
    const double north = 2 * unit.y;
    const double up = 1 - vec2_dot(unit, unit);

    const double polar = up * plane->sin_origin + north * plane->cos_origin;
    const double equatorial = up * plane->cos_origin - north * plane->sin_origin;
    const double from_axis = greater(sqrt(square(east) + square(equatorial)), 1e-15);
    return (struct geo_point){
        atan(geodetic_tangent(polar / from_axis)) / DEGREE_RAD,
        angle_wrap(plane->origin.lon_deg * DEGREE_RAD + atan2(east, equatorial)) / DEGREE_RAD,
    };
}

double geo_true_north_rad(const struct geo_plane *plane, struct vec2 position)
{
    /* The polar axis, projected onto the directions in which x and y grow at this position. */
    const struct vec2 unit = vec2_scale(position, 1 / plane->diameter_m);
    const double east = -2 * unit.x * (plane->sin_origin + unit.y * plane->cos_origin);
    const double north =
        plane->cos_origin * (1 + square(unit.x) - square(unit.y)) - 2 * unit.y * plane->sin_origin;
    return atan2(east, north);
}

bool geo_point_parse(const char *text, struct geo_point *point, struct error *error)
{
    char *end = NULL;
    point->lat_deg = strtod(text, &end);
    if (end == text || *end != ',' || !text_to_number(end + 1, &point->lon_deg)) {
        return error_input(error, "'%s' is not LAT,LON in degrees, such as 29.94,122.39", text);
    }
    return geo_point_valid(*point) ||
           error_input(error, "'%s' is not on the Earth; the latitude comes first", text);
}

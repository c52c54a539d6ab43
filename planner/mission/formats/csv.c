/* Waypoints in a spreadsheet, one to a row. */
#include "planner/mission/formats/readers.h"

#include <ctype.h>
#include <string.h>

#include "common/formats/table.h"
#include "common/text.h"
#include "planner/mission/formats/coordinate.h"

#define KILOMETRE_PER_HOUR_MPS (1 / 3.6)
#define CELL_SIZE 128
/* About the reach of a day's mission. Nearer than this to 0 or 180, rows may truly differ in sign.
 */
#define MIRROR_DEG 0.5

#define LATITUDE_NAMES \
    "latitude", "lat_deg", "latitude_deg", "lat_dd", "lat\u00b0", "breite", "\u7eac\u5ea6"
#define LONGITUDE_NAMES                                                                          \
    "long", "lng", "longitude", "lon_deg", "longitude_deg", "lon_dd", "lon\u00b0", "l\u00e4nge", \
        "\u7ecf\u5ea6"
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A quantity's column, and the factor that makes it SI. */
struct measure {
    size_t column;
    double scale;
};

struct unit {
    const char *const *names;
    double scale; /* 0 for a heading that gives no unit that we know */
};

static const struct unit speed_units[] = {
    {NAMES("speed_mps", "speed m/s"), 1},
    {NAMES("speed_kn", "speed_kt", "speed_kts", "speed_knots", "knots"), KNOT_MPS},
    {NAMES("speed km/h", "speed_kph"), KILOMETRE_PER_HOUR_MPS},
    {NAMES("speed"), 0},
    {0},
};

static const struct unit hold_units[] = {
    {NAMES("hold_s", "hold_sec", "hold_time_s"), 1},
    {NAMES("hold_min", "hold_time_min"), 60},
    {NAMES("hold", "hold_time"), 0},
    {0},
};

/* A latitude's or a longitude's column, and the one beside it that holds its hemisphere, if any. */
struct angle {
    const struct coordinate_axis *axis;
    size_t column;
    size_t hemisphere;
    const char *lettered; /* a cell that names the negative hemisphere, or NULL */
    double negative_deg;  /* the value of a cell with a minus sign, or NaN */
};

struct columns {
    struct angle lat;
    struct angle lon;
    size_t order;
    size_t route;
    struct measure speed;
    struct measure hold;
    bool used[TABLE_MAX_COLUMNS];
};

static bool find_measure(const struct table *table, const struct unit *units,
                         struct measure *measure, struct error *error)
{
    measure->column = TABLE_NO_COLUMN;
    for (const struct unit *unit = units; unit->names && measure->column == TABLE_NO_COLUMN;
         unit++) {
        if (!table_find(table, unit->names, &measure->column, error)) {
            return false;
        }
        measure->scale = unit->scale;
    }
    return measure->column == TABLE_NO_COLUMN || measure->scale > 0 ||
           error_input(error, "%s: the unit of column '%s' is not clear; name it %s or %s",
                       table->path, table_heading(table, measure->column), units[0].names[0],
                       units[1].names[0]);
}

/* The letter of a text that is just "S" or "south", say; or 0. */
static char hemisphere_of(const char *text, const struct coordinate_axis *axis)
{
    static const char *const words[] = {"north", "south", "east", "west"};
    const char letter = (char)toupper((unsigned char)text[0]);
    bool alone = letter && !text[1];
    for (size_t index = 0; index < COUNT_OF(words); index++) {
        alone |= strcasecmp(text, words[index]) == 0;
    }
    return (char)(alone && strchr(axis->letters, letter) ? letter : 0);
}

static bool is_of_names(const struct table *table, size_t column)
{
    const char *const *word = NAMES("name", "label", "id", "waypoint", "wp", "point", "mark");
    while (*word && strcasecmp(table_heading(table, column), *word) != 0) {
        word++;
    }
    return *word != NULL;
}

/* A waypoint may well be called S or W, so a column holds hemispheres only if every row does. */
static bool find_hemispheres(const struct table *table, struct angle *angle, struct error *error)
{
    const size_t neighbours[] = {angle->column + 1, angle->column - 1};
    angle->hemisphere = TABLE_NO_COLUMN;
    for (size_t index = 0; index < COUNT_OF(neighbours) && angle->hemisphere == TABLE_NO_COLUMN;
         index++) {
        const size_t column = neighbours[index];
        size_t count = 0;
        size_t other_row = 0;
        for (size_t row = 0; row < table->row_count; row++) {
            const bool holds = hemisphere_of(table_text(table, row, column), angle->axis);
            count += holds;
            other_row = holds ? other_row : row;
        }
        if (count == 0 || is_of_names(table, column)) {
            continue;
        }
        if (count < table->row_count) {
            return table_refuse(table, other_row, error,
                                "column '%s' has %c or %c in other rows, and not in this one; fill "
                                "it in, or if these are names, head it 'name'",
                                table_heading(table, column), angle->axis->letters[0],
                                angle->axis->letters[1]);
        }
        angle->hemisphere = column;
    }
    return true;
}

static bool find_columns(const struct table *table, struct columns *columns, struct error *error)
{
    size_t minutes = 0;
    if (!table_find(table, NAMES("lat_min", "latitude_min", "lat_minutes", "min", "minutes"),
                    &minutes, error) ||
        minutes != TABLE_NO_COLUMN) {
        return error_input(error,
                           "%s: minutes have a column of their own; put each latitude and "
                           "longitude in one cell, as 47 16.5 N",
                           table->path);
    }
    if (!table_find(table, NAMES("lat", LATITUDE_NAMES), &columns->lat.column, error) ||
        !table_find(table, NAMES("lon", LONGITUDE_NAMES), &columns->lon.column, error) ||
        !table_find(table, NAMES("order", "seq", "sequence"), &columns->order, error) ||
        !table_find(table, NAMES("route", "route_name"), &columns->route, error) ||
        !find_measure(table, speed_units, &columns->speed, error) ||
        !find_measure(table, hold_units, &columns->hold, error)) {
        return false;
    }
    if (columns->lat.column == TABLE_NO_COLUMN || columns->lon.column == TABLE_NO_COLUMN) {
        return error_input(error, "%s: no column is named %s", table->path,
                           columns->lat.column == TABLE_NO_COLUMN ? "lat" : "lon");
    }
    return find_hemispheres(table, &columns->lat, error) &&
           find_hemispheres(table, &columns->lon, error);
}

static const char *use_cell(const struct table *table, struct columns *columns, size_t row,
                            size_t column)
{
    if (column < table->column_count) {
        columns->used[column] = true;
    }
    return table_text(table, row, column);
}

/* The hemisphere's letter in a heading such as "Longitude (°W)", or 0. "(E/W)" gives none. */
static char heading_hemisphere(const char *heading, const struct coordinate_axis *axis)
{
    const char *unit = heading + strcspn(heading, "([");
    char found = 0;
    for (const char *at = unit; *at; at++) {
        const char letter = (char)toupper((unsigned char)*at);
        const bool word = !isalpha((unsigned char)at[1]) || strncasecmp(at, "west", 4) == 0 ||
                          strncasecmp(at, "south", 5) == 0;
        if (strchr(axis->letters, letter) && !isalpha((unsigned char)at[-1]) && word) {
            if (found) {
                return 0;
            }
            found = letter;
        }
    }
    return found;
}

static bool names_hemisphere(const char *text, const struct coordinate_axis *axis)
{
    return text[0] && (strchr(axis->letters, toupper((unsigned char)text[0])) ||
                       strchr(axis->letters, toupper((unsigned char)text[strlen(text) - 1])));
}

static void find_negatives(const struct table *table, struct angle *angle)
{
    angle->negative_deg = NAN;
    for (size_t row = 0; row < table->row_count && !angle->lettered; row++) {
        const char *text = table_text(table, row, angle->column);
        double degrees = 0;
        struct error later;
        if (coordinate_parse(text, angle->axis, &degrees, &later) && degrees < 0) {
            angle->lettered = names_hemisphere(text, angle->axis) ? text : NULL;
            angle->negative_deg = degrees;
        }
    }
}

/* People write S, W or a minus sign once, and mean it for the rows that follow. */
static bool check_bare(const struct angle *angle, const char *text, double degrees,
                       struct error *error)
{
    const char *letters = angle->axis->letters;
    if (degrees <= 0 || text[0] == '+' || names_hemisphere(text, angle->axis)) {
        return true;
    }
    if (angle->lettered) {
        return error_input(error,
                           "%s '%.40s' has no %c or %c, and another row has '%.40s'; give every "
                           "row its letter",
                           angle->axis->name, text, letters[0], letters[1], angle->lettered);
    }
    const bool mirrored = fabs(degrees + angle->negative_deg) < MIRROR_DEG &&
                          fabs(remainder(degrees - angle->negative_deg, 360)) > 2 * MIRROR_DEG;
    return !mirrored ||
           error_input(error,
                       "%s '%.40s' may have lost its minus sign, since another row has %.7g; "
                       "write - or + before it",
                       angle->axis->name, text, angle->negative_deg);
}

/* The hemisphere may be in the cell, in a cell beside it, or in the heading. */
static bool read_coordinate(const struct table *table, struct columns *columns, size_t row,
                            const struct angle *angle, double *degrees, struct error *error)
{
    const struct coordinate_axis *axis = angle->axis;
    char text[CELL_SIZE];
    text_format(text, sizeof text, "%s", use_cell(table, columns, row, angle->column));
    const char beside = hemisphere_of(use_cell(table, columns, row, angle->hemisphere), axis);
    const char headed = heading_hemisphere(table_heading(table, angle->column), axis);
    if (beside) {
        text_append(text, sizeof text, " %c", beside);
    } else if (headed == axis->letters[1] && !names_hemisphere(text, axis)) {
        text_append(text, sizeof text, " %c", headed);
    }
    return coordinate_parse(text, axis, degrees, error) &&
           (headed || check_bare(angle, text, *degrees, error));
}

/* An empty cell leaves the value as it is. */
static bool read_measure(const struct table *table, struct columns *columns, size_t row,
                         struct measure measure, double *value, struct error *error)
{
    if (!use_cell(table, columns, row, measure.column)[0]) {
        return true;
    }
    if (!table_number(table, row, measure.column, value, error)) {
        return false;
    }
    *value *= measure.scale;
    return true;
}

/* The average of some positions is a position too. */
static bool check_is_place(const struct table *table, size_t row, struct error *error)
{
    const size_t label = table_summary_label(table, row);
    return label == TABLE_NO_COLUMN ||
           table_refuse(table, row, error,
                        "'%.40s' looks like a summary of other rows; remove it, or if it is a "
                        "waypoint, rename it",
                        table_text(table, row, label));
}

static bool read_rows(struct draft *draft, const struct table *table, struct columns *columns,
                      struct error *error)
{
    const char *route = NULL;
    double last_order = NAN;
    find_negatives(table, &columns->lat);
    find_negatives(table, &columns->lon);
    for (size_t row = 0; row < table->row_count; row++) {
        if (!check_is_place(table, row, error)) {
            return false;
        }
        const char *name = use_cell(table, columns, row, columns->route);
        if (!route || (name[0] && strcmp(name, route) != 0)) {
            draft_begin_route(draft, DRAFT_ROUTE);
            draft_name_routes(draft, draft->route_count - 1, name);
            route = name;
            last_order = NAN;
        }
        struct waypoint waypoint = draft_waypoint_at(NAN, NAN);
        struct geo_point *position = &waypoint.position;
        double order = NAN;
        if (!read_measure(table, columns, row, (struct measure){columns->order, 1}, &order,
                          error) ||
            !read_measure(table, columns, row, columns->speed, &waypoint.speed_mps, error) ||
            !read_measure(table, columns, row, columns->hold, &waypoint.hold_s, error)) {
            return false;
        }
        if (order < last_order) {
            return table_refuse(table, row, error, "%s %g comes after %g; sort the rows by it",
                                table_heading(table, columns->order), order, last_order);
        }
        last_order = order;
        if (!read_coordinate(table, columns, row, &columns->lat, &position->lat_deg, error) ||
            !read_coordinate(table, columns, row, &columns->lon, &position->lon_deg, error) ||
            !draft_add_waypoint(draft, waypoint, error)) {
            table_locate(table, row, error);
            return false;
        }
    }
    return true;
}

static void note_unused(const struct draft *draft, const struct table *table,
                        const struct columns *columns)
{
    char list[4 * CELL_SIZE] = "";
    for (size_t column = 0; column < table->column_count; column++) {
        const char *heading = table_heading(table, column);
        if (!columns->used[column] && heading[0]) {
            text_append(list, sizeof list, "%s'%s'", list[0] ? ", " : "", heading);
        }
    }
    if (list[0] && table->row_count) {
        draft_note(draft, "left out the columns %s", list);
    }
}

bool mission_read_csv(struct draft *draft, struct error *error)
{
    struct table table;
    if (!table_open(&table, draft->path, NAMES("lat", "lon", LATITUDE_NAMES, LONGITUDE_NAMES),
                    error)) {
        return false;
    }
    struct columns columns = {.lat.axis = &coordinate_latitude, .lon.axis = &coordinate_longitude};
    const bool read =
        find_columns(&table, &columns, error) && read_rows(draft, &table, &columns, error);
    if (read) {
        note_unused(draft, &table, &columns);
    }
    table_close(&table);
    return read;
}

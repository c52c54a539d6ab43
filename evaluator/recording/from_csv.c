/* AIS as a table, with the column names of the public archives. */
#include "evaluator/recording/sightings.h"

#include <string.h>

#include "common/formats/table.h"
#include "common/quote.h"

enum ais_column {
    TIME,
    MMSI,
    LATITUDE,
    LONGITUDE,
    HEADING,
    STATUS,
    LENGTH,
    BEAM,
    NAME,
    COLUMNS
};

#define REQUIRED_COLUMNS (LONGITUDE + 1)
#define MOST_NAMES 10
#define LARGEST_MMSI 999999999

static const char *const names[COLUMNS][MOST_NAMES] = {
    [TIME] = {"time", "timestamp", "BaseDateTime", "datetime", "date_time_utc", "msgtime", "utc",
              "time_utc", "t"},
    [MMSI] = {"mmsi", "sourcemmsi", "userid"},
    [LATITUDE] = {"latitude", "lat", "latitude_degrees"},
    [LONGITUDE] = {"longitude", "lon", "long", "lng", "longitude_degrees"},
    [HEADING] = {"heading", "true_heading", "heading_degrees", "heading_deg"},
    [STATUS] = {"status", "nav_status", "navigational_status"},
    [LENGTH] = {"length", "length_m"},
    [BEAM] = {"width", "beam", "breadth", "beam_m"},
    [NAME] = {"name", "VesselName", "shipname"},
};

/* Some archives spell a status out. */
static const char *const status_words[] = {
    [AIS_UNDER_ENGINE] = "engine",       [AIS_AT_ANCHOR] = "anchor",
    [AIS_NOT_UNDER_COMMAND] = "command", [AIS_RESTRICTED] = "restricted",
    [AIS_CONSTRAINED] = "constrained",   [AIS_MOORED] = "moored",
    [AIS_AGROUND] = "aground",           [AIS_FISHING] = "fishing",
    [AIS_SAILING] = "sailing",
};

struct ais_table {
    struct table table;
    size_t columns[COLUMNS];
    enum date_order dates;
};

static const char *cell(const struct ais_table *file, size_t row, enum ais_column column)
{
    return table_text(&file->table, row, file->columns[column]);
}

static bool find_columns(struct ais_table *file, struct error *error)
{
    for (size_t column = 0; column < COLUMNS; column++) {
        if (!table_find(&file->table, names[column], &file->columns[column], error)) {
            return false;
        }
        if (column < REQUIRED_COLUMNS && file->columns[column] == TABLE_NO_COLUMN) {
            return error_input(error,
                               "%s: no column is called '%s'; recorded traffic is a table with "
                               "time, mmsi, latitude and longitude, or NMEA with VDM sentences, or "
                               "a trial log",
                               file->table.path, names[column][0]);
        }
    }
    return true;
}

/* One day above the 12th settles it for the whole file. */
static enum date_order find_date_order(const struct ais_table *file)
{
    for (size_t row = 0; row < file->table.row_count; row++) {
        const char *text = cell(file, row, TIME);
        if (!isnan(time_stamp_utc_s(text, DATES_UNKNOWN))) {
            break;
        }
        const bool day_first = !isnan(time_stamp_utc_s(text, DATES_DAY_FIRST));
        if (day_first == isnan(time_stamp_utc_s(text, DATES_MONTH_FIRST))) {
            return day_first ? DATES_DAY_FIRST : DATES_MONTH_FIRST;
        }
    }
    return DATES_UNKNOWN;
}

static bool read_time(const struct ais_table *file, size_t row, double *utc_s, struct error *error)
{
    const char *text = cell(file, row, TIME);
    *utc_s = time_stamp_utc_s(text, file->dates);
    if (!isnan(*utc_s)) {
        return true;
    }
    if (file->dates == DATES_UNKNOWN && !isnan(time_stamp_utc_s(text, DATES_DAY_FIRST))) {
        return table_refuse(&file->table, row, error,
                            "'%.40s' may begin with the day or the month; give the recording "
                            "`dates: day-first` or `dates: month-first`",
                            text);
    }
    return table_refuse(
        &file->table, row, error,
        "'%.40s' is not a date and a time with seconds, such as 2016-01-12 13:02:11", text);
}

/* NaN for a cell that says that there is no value. */
static bool read_measure(const struct ais_table *file, size_t row, enum ais_column column,
                         double *value, struct error *error)
{
    static const char *const blanks[] = {"", "NA", "N/A", "NaN", "null", "None", "Unknown", "-"};
    *value = NAN;
    for (size_t index = 0; index < COUNT_OF(blanks); index++) {
        if (strcasecmp(cell(file, row, column), blanks[index]) == 0) {
            return true;
        }
    }
    return table_number(&file->table, row, file->columns[column], value, error);
}

static enum ais_status read_status(const struct ais_table *file, size_t row)
{
    struct error spelt_out;
    double number = NAN;
    if (read_measure(file, row, STATUS, &number, &spelt_out)) {
        return number >= 0 && number < AIS_SAILING ? (enum ais_status)(number + 1)
                                                   : AIS_STATUS_UNKNOWN;
    }
    for (size_t status = AIS_UNDER_ENGINE; status < COUNT_OF(status_words); status++) {
        if (strcasestr(cell(file, row, STATUS), status_words[status])) {
            return (enum ais_status)status;
        }
    }
    return AIS_STATUS_UNKNOWN;
}

static bool read_row(struct sightings *sightings, const struct ais_table *file, size_t row,
                     struct error *error)
{
    struct sighting sighting = {.status = read_status(file, row)};
    struct report report = {.kind = REPORT_AIS_STATIC};
    struct ais_static_report *particulars = &report.ais_static;
    double mmsi = NAN;
    double heading_deg = NAN;
    if (!read_time(file, row, &sighting.utc_s, error) ||
        !table_number(&file->table, row, file->columns[MMSI], &mmsi, error) ||
        !read_measure(file, row, LATITUDE, &sighting.position.lat_deg, error) ||
        !read_measure(file, row, LONGITUDE, &sighting.position.lon_deg, error) ||
        !read_measure(file, row, HEADING, &heading_deg, error) ||
        !read_measure(file, row, LENGTH, &particulars->length_m, error) ||
        !read_measure(file, row, BEAM, &particulars->beam_m, error)) {
        return false;
    }
    /* A spreadsheet shortens 235070762 to 2.35E+08, which would make one vessel of many. */
    if (mmsi < 0 || mmsi > LARGEST_MMSI || mmsi != floor(mmsi) ||
        strpbrk(cell(file, row, MMSI), "eE")) {
        return table_refuse(&file->table, row, error, "'%.40s' is not an MMSI of up to nine digits",
                            cell(file, row, MMSI));
    }
    sighting.id = particulars->mmsi = (uint32_t)mmsi;
    sighting.heading_rad = heading_deg >= 0 && heading_deg <= 360 ? heading_deg * DEGREE_RAD : NAN;
    sightings_add(sightings, sighting);
    quote_plain(particulars->name, sizeof particulars->name, cell(file, row, NAME));
    if (particulars->name[0] || particulars->length_m > 0) {
        sightings_add_report(sightings, &report, sighting.utc_s);
    }
    return true;
}

bool sightings_from_csv(struct sightings *sightings, const struct recording_choice *choice,
                        struct error *error)
{
    const char *wanted[REQUIRED_COLUMNS * MOST_NAMES + 1] = {0};
    size_t count = 0;
    for (size_t column = 0; column < REQUIRED_COLUMNS; column++) {
        for (const char *const *name = names[column]; *name; name++) {
            wanted[count++] = *name;
        }
    }
    struct ais_table file = {.dates = choice->dates};
    if (!table_open(&file.table, choice->file, wanted, error)) {
        return false;
    }
    bool read = find_columns(&file, error);
    if (read && file.dates == DATES_UNKNOWN) {
        file.dates = find_date_order(&file);
    }
    for (size_t row = 0; read && row < file.table.row_count; row++) {
        read = read_row(sightings, &file, row, error);
    }
    table_close(&file.table);
    return read;
}

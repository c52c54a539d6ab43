/* The "QGC WPL 110" list that Mission Planner and MAVProxy save: a MAVLink item to a line. */
#include "planner/mission/formats/readers.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/text.h"
#include "common/text_file.h"
#include "planner/mission/formats/mavlink.h"

#define BLANKS " \t"
#define VERSION 110

enum {
    COLUMN_NUMBER,
    COLUMN_CURRENT,
    COLUMN_FRAME,
    COLUMN_COMMAND,
    COLUMN_PARAMETERS,
    COLUMN_AUTOCONTINUE = COLUMN_PARAMETERS + MAVLINK_PARAMETERS,
    COLUMN_COUNT,
};

static bool check_heading(const char *line, struct error *error)
{
    const size_t length = strlen(MISSION_WPL_HEADING);
    return (strncasecmp(line, MISSION_WPL_HEADING, length) == 0 &&
            strtol(line + length, NULL, 10) == VERSION) ||
           error_input(error, "expected '%s %d', not '%.40s'", MISSION_WPL_HEADING, VERSION, line);
}

static bool split_values(char *line, double values[COLUMN_COUNT], struct error *error)
{
    size_t count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line, BLANKS, &rest); word; word = strtok_r(NULL, BLANKS, &rest)) {
        char *comma = strchr(word, ',');
        if (comma) {
            *comma = '.';
        }
        double value = NAN;
        if (strcasecmp(word, "nan") != 0 && !text_to_number(word, &value)) {
            return error_input(error, "value %zu, '%.40s', is not a number", count + 1, word);
        }
        if (count < COLUMN_COUNT) {
            values[count] = value;
        }
        count++;
    }
    return count == COLUMN_COUNT ||
           error_input(error, "%zu values; an item has %d, between tabs", count, COLUMN_COUNT);
}

static bool read_item(struct mavlink_reader *reader, char *line, double *last_number,
                      struct error *error)
{
    double values[COLUMN_COUNT] = {0};
    if (!split_values(line, values, error)) {
        return false;
    }
    const double number = values[COLUMN_NUMBER];
    if (!(number > *last_number && number >= 0 && number <= UINT16_MAX)) {
        return error_input(error, "item %g is out of order; number the items upwards from 0",
                           number);
    }
    *last_number = number;
    struct mavlink_item item = {(size_t)number, values[COLUMN_COMMAND], values[COLUMN_FRAME],
                                .waits = values[COLUMN_AUTOCONTINUE] == 0};
    memcpy(item.parameters, &values[COLUMN_PARAMETERS], sizeof item.parameters);
    if (number == 0 && (item.command == MAVLINK_NAV_WAYPOINT || item.command == 0)) {
        draft_note(reader->draft, "left out item 0, which is the home position and not a waypoint");
        return true;
    }
    return mavlink_add(reader, &item, error);
}

static bool read_lines(struct draft *draft, char *text, struct error *error)
{
    struct mavlink_reader reader;
    mavlink_start(&reader, draft);
    bool headed = false;
    double last_number = -1;
    for (size_t line_number = 1; text; line_number++) {
        char *line = strsep(&text, "\n");
        line += strspn(line, BLANKS);
        if (!*line || *line == '#') {
            continue;
        }
        if (!(headed ? read_item(&reader, line, &last_number, error)
                     : check_heading(line, error))) {
            return error_context(error, "%s:%zu", draft->path, line_number);
        }
        headed = true;
    }
    return mavlink_finish(&reader, error) || error_context(error, "%s", draft->path);
}

bool mission_read_wpl(struct draft *draft, struct error *error)
{
    char *text = text_file_read(draft->path, error);
    const bool read = text && read_lines(draft, text, error);
    free(text);
    return read;
}

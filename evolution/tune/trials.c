#include "evolution/tune/trials.h"

#include <string.h>
#include <strings.h>

#include "common/formats/table.h"
#include "common/memory.h"
#include "common/text.h"
#include "common/text_file.h"
#include "common/units.h"
#include "learner/search/advice.h"

/* A value this many ranges outside the space is a slip, or in another unit. */
#define FARTHEST_OUTSIDE 10.0
#define LARGEST_SCORE 1e100

static const char *last_part(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* "planner.step_m" may be headed "step_m", unless another parameter ends that way too. */
static const char *short_name(const struct space *space, size_t index)
{
    const char *name = space->dimensions[index].name;
    for (size_t other = 0; other < space->count; other++) {
        if (other != index &&
            strcasecmp(last_part(space->dimensions[other].name), last_part(name)) == 0) {
            return name;
        }
    }
    return last_part(name);
}

/* `columns` receives those of the parameters, then the score's. */
static bool find_columns(const struct table *table, const struct space *space, size_t *columns,
                         struct error *error)
{
    for (size_t index = 0; index <= space->count; index++) {
        const bool score = index == space->count;
        const char *name = score ? "score" : space->dimensions[index].name;
        const char *const names[] = {name, score ? NULL : short_name(space, index), NULL};
        if (!table_find(table, names, &columns[index], error)) {
            return false;
        }
        if (columns[index] == TABLE_NO_COLUMN) {
            return error_input(error, "%s: no column is headed '%s'", table->path, name);
        }
        for (size_t other = 0; other < index; other++) {
            if (columns[other] == columns[index]) {
                return error_input(error, "%s: one column could be '%s' or '%s'; rename one",
                                   table->path, space->dimensions[other].name, name);
            }
        }
    }
    return true;
}

/* A spreadsheet may save the choice 0.50 as 0.5, or as 0,5. */
static int find_choice(const struct table *table, size_t row, size_t column,
                       const struct dimension *dimension)
{
    int choice = dimension_choice(dimension, table_text(table, row, column));
    double value = 0;
    struct error ignored;
    const bool numeric = choice < 0 && table_number(table, row, column, &value, &ignored);
    for (size_t index = 0; numeric && index < dimension->choice_count; index++) {
        double listed = 0;
        if (text_to_number(dimension->choices[index], &listed) && listed == value) {
            choice = (int)index;
        }
    }
    return choice;
}

static bool read_coordinate(const struct table *table, size_t row, size_t column,
                            const struct dimension *dimension, double *coordinate,
                            struct error *error)
{
    const char *text = table_text(table, row, column);
    if (dimension->choice_count > 0) {
        *coordinate = find_choice(table, row, column, dimension);
        return *coordinate >= 0 ||
               table_refuse(table, row, error, "%s: '%.40s' is not among the space's choices",
                            dimension->name, text);
    }
    double value = 0;
    if (!table_number(table, row, column, &value, error)) {
        return false;
    }
    *coordinate = dimension_coordinate(dimension, value);
    return fabs(*coordinate - 0.5) <= FARTHEST_OUTSIDE + 0.5 ||
           table_refuse(table, row, error, "%s: %g is far outside %g to %g; check its unit",
                        dimension->name, value, dimension->min, dimension->max);
}

static bool is_among(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0) {
        words++;
    }
    return *words != NULL;
}

static bool read_score(const struct table *table, size_t row, size_t column, double *score,
                       struct error *error)
{
    static const char *const pending[] = {"",    "-",    "?",    "na",      "n/a", "#n/a",
                                          "nan", "null", "none", "pending", NULL};
    static const char *const failed[] = {"failed", "fail", "aborted", "dnf", NULL};
    const char *text = table_text(table, row, column);
    if (is_among(text, pending) || is_among(text, failed)) {
        *score = is_among(text, failed) ? ADVICE_FAILED : NAN;
        return true;
    }
    if (!table_number(table, row, column, score, error)) {
        text_append(error->message, sizeof error->message,
                    "; leave the score empty if the trial has none, or write 'failed'");
        return false;
    }
    return fabs(*score) <= LARGEST_SCORE ||
           table_refuse(table, row, error, "score: %g is too large", *score);
}

/* Such as a row that holds only a remark, or a trial's number. */
static bool holds_no_trial(const struct table *table, size_t row, const size_t *columns,
                           size_t count)
{
    for (size_t index = 0; index < count; index++) {
        if (table_text(table, row, columns[index])[0]) {
            return false;
        }
    }
    return true;
}

/* In a column of ours, "mean" is a choice and not a label. */
static bool sums_up_others(const struct table *table, size_t row, const size_t *columns,
                           size_t count)
{
    const size_t label = table_summary_label(table, row);
    for (size_t index = 0; index < count; index++) {
        if (columns[index] == label) {
            return false;
        }
    }
    return label != TABLE_NO_COLUMN;
}

static bool read_rows(struct trials *trials, const struct table *table, const struct space *space,
                      struct error *error)
{
    size_t columns[SEARCH_MAX_AXES + 1];
    if (!find_columns(table, space, columns, error)) {
        return false;
    }
    trials->points = memory_new(table->row_count * space->count, sizeof *trials->points);
    trials->scores = memory_new(table->row_count, sizeof *trials->scores);
    for (size_t row = 0; row < table->row_count; row++) {
        if (holds_no_trial(table, row, columns, space->count + 1) ||
            sums_up_others(table, row, columns, space->count + 1)) {
            continue;
        }
        for (size_t axis = 0; axis < space->count; axis++) {
            if (!read_coordinate(table, row, columns[axis], &space->dimensions[axis],
                                 &trials->points[trials->count * space->count + axis], error)) {
                return false;
            }
        }
        if (!read_score(table, row, columns[space->count], &trials->scores[trials->count], error)) {
            return false;
        }
        trials->scored += isfinite(trials->scores[trials->count++]) ? 1 : 0;
    }
    return true;
}

static bool check_blank(const char *path, bool *blank, struct error *error)
{
    char *text = text_file_read(path, error);
    if (!text) {
        return false;
    }
    *blank = !text[strspn(text, " \t\r\n,;")];
    free(text);
    return true;
}

bool trials_read(struct trials *trials, const char *path, const struct space *space,
                 struct error *error)
{
    *trials = (struct trials){0};
    const char *names[2 * SEARCH_MAX_AXES + 2] = {"score"};
    for (size_t index = 0; index < space->count; index++) {
        names[1 + index] = space->dimensions[index].name;
        names[1 + space->count + index] = short_name(space, index);
    }
    struct table table;
    bool blank = false;
    if (!check_blank(path, &blank, error) || blank || !table_open(&table, path, names, error)) {
        return blank;
    }
    const bool read = read_rows(trials, &table, space, error);
    table_close(&table);
    if (!read) {
        trials_release(trials);
    }
    return read;
}

void trials_release(struct trials *trials)
{
    free(trials->points);
    free(trials->scores);
}

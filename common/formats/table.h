/* Tables as spreadsheets save them: separated by commas, semicolons, tabs or bars, quoted or not,
 * with titles above the header, empty rows, and rows that begin with # as comments.
 * A file may hold 32 MiB, 256 columns and a million rows. */
#pragma once

#include <limits.h>
#include <stddef.h>

#include "common/error.h"

#define TABLE_MAX_COLUMNS 256
#define TABLE_MAX_ROWS 1000000
#define TABLE_NO_COLUMN ((size_t)-1)

struct table_row {
    size_t line;
    size_t first_cell;
    size_t cell_count;
};

struct table {
    char path[PATH_MAX];
    size_t column_count;
    size_t row_count; /* under the header, without the empty ones */

    /* The rest is the reader's own. */
    char decimal_mark; /* 0 if the file does not show which it uses */
    char *text;
    const char **cells;
    struct table_row *rows; /* the header first */
};

/* The header is the row that holds most of `names`, a list that ends with NULL. Names match
 * whatever their letter case, spaces and punctuation, and with or without a unit in brackets.
 * On success the caller closes the table; its texts live until then. */
bool table_open(struct table *table, const char *path, const char *const *names,
                struct error *error);
void table_close(struct table *table);

/* Finds the column that has one of the names, or gives TABLE_NO_COLUMN. Two are refused. */
bool table_find(const struct table *table, const char *const *names, size_t *column,
                struct error *error);

/* Both are trimmed. A cell that the row lacks, or of TABLE_NO_COLUMN, is empty. */
const char *table_heading(const struct table *table, size_t column);
const char *table_text(const struct table *table, size_t row, size_t column);

/* A finite number, with a decimal point or comma. An empty cell is refused, and so is one such as
 * 1,234 if the rest of the file does not settle what it means. */
bool table_number(const struct table *table, size_t row, size_t column, double *number,
                  struct error *error);

/* If the row begins with a label such as Total or Average, the label's column; or else
 * TABLE_NO_COLUMN. Such a row reads like any other, and would pass for data. */
size_t table_summary_label(const struct table *table, size_t row);

/* Puts the row's file and line in front of the error's message. */
void table_locate(const struct table *table, size_t row, struct error *error);

/* Refuses a row for a reason of the caller's. False, like error_input. */
#define table_refuse(table, row, error, ...) \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), table_locate(table, row, error), error_false())

#include "common/formats/table.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common/memory.h"
#include "common/text.h"
#include "common/text_file.h"
#include "common/units.h"

#define SEPARATORS ",;\t|"
#define HEADER_SEARCH_BYTES 65536
#define NAME_SIZE 128
#define NUMBER_SIZE 64
#define DIGITS "0123456789"

/* Cuts a text into cells, in place. */
struct splitter {
    char *at;
    char separator;
    size_t line;
    bool unclosed; /* a quote ran to the end of the text */
};

/* The length of the blank at the start of the text: a space, a no-break space or a tab. */
static size_t blank_length(const char *text, char separator)
{
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2
                                             : *text == ' ' || (*text == '\t' && separator != '\t');
}

/* Copies what is between the quotes to `out`, and returns the end of the copy. */
static char *split_quoted(struct splitter *splitter, char *out)
{
    char *in = splitter->at + 1;
    for (; *in && (*in != '"' || in[1] == '"'); in += *in == '"' ? 2 : 1) {
        splitter->line += *in == '\n';
        *out++ = *in;
    }
    splitter->unclosed = !*in;
    splitter->at = *in ? in + 1 : in;
    return out;
}

/* Returns the next cell, trimmed, and says whether it is the last of its row. */
static const char *split_cell(struct splitter *splitter, bool *last)
{
    const char separator = splitter->separator;
    while (blank_length(splitter->at, separator)) {
        splitter->at += blank_length(splitter->at, separator);
    }
    char *cell = splitter->at;
    char *out = *cell == '"' ? split_quoted(splitter, cell) : cell;
    while (*splitter->at && *splitter->at != separator && *splitter->at != '\n') {
        *out++ = *splitter->at++;
    }
    *last = *splitter->at != separator;
    splitter->line += *splitter->at == '\n';
    splitter->at += *splitter->at != '\0';
    *out = '\0';

    while (blank_length(cell, 0)) {
        cell += blank_length(cell, 0);
    }
    char *end = cell;
    for (char *at = cell; *at;) {
        const size_t blank = blank_length(at, 0);
        at += blank ? blank : 1;
        end = blank ? end : at;
    }
    *end = '\0';
    return cell;
}

/* Letters and digits alone, in lower case, up to the first of `stops`. */
static void name_key(char key[NAME_SIZE], const char *name, const char *stops)
{
    const char *end = name + strcspn(name, stops);
    size_t used = 0;
    for (; name < end && used < NAME_SIZE - 1; name++) {
        const unsigned char letter = (unsigned char)*name;
        if (isalnum(letter) || letter >= 0x80) {
            key[used++] = (char)tolower(letter);
        }
    }
    key[used] = '\0';
}

static bool is_named(const char *cell, const char *const *names)
{
    char whole[NAME_SIZE];
    char without_unit[NAME_SIZE];
    name_key(whole, cell, "");
    name_key(without_unit, cell, "([");
    for (; whole[0] && *names; names++) {
        char key[NAME_SIZE];
        name_key(key, *names, "");
        if (strcmp(key, whole) == 0 || strcmp(key, without_unit) == 0) {
            return true;
        }
    }
    return false;
}

struct header {
    size_t offset;
    size_t line;
    char separator;
    size_t matches;
    bool under_data; /* as after sorting a sheet together with its header */
};

/* Replaces `best` if this separator makes a row with more of the names. */
static void seek_header(const char *text, char separator, const char *const *names,
                        struct header *best)
{
    char *copy = memory_require(strndup(text, HEADER_SEARCH_BYTES));
    struct splitter splitter = {copy, separator, .line = 1};
    bool numbers[TABLE_MAX_COLUMNS] = {0}; /* in the row above */
    while (*splitter.at) {
        struct header row = {(size_t)(splitter.at - copy), splitter.line, separator, 0, false};
        size_t under_numbers = 0;
        size_t column = 0;
        for (bool last = false; !last; column += column < TABLE_MAX_COLUMNS - 1) {
            const char *cell = split_cell(&splitter, &last);
            const bool named = is_named(cell, names);
            row.matches += named;
            under_numbers += named && numbers[column];
            numbers[column] = *cell && !cell[strspn(cell, DIGITS "+-.,")];
        }
        row.under_data = under_numbers >= 2;
        if (row.matches > best->matches) {
            *best = row;
        }
    }
    free(copy);
}

/* The cell's mark, if it is a number in which the mark cannot be a separator of thousands. */
static char proven_decimal_mark(const char *cell)
{
    cell += *cell == '-' || *cell == '+';
    const size_t whole = strspn(cell, DIGITS);
    const char mark = cell[whole];
    if (mark != '.' && mark != ',') {
        return 0;
    }
    const size_t fraction = strspn(cell + whole + 1, DIGITS);
    const char after = cell[whole + 1 + fraction];
    const bool grouped = fraction == 3 && whole >= 1 && whole <= 3 && *cell != '0' && !after;
    return fraction && !grouped && (!after || after == 'e' || after == 'E') ? mark : 0;
}

static void settle_decimal_mark(struct table *table, size_t cell_count, char separator)
{
    bool point = false;
    bool comma = false;
    for (size_t index = 0; index < cell_count; index++) {
        const char mark = proven_decimal_mark(table->cells[index]);
        point |= mark == '.';
        comma |= mark == ',';
    }
    if (point != comma) {
        table->decimal_mark = point ? '.' : ',';
    } else if (!point && separator != ';') { /* semicolons come with either mark */
        table->decimal_mark = '.';
    }
}

/* A comment, an empty row, or the header again where two files were joined. */
static bool holds_no_data(const struct table *table, const struct table_row *row)
{
    const char *const *cells = &table->cells[row->first_cell];
    if (cells[0][0] == '#' && (cells[0][1] == ' ' || row->cell_count == 1)) {
        return true;
    }
    for (size_t column = 0; column < row->cell_count; column++) {
        if (column == table->column_count ||
            strcmp(cells[column], table_heading(table, column)) != 0) {
            return false;
        }
    }
    return true;
}

static bool split_rows(struct table *table, struct header header, struct error *error)
{
    struct splitter splitter = {table->text + header.offset, header.separator, header.line, false};
    size_t cell_count = 0;
    size_t cell_capacity = 0;
    size_t row_count = 0;
    size_t row_capacity = 0;
    do {
        struct table_row row = {splitter.line, cell_count, 0};
        size_t split = 0;
        for (bool last = false; !last;) {
            const char *cell = split_cell(&splitter, &last);
            if (split < TABLE_MAX_COLUMNS) {
                table->cells = memory_grow(table->cells, &cell_capacity, cell_count + split + 1,
                                           sizeof *table->cells);
                table->cells[cell_count + split] = cell;
            }
            split++;
            row.cell_count = *cell ? split : row.cell_count;
        }
        if (splitter.unclosed) {
            return error_input(error, "%s:%zu: a quote is never closed", table->path, row.line);
        }
        const size_t width = row_count ? table->column_count : TABLE_MAX_COLUMNS;
        if (row_count && holds_no_data(table, &row)) {
            continue;
        }
        if (row.cell_count > width) {
            return error_input(error,
                               "%s:%zu: %zu cells, and only %zu columns; quote any cell that "
                               "holds a '%c', and name every column",
                               table->path, row.line, row.cell_count, width, header.separator);
        }
        if (row_count > TABLE_MAX_ROWS) {
            return error_input(error, "%s: more than %d rows", table->path, TABLE_MAX_ROWS);
        }
        table->rows = memory_grow(table->rows, &row_capacity, row_count + 1, sizeof row);
        table->rows[row_count++] = row;
        table->column_count = table->rows[0].cell_count;
        cell_count += row.cell_count;
    } while (*splitter.at);
    table->row_count = row_count - 1;
    settle_decimal_mark(table, cell_count, header.separator);
    return true;
}

bool table_open(struct table *table, const char *path, const char *const *names,
                struct error *error)
{
    *table = (struct table){.text = text_file_read(path, error)};
    if (!table->text) {
        return false;
    }
    text_format(table->path, sizeof table->path, "%s", path);
    struct header header = {0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        seek_header(table->text, *separator, names, &header);
    }
    if (!header.matches) {
        error_set(error, ERROR_INPUT,
                  "%s: no header row with names such as %s%s%s; add one, or rename the columns",
                  path, names[0], names[1] ? "," : "", names[1] ? names[1] : "");
    } else if (header.under_data) {
        error_set(error, ERROR_INPUT,
                  "%s:%zu: there are rows of numbers above this header; move it to the top", path,
                  header.line);
    } else if (split_rows(table, header, error)) {
        return true;
    }
    table_close(table);
    return false;
}

void table_close(struct table *table)
{
    free(table->text);
    free(table->cells);
    free(table->rows);
}

static const char *cell_at(const struct table *table, const struct table_row *row, size_t column)
{
    return column < row->cell_count ? table->cells[row->first_cell + column] : "";
}

const char *table_heading(const struct table *table, size_t column)
{
    return cell_at(table, &table->rows[0], column);
}

const char *table_text(const struct table *table, size_t row, size_t column)
{
    return cell_at(table, &table->rows[row + 1], column);
}

size_t table_summary_label(const struct table *table, size_t row)
{
    static const char *const labels[] = {"total",  "totals",  "subtotal", "grand total",
                                         "sum",    "average", "avg",      "mean",
                                         "median", "stdev",   "std dev"};
    size_t column = 0;
    while (column < table->column_count && !table_text(table, row, column)[0]) {
        column++;
    }
    const char *text = table_text(table, row, column);
    const size_t length = strcspn(text, ":");
    for (size_t index = 0; index < COUNT_OF(labels); index++) {
        if (length == strlen(labels[index]) && strncasecmp(text, labels[index], length) == 0) {
            return column;
        }
    }
    return TABLE_NO_COLUMN;
}

void table_locate(const struct table *table, size_t row, struct error *error)
{
    error_prefix(error, "%s:%zu", table->path, table->rows[row + 1].line);
}

bool table_find(const struct table *table, const char *const *names, size_t *column,
                struct error *error)
{
    *column = TABLE_NO_COLUMN;
    for (size_t index = 0; index < table->column_count; index++) {
        if (!is_named(table_heading(table, index), names)) {
            continue;
        }
        if (*column != TABLE_NO_COLUMN) {
            return error_input(error, "%s:%zu: both '%s' and '%s' could be %s; rename one",
                               table->path, table->rows[0].line, table_heading(table, *column),
                               table_heading(table, index), names[0]);
        }
        *column = index;
    }
    return true;
}

bool table_number(const struct table *table, size_t row, size_t column, double *number,
                  struct error *error)
{
    const char *heading = table_heading(table, column);
    const char *cell = table_text(table, row, column);
    if (!*cell) {
        return table_refuse(table, row, error, "%s: the cell is empty", heading);
    }
    const bool typeset_minus = strncmp(cell, "\u2212", 3) == 0;
    char text[NUMBER_SIZE];
    const bool fitted = text_format(text, sizeof text, "%s%s", typeset_minus ? "-" : "",
                                    typeset_minus ? cell + 3 : cell);
    char *mark = strpbrk(text, ".,");
    const bool doubtful = mark && *mark != table->decimal_mark && !proven_decimal_mark(text) &&
                          strspn(mark + 1, DIGITS) == 3;
    if (mark) {
        *mark = '.';
    }
    if (!fitted || !text_to_number(text, number)) {
        return table_refuse(table, row, error, "%s: '%.40s' is not a number", heading, cell);
    }
    return !doubtful ||
           table_refuse(table, row, error,
                        "%s: '%s' could be thousands or a fraction; add a 0 to a fraction, or "
                        "write thousands without a separator",
                        heading, cell);
}

/* The parts of a report's HTML. Every text that they are given is quoted. */
#pragma once

#include "common/json.h"
#include "evaluator/picture/svg.h"

#define PAGE_WIDTH 720.0

/* How a member of a JSON object is shown. A list of them ends with {0}. */
struct page_value {
    const char *title;
    const char *key;
    enum {
        PAGE_TEXT,
        PAGE_DATE, /* from ISO 8601 */
        PAGE_NUMBER,
        PAGE_DURATION,
        PAGE_YES_NO,
    } form;
    int decimals;
    double unit; /* what a number is divided by; 0 for 1 */
};

void page_begin(FILE *page, const char *title, const char *subtitle);
void page_end(FILE *page);

/* `tag` is such as "h2" or "p". */
PRINTF_LIKE(3, 4) void page_element(FILE *page, const char *tag, const char *format, ...);

struct page_date {
    char text[sizeof "2001-02-03 04:05"];
};

/* To the minute. */
struct page_date page_date(const char *iso);

/* A row of large figures. */
void page_figures(FILE *page, const struct page_value *values, const json_t *object);

/* A heading and a table, unless there are no rows. Past `limit` rows it says how many are left. */
void page_table(FILE *page, const char *heading, const struct page_value *columns,
                const json_t *rows, size_t limit);

struct page_plot {
    const char *title;
    const char *x_unit;
    double least_span; /* of the vertical axis, so that noise is not blown up */
    double ceiling;    /* the axis ends here at the latest, or INFINITY */
    double limit;      /* a level to mark, or NaN */
};

/* A graph that is scaled to its points, of which those with a NaN y are gaps. */
void page_graph(struct svg *svg, const struct page_plot *plot, const struct vec2 *points,
                size_t count);

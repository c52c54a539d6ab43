#include "console/review/page.h"

#include <stdarg.h>

#include "common/text.h"
#include "evaluator/picture/graph.h"

#define GRAPH_HEIGHT 128.0
#define GRAPH_FRAME ((struct svg_box){40, 22, PAGE_WIDTH - 64, 84})
#define GRAPH_HEADROOM 0.06

static const char style[] =
    "@page{size:A4;margin:16mm}"
    "body{font:14px/1.45 Helvetica,Arial,sans-serif;color:#1d2b36;max-width:720px;"
    "margin:32px auto;padding:0 16px}"
    "h1{font-size:28px;margin:0}h1+p,h2+p,footer,dt{color:#566672}h1+p,h2+p{margin:4px 0 16px}"
    "h2{font-size:20px;margin:36px 0 0;padding-top:12px;border-top:2px solid #1d2b36}"
    "h3{font-size:15px;margin:24px 0 6px}h2,h3{break-after:avoid}"
    "dl{display:grid;grid-template-columns:repeat(4,1fr);gap:12px 16px;margin:16px 0}"
    "dt{font-size:12px}dd{margin:0;font-size:20px;font-weight:bold}"
    "table{width:100%;border-collapse:collapse;font-size:12px}"
    "th,td{text-align:left;vertical-align:top;padding:4px 10px 4px 0;"
    "border-bottom:1px solid #dbe2e7;overflow-wrap:break-word}"
    "th{color:#566672;vertical-align:bottom}.number{text-align:right;white-space:nowrap}"
    "th.number{white-space:normal}"
    "svg{display:block;max-width:100%;height:auto}svg,tr,dl{break-inside:avoid}"
    "strong{display:block;margin:8px 0;padding:8px 12px;border:2px solid #c01010;color:#c01010}"
    "footer{margin-top:32px;font-size:12px}"
    "@media print{body{margin:0;padding:0}section+section{break-before:page}}";

void page_element(FILE *page, const char *tag, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    fprintf(page, "<%s>", tag);
    quote_markup(page, memory_require(length < 0 ? NULL : text));
    fprintf(page, "</%s>\n", tag);
    free(text);
}

void page_begin(FILE *page, const char *title, const char *subtitle)
{
    fputs("<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
          "<meta http-equiv='Content-Security-Policy' "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
          page);
    page_element(page, "title", "%s", title);
    fprintf(page, "<style>%s</style></head><body>\n", style);
    page_element(page, "h1", "%s", title);
    page_element(page, "p", "%s", subtitle);
}

void page_end(FILE *page)
{
    page_element(page, "footer",
                 "Positions and distances are the boat's own estimates, from its sensors. "
                 "Written by Coxswain " COX_VERSION " from the trial log.");
    fputs("</body></html>\n", page);
}

struct page_date page_date(const char *iso)
{
    struct page_date date;
    text_format(date.text, sizeof date.text, "%s", iso);
    char *mark = strchr(date.text, 'T');
    if (mark) {
        *mark = ' ';
    }
    return date;
}

static void print_value(FILE *page, const struct page_value *value, const json_t *object)
{
    const double number = json_measure_at(object, value->key);
    if (value->form == PAGE_TEXT) {
        quote_markup(page, json_text(object, value->key));
    } else if (value->form == PAGE_DATE) {
        quote_markup(page, page_date(json_text(object, value->key)).text);
    } else if (isnan(number)) {
        fputs("&ndash;", page);
    } else if (value->form == PAGE_YES_NO) {
        fputs(number != 0 ? "yes" : "no", page);
    } else if (value->form == PAGE_DURATION) {
        const long seconds = lround(number);
        fprintf(page, "%ld:%02ld:%02ld", seconds / 3600, seconds / 60 % 60, seconds % 60);
    } else {
        fprintf(page, "%.*f", value->decimals, value->unit > 0 ? number / value->unit : number);
    }
}

void page_figures(FILE *page, const struct page_value *values, const json_t *object)
{
    fputs("<dl>", page);
    for (const struct page_value *value = values; value->key; value++) {
        fprintf(page, "<div><dt>%s</dt><dd>", value->title);
        print_value(page, value, object);
        fputs("</dd></div>", page);
    }
    fputs("</dl>\n", page);
}

static const char *class_of(const struct page_value *column)
{
    return column->form == PAGE_TEXT ? "" : " class='number'";
}

void page_table(FILE *page, const char *heading, const struct page_value *columns,
                const json_t *rows, size_t limit)
{
    const size_t count = json_array_size(rows);
    if (count == 0) {
        return;
    }
    page_element(page, "h3", "%s", heading);
    fputs("<table><thead><tr>", page);
    for (const struct page_value *column = columns; column->key; column++) {
        fprintf(page, "<th%s>%s</th>", class_of(column), column->title);
    }
    fputs("</tr></thead><tbody>\n", page);
    for (size_t index = 0; index < count && index < limit; index++) {
        fputs("<tr>", page);
        for (const struct page_value *column = columns; column->key; column++) {
            fprintf(page, "<td%s>", class_of(column));
            print_value(page, column, json_array_get(rows, index));
            fputs("</td>", page);
        }
        fputs("</tr>\n", page);
    }
    fputs("</tbody></table>\n", page);
    if (count > limit) {
        page_element(page, "p", "%zu more are in the trial log.", count - limit);
    }
}

void page_graph(struct svg *svg, const struct page_plot *plot, const struct vec2 *points,
                size_t count)
{
    double low = plot->limit;
    double high = plot->limit;
    size_t known = 0;
    for (size_t index = 0; index < count; index++) {
        known += isnan(points[index].y) ? 0 : 1;
        low = fmin(low, points[index].y);
        high = fmax(high, points[index].y);
    }
    if (known < 2) {
        return;
    }
    high = lesser(high, plot->ceiling);
    const double margin =
        greater(GRAPH_HEADROOM * (high - low), (plot->least_span - (high - low)) / 2);
    const double bottom = low >= 0 ? greater(low - margin, 0) : low - margin;
    const struct graph graph = {
        plot->title,
        plot->x_unit,
        GRAPH_FRAME,
        {points[0].x, bottom},
        {points[count - 1].x, greater(high + margin, bottom + plot->least_span)},
        plot->limit};
    svg_begin(svg, PAGE_WIDTH, GRAPH_HEIGHT, plot->title);
    graph_draw(svg, &graph, points, count);
    svg_end(svg);
}

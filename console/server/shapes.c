/* Printed directly: a chart may have two million vertices, and Jansson would allocate three values
 * for each. */
#include "console/server/shapes.h"

#include "common/memory.h"
#include "common/text.h"

#define DEGREE_DECIMALS 6
#define METRE_DECIMALS 2

static void print_number(FILE *stream, const char *before, double value, int decimals)
{
    char text[TEXT_DECIMAL_SIZE];
    fputs_unlocked(before, stream);
    fwrite_unlocked(text, 1, text_put_decimal(text, value, decimals), stream);
}

static void print_shape(FILE *stream, const struct chart_shape *shape,
                        const struct geo_plane *plane)
{
    static const char *const forms[] = {
        [CHART_AREA] = "area", [CHART_LINE] = "line", [CHART_CIRCLE] = "circle"};
    fprintf(stream, "{\"kind\":\"%s\",\"form\":\"%s\"", chart_kind_name(shape->kind),
            forms[shape->form]);
    print_number(stream, ",\"radius_m\":", shape->radius_m, METRE_DECIMALS);
    fputs(",\"rings\":[", stream);
    const struct vec2 *vertex = shape->vertices;
    for (size_t ring = 0; ring < shape->ring_count; ring++) {
        fputs(ring ? ",[" : "[", stream);
        for (size_t index = 0; index < shape->ring_sizes[ring]; index++) {
            const struct geo_point point = geo_unproject(plane, *vertex++);
            print_number(stream, index ? ",[" : "[", point.lat_deg, DEGREE_DECIMALS);
            print_number(stream, ",", point.lon_deg, DEGREE_DECIMALS);
            fputc_unlocked(']', stream);
        }
        fputc(']', stream);
    }
    fputs("]}", stream);
}

char *shapes_to_json_text(const struct chart *chart)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = memory_require(open_memstream(&text, &size));
    fputc('[', stream);
    for (size_t index = 0, printed = 0; chart && index < chart_shape_count(chart); index++) {
        const struct chart_shape shape = chart_shape(chart, index);
        if (chart_shows(chart, &shape)) {
            fputs(printed++ ? "," : "", stream);
            print_shape(stream, &shape, chart_plane(chart));
        }
    }
    fputc(']', stream);
    fclose(stream);
    return text;
}

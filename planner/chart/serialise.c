/* A chart as bytes. Only the shapes are stored, and the index is built again from them.
 *
 * Integers are 32 bits and reals are IEEE doubles, all little-endian:
 *   "COXC", version, origin latitude, origin longitude, hull depth, hull headroom, shape count
 *   each shape: kind, form, value, radius, ring count, each ring's size, each vertex's x and y
 * Version 2 has the same layout as 1, and adds the kinds from CHART_FAIRWAY on. */
#include <endian.h>
#include <string.h>

#include "common/memory.h"
#include "planner/chart/parts.h"

#define MAGIC 0x43584F43U
#define VERSION 2U
/* Far beyond any chart, and small enough that the index's arithmetic stays finite. */
#define MAX_COORDINATE_M 1e9

struct byte_reader {
    const uint8_t *next;
    size_t left;
    bool overrun;
};

static void put_integer(FILE *stream, size_t value)
{
    const uint32_t bits = htole32((uint32_t)value);
    fwrite(&bits, sizeof bits, 1, stream);
}

static void put_real(FILE *stream, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = htole64(bits);
    fwrite(&bits, sizeof bits, 1, stream);
}

static void put_shape(FILE *stream, const struct chart_shape *shape)
{
    put_integer(stream, shape->kind);
    put_integer(stream, shape->form);
    put_real(stream, shape->value);
    put_real(stream, shape->radius_m);
    put_integer(stream, shape->ring_count);
    size_t vertex_count = 0;
    for (size_t i = 0; i < shape->ring_count; i++) {
        put_integer(stream, shape->ring_sizes[i]);
        vertex_count += shape->ring_sizes[i];
    }
    for (size_t i = 0; i < vertex_count; i++) {
        put_real(stream, shape->vertices[i].x);
        put_real(stream, shape->vertices[i].y);
    }
}

void *chart_serialise(const struct chart *chart, size_t *size)
{
    char *bytes = NULL;
    FILE *stream = memory_require(open_memstream(&bytes, size));
    put_integer(stream, MAGIC);
    put_integer(stream, VERSION);
    put_real(stream, chart_plane(chart)->origin.lat_deg);
    put_real(stream, chart_plane(chart)->origin.lon_deg);
    put_real(stream, chart->hull.depth_m);
    put_real(stream, chart->hull.headroom_m);
    put_integer(stream, chart_shape_count(chart));
    for (size_t i = 0; i < chart_shape_count(chart); i++) {
        const struct chart_shape shape = chart_shape(chart, i);
        put_shape(stream, &shape);
    }
    const bool written = !ferror(stream);
    return memory_require(fclose(stream) == 0 && written ? bytes : NULL);
}

/* Past the end, it leaves the value as it was. */
static void take(struct byte_reader *reader, void *value, size_t size)
{
    reader->overrun |= size > reader->left;
    if (!reader->overrun) {
        memcpy(value, reader->next, size);
        reader->next += size;
        reader->left -= size;
    }
}

static uint32_t take_integer(struct byte_reader *reader)
{
    uint32_t bits = 0;
    take(reader, &bits, sizeof bits);
    return le32toh(bits);
}

static double take_real(struct byte_reader *reader)
{
    uint64_t bits = 0;
    take(reader, &bits, sizeof bits);
    bits = le64toh(bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reads the vertices of a shape that has the rest, and adds it. */
static bool take_vertices(struct byte_reader *reader, struct chart_shape shape, uint64_t count,
                          struct chart_builder *builder)
{
    if (count > reader->left / sizeof(struct vec2)) {
        return false;
    }
    struct vec2 *vertices = memory_new(count, sizeof *vertices);
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        vertices[i].x = take_real(reader);
        vertices[i].y = take_real(reader);
        sound &= vec2_length(vertices[i]) <= MAX_COORDINATE_M;
    }
    if (sound) {
        shape.vertices = vertices;
        chart_add(builder, &shape);
    }
    free(vertices);
    return sound;
}

static bool take_shape(struct byte_reader *reader, struct chart_builder *builder)
{
    const uint32_t kind = take_integer(reader);
    const uint32_t form = take_integer(reader);
    struct chart_shape shape = {.kind = kind, .form = form, .value = take_real(reader)};
    shape.radius_m = take_real(reader);
    shape.ring_count = take_integer(reader);
    if (kind >= CHART_KIND_COUNT || form >= CHART_FORM_COUNT ||
        !(shape.radius_m >= 0 && shape.radius_m <= MAX_COORDINATE_M) || shape.ring_count == 0 ||
        shape.ring_count > reader->left / sizeof(uint32_t)) {
        return false;
    }
    uint32_t *ring_sizes = memory_new(shape.ring_count, sizeof *ring_sizes);
    uint64_t vertex_count = 0;
    bool sound = true;
    for (size_t i = 0; i < shape.ring_count; i++) {
        ring_sizes[i] = take_integer(reader);
        vertex_count += ring_sizes[i];
        sound &= ring_sizes[i] > 0;
    }
    shape.ring_sizes = ring_sizes;
    sound = sound && take_vertices(reader, shape, vertex_count, builder);
    free(ring_sizes);
    return sound;
}

struct chart *chart_deserialise(const void *bytes, size_t size, struct error *error)
{
    struct byte_reader reader = {.next = bytes, .left = size};
    bool sound = take_integer(&reader) == MAGIC;
    const uint32_t version = take_integer(&reader);
    if (sound && version > VERSION) {
        error_set(error, ERROR_INPUT,
                  "the stored chart is of version %u, and this release reads up to %u; use a later "
                  "one",
                  version, VERSION);
        return NULL;
    }
    struct geo_point origin = {.lat_deg = take_real(&reader)};
    origin.lon_deg = take_real(&reader);
    struct chart_hull hull = {.depth_m = take_real(&reader)};
    hull.headroom_m = take_real(&reader);

    struct chart_builder *builder = chart_builder_create(&origin);
    sound &= version > 0 && geo_point_valid(origin);
    for (uint32_t left = take_integer(&reader); sound && left > 0; left--) {
        sound = take_shape(&reader, builder);
    }
    if (!sound || reader.overrun || reader.left > 0) {
        chart_builder_destroy(builder);
        error_set(error, ERROR_INPUT, "the stored chart is damaged");
        return NULL;
    }
    return chart_build_for(builder, hull);
}

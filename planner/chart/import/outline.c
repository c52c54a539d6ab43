#include "planner/chart/import/outline.h"

#include "common/memory.h"

#define STRIDE 16

/* Pixels of one class, side by side in a row. */
struct pixel_run {
    int left;
    int right;            /* one past the last */
    size_t parent;        /* an earlier run of the same patch, or itself if it is the first */
    OGRGeometryH polygon; /* of the patch, held by its first run */
    enum pixel_class kind;
    bool traced; /* its left edge is in a ring */
};

struct pixel_runs {
    struct pixel_run *items;
    size_t count;
    size_t capacity;
    size_t *row_starts; /* the index of each row's first, and then the count */
    int height;
};

static size_t patch_of(struct pixel_runs *runs, size_t index)
{
    while (runs->items[index].parent != index) {
        struct pixel_run *run = &runs->items[index];
        index = run->parent = runs->items[run->parent].parent;
    }
    return index;
}

static int end_of_run(const uint8_t *classes, int last, int width)
{
    while (last + STRIDE < width && memcmp(classes + last, classes + last + 1, STRIDE) == 0) {
        last += STRIDE;
    }
    while (last + 1 < width && classes[last] == classes[last + 1]) {
        last++;
    }
    return last + 1;
}

static void add_row(struct pixel_runs *runs, const uint8_t *classes, int width)
{
    for (int left = 0, right = 0; left < width; left = right) {
        right = end_of_run(classes, left, width);
        if (classes[left] != PIXEL_WATER) {
            runs->items =
                memory_grow(runs->items, &runs->capacity, runs->count + 1, sizeof *runs->items);
            runs->items[runs->count] = (struct pixel_run){
                .left = left, .right = right, .parent = runs->count, .kind = classes[left]};
            runs->count++;
        }
    }
}

static void join_to_row_above(struct pixel_runs *runs, int row)
{
    size_t above = runs->row_starts[row - 1];
    size_t below = runs->row_starts[row];
    while (above < runs->row_starts[row] && below < runs->row_starts[row + 1]) {
        const struct pixel_run *upper = &runs->items[above];
        const struct pixel_run *lower = &runs->items[below];
        if (upper->kind == lower->kind && upper->left < lower->right &&
            lower->left < upper->right) {
            const size_t one = patch_of(runs, above);
            const size_t other = patch_of(runs, below);
            runs->items[MAX(one, other)].parent = MIN(one, other);
        }
        ++*(upper->right < lower->right ? &above : &below);
    }
}

static struct pixel_runs find_runs(const struct image *image)
{
    struct pixel_runs runs = {.row_starts = memory_new(image->height + 1, sizeof *runs.row_starts),
                              .height = (int)image->height};
    for (int row = 0; row < runs.height; row++) {
        add_row(&runs, image->classes + (size_t)row * image->width, (int)image->width);
        runs.row_starts[row + 1] = runs.count;
        if (row > 0) {
            join_to_row_above(&runs, row);
        }
    }
    return runs;
}

static int compare_column(const void *key, const void *item)
{
    const int column = *(const int *)key;
    const struct pixel_run *run = item;
    return (column >= run->right) - (column < run->left);
}

/* The run of this patch that holds the pixel, or NULL. */
static struct pixel_run *run_at(struct pixel_runs *runs, size_t patch, int column, int row)
{
    if (row < 0 || row >= runs->height) {
        return NULL;
    }
    const size_t *starts = &runs->row_starts[row];
    struct pixel_run *run = bsearch(&column, runs->items + starts[0], starts[1] - starts[0],
                                    sizeof *run, compare_column);
    return run && patch_of(runs, (size_t)(run - runs->items)) == patch ? run : NULL;
}

/* Clockwise, with rows counted downwards. From a corner, each has a step, and a pixel on the right
 * of that step. The pixel on its left is that of the way before it. */
enum way {
    UP,
    RIGHTWARDS,
    DOWN,
    LEFTWARDS,
    WAY_COUNT
};
static const int steps[WAY_COUNT][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
static const int pixels_on_right[WAY_COUNT][2] = {{0, -1}, {0, 0}, {-1, 0}, {-1, -1}};

/* Walks with the patch on its right, from a run's left edge until it is back there. Where two of
 * the patch's pixels meet at a corner it passes from one to the other, so no ring touches itself.
 */
static OGRGeometryH trace(struct pixel_runs *runs, size_t patch, int x, int y,
                          const double transform[6])
{
    OGRGeometryH ring = OGR_G_CreateGeometry(wkbLinearRing);
    for (enum way way = UP;;) {
        if (way == UP) {
            struct pixel_run *run = run_at(runs, patch, x, y - 1);
            if (run->traced) {
                OGR_G_CloseRings(ring);
                return ring;
            }
            run->traced = true;
        }
        x += steps[way][0];
        y += steps[way][1];
        enum way next = (way + WAY_COUNT - 1) % WAY_COUNT;
        while (!run_at(runs, patch, x + pixels_on_right[next][0], y + pixels_on_right[next][1])) {
            next = (next + 1) % WAY_COUNT;
        }
        if (next != way) {
            OGR_G_AddPoint_2D(ring, transform[0] + x * transform[1] + y * transform[2],
                              transform[3] + x * transform[4] + y * transform[5]);
        }
        way = next;
    }
}

/* A patch's first run is on its outer ring, so that ring comes before its holes. */
static void trace_all(struct pixel_runs *runs, const double transform[6])
{
    int row = 0;
    for (size_t index = 0; index < runs->count; index++) {
        while (index == runs->row_starts[row + 1]) {
            row++;
        }
        const size_t patch = patch_of(runs, index);
        if (patch == index) {
            runs->items[patch].polygon = OGR_G_CreateGeometry(wkbPolygon);
        }
        if (!runs->items[index].traced) {
            OGRGeometryH ring = trace(runs, patch, runs->items[index].left, row + 1, transform);
            OGR_G_AddGeometryDirectly(runs->items[patch].polygon, ring);
        }
    }
}

bool outline_each(const struct image *image, const double transform[6], outline_visitor *visit,
                  void *context, struct error *error)
{
    struct pixel_runs runs = find_runs(image);
    trace_all(&runs, transform);
    bool visited = true;
    for (size_t index = 0; index < runs.count; index++) {
        const struct pixel_run *run = &runs.items[index];
        visited = visited && (!run->polygon || visit(context, run->kind, run->polygon, error));
        OGR_G_DestroyGeometry(run->polygon);
    }
    free(runs.items);
    free(runs.row_starts);
    return visited;
}

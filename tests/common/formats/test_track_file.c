#include "tests/support/testing.h"

#include <stdlib.h>

#include "common/formats/track_file.h"

static const struct track_point points[] = {
    {{-17, 179.5}, 1700000000.25, -M_PI / 2, 4.1},
    {{NAN, NAN}, 1700000001, 0, 0},
    {{-18, -179.5}, NAN, NAN, NAN},
};

static void assert_writes(enum track_format format, const char *part)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    track_file_write(stream, format, "<\"\u00c5\x1b\xff>", points, COUNT_OF(points));
    fclose(stream);
    assert_contains(text, part);
    free(text);
}

TEST(csv_leaves_unknown_values_empty)
{
    assert_writes(TRACK_CSV, "utc,lat,lon,heading_deg,speed_mps\n"
                             "2023-11-14T22:13:20.250Z,-17.00000000,179.50000000,270.00,4.10\n"
                             ",-18.00000000,-179.50000000,,\n");
}

TEST(names_stay_text)
{
    assert_writes(TRACK_GPX, "<name>&#60;&#34;\u00c5??&#62;</name>");
    assert_writes(TRACK_GEOJSON, "\"name\":\"<\\\"\u00c5?\?>\"");
}

TEST(geojson_is_cut_at_the_antimeridian)
{
    assert_writes(TRACK_GEOJSON, "[[[179.5,-17.0],[180.0,-17.5]],[[-180.0,-17.5],[-179.5,-18.0]]]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_leaves_unknown_values_empty),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(geojson_is_cut_at_the_antimeridian),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

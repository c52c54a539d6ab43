#include "tests/support/testing.h"

#include "common/units.h"
#include "planner/mission/formats/coordinate.h"

TEST(notations_agree)
{
    static const char *const forms[] = {
        "-122.41",
        "-122,41",
        "\u2212122.41\u00b0",
        "122.41 W",
        "w122.41",
        "W 122 24.6",
        "122-24,6W",
        "122\u00b024'36\"W",
        "122\u00b0 24\u2032 36.0\u2033 W",
        "122\xb0 24' 36'' W",
        "-122:24:36",
        "12224.600W",
        "122 deg 24.6' W",
    };
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        struct error error;
        double degrees = NAN;
        assert_succeeds(coordinate_parse(forms[index], &coordinate_longitude, &degrees, &error),
                        error);
        assert_near(degrees, -122.41, 1e-12);
    }
}

TEST(the_sign_covers_the_minutes)
{
    struct error error;
    double degrees = NAN;
    assert_succeeds(coordinate_parse("-0 30", &coordinate_latitude, &degrees, &error), error);
    assert_near(degrees, -0.5, 0);
    assert_succeeds(coordinate_parse("0030.0S", &coordinate_latitude, &degrees, &error), error);
    assert_near(degrees, -0.5, 0);
}

TEST(doubtful_ones_are_refused)
{
    static const char *const forms[] = {
        "",           "N",  "47.5 E", "-47.5 N", "-47.5 S",    "N47.5S", "47 60", "47.5 30",
        "47 30 15 1", "91", "4730.5", "0030.5",  "47.123.456", "nan",    "47 m",  "0x10",
    };
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        struct error error;
        double degrees = NAN;
        if (coordinate_parse(forms[index], &coordinate_latitude, &degrees, &error)) {
            fail_msg("'%s' was read as %g", forms[index], degrees);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notations_agree),
        cmocka_unit_test(the_sign_covers_the_minutes),
        cmocka_unit_test(doubtful_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

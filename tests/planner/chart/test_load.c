#include "common/text.h"
#include "planner/chart/load.h"
#include "planner/chart/waters.h"
#include "tests/support/testing.h"

#define SQUARE "[[[10,50],[10.01,50],[10.01,50.01],[10,50.01],[10,50]]]"
#define POLYGON "{'type':'Polygon','coordinates':" SQUARE "}"
#define POINT "{'type':'Point','coordinates':[10,50]}"
#define FEATURE(properties, geometry) \
    "{'type':'Feature','properties':{" properties "},'geometry':" geometry "}"

/* The text has ' for ". */
static struct chart *try_load(const char *text, struct error *error)
{
    char json[1024];
    assert_true(text_format(json, sizeof json, "%s", text));
    for (char *next = json; *next; next++) {
        *next = *next == '\'' ? '"' : *next;
    }
    return chart_load(testing_scratch_file("chart.geojson", json), &params_default, error);
}

static double clearance_m(const char *text, double lat_deg, double lon_deg)
{
    struct error error;
    struct chart *chart = try_load(text, &error);
    assert_succeeds(chart, error);
    const struct vec2 point = geo_project(chart_plane(chart), (struct geo_point){lat_deg, lon_deg});
    const double found_m = waters_clearance_m(&(struct waters){.chart = chart}, point, 1e4);
    chart_destroy(chart);
    return found_m;
}

TEST(every_form_of_one_island_reads_alike)
{
    const char *const forms[] = {
        POLYGON,
        "\xEF\xBB\xBF\r\n " POLYGON "\r\n",
        "{'type':'polygon','coordinates':[[[10,50,3],[10,50.01,3],[10.01,50.01,3],[10.01,50,3]]]}",
        "{'type':'MultiPolygon','coordinates':[[]," SQUARE "," SQUARE "]}",
        "{'type':'GeometryCollection','geometries':[" POLYGON "]}",
        "{'type':'Feature','properties':null,'geometry':" POLYGON "}",
        "{'type':'FeatureCollection','crs':{'properties':{'name':'urn:ogc:def:crs:OGC:1.3:CRS84'}},"
        "'features':[{'type':'Feature','geometry':null},{'type':'Feature','geometry':" POLYGON
        "}]}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_near(clearance_m(forms[i], 49.999, 10.005), 111.23, 0.03);
        assert_near(clearance_m(forms[i], 50.001, 10.005), -111.23, 0.03);
    }
}

TEST(properties_decide_what_bars_the_way)
{
    const struct {
        const char *properties;
        bool blocks;
    } cases[] = {
        {"'kind':'water'", false},
        {"'kind':'volcano','depth_m':90", true},
        {"'kind':'land','depth_m':90", true},
        {"'kind':'shoal'", true},
        {"'kind':'shoal','depth_m':null", true},
        {"'KIND':'Shoal','DEPTH_M':'2.5'", false},
        {"'depth_m':1", true},
        {"'depth_m':5", false},
        {"'kind':'bridge','depth_m':5,'clearance_m':2", true},
        {"'kind':'slow','speed_mps':2,'depth_m':0.5", true},
        {"'kind':'bridge','clearance_m':9,'depth_m':0.5", true},
        {"'kind':'bridge','clearance_m':9", false},
        {"'kind':'slow','speed_mps':2", false},
        {"'kind':'land','speed_mps':2", true},
        {"'kind':7,'depth_m':90", true},
        {"'radius':150", true},
        {"'kind':'restricted'", true},
        {"'kind':'fairway'", false},
        {"'kind':'fairway','depth_m':1", true},
        {"'kind':'traffic_lane','direction_deg':'45'", false},
        {"'kind':'separation_zone'", false},
        {"'kind':'port_mark'", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        text_format(text, sizeof text,
                    "{'type':'Feature','properties':{%s},'geometry':" POLYGON "}",
                    cases[i].properties);
        assert_int_equal(clearance_m(text, 50.005, 10.005) < 0, cases[i].blocks);
    }
}

TEST(points_and_lines_are_hazards)
{
    assert_near(clearance_m("{'type':'MultiPoint','coordinates':[[1,1],[0,0]]}", 0, 0.001), 111.32,
                0.03);
    assert_near(clearance_m("{'type':'Feature','properties':{'radius_m':11},'geometry':"
                            "{'type':'LineString','coordinates':[[0,-1],[0,1]]}}",
                            0.3, 0.001),
                100.32, 0.03);
}

TEST(a_radius_widens_an_area_on_every_side)
{
    const char *text = "{'type':'Feature','properties':{'radius_m':50},'geometry':" POLYGON "}";
    assert_near(clearance_m(text, 49.999, 10.005), 61.23, 0.03);
    assert_near(clearance_m(text, 50.005, 9.999), 21.69, 0.03);
    assert_true(clearance_m(text, 50.005, 10.005) < 0);
}

TEST(a_hazard_that_crosses_itself_cancels_no_other)
{
    const char *text = "{'type':'MultiPolygon','coordinates':[" SQUARE
                       ",[[[10,50],[10.03,50.02],[10.03,49.99],[10,50.01]]]]}";
    assert_true(clearance_m(text, 50.005, 10.002) < 0);
    assert_true(clearance_m(text, 50.005, 10.025) < 0);
}

TEST(coverage_follows_its_parallels)
{
    /* The chord of the northern edge would lie 2 km from it. */
    const char *text = "{'type':'FeatureCollection','bbox':[10,69,15,70],'features':[]}";
    assert_near(clearance_m(text, 69.999, 12.5), 111.56, 0.05);
    assert_near(clearance_m(text, 70.001, 12.5), -111.56, 0.05);
}

TEST(the_antimeridian_is_no_edge)
{
    const char *const forms[] = {
        "{'type':'Polygon','coordinates':[[[179.9,0],[-179.9,0],[-179.9,1],[179.9,1]]]}",
        "{'type':'Polygon','coordinates':[[[179.9,0],[180.1,0],[180.1,1],[179.9,1]]]}",
        ("{'type':'MultiPolygon','bbox':[179,-1,-179,2],'coordinates':["
         "[[[179.9,0],[180,0],[180,1],[179.9,1]]],[[[-180,0],[-179.9,0],[-179.9,1],[-180,1]]]]}"),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_near(clearance_m(forms[i], -0.001, 180), 110.57, 0.05);
        assert_near(clearance_m(forms[i], 0.001, -179.9999), -110.57, 0.05);
    }
}

TEST(faults_are_named)
{
    const char *const cases[][2] = {
        {"{'type':'Polygon',\n'coordinates':[[[1,2],]]}", "chart.geojson:2: not valid JSON"},
        {"{'type':'Polygon','coordinates':[[1,2],[3,4]]}", "two numbers"},
        {"{'type':'Polygon'}", "coordinates are missing"},
        {"{'type':'Point','coordinates':[29.8,122.6]}", "swap them"},
        {"{'type':'Topology'}", "\"type\" must be"},
        {"{'type':'FeatureCollection','features':[]}", "no shapes"},
        {"{'type':'FeatureCollection','features':[" POLYGON ",{'type':'Feature'}]}", "feature 2"},
        {"{'type':'FeatureCollection','features':[],'bbox':[1,3,2,2]}", "bbox must be"},
        {"{'type':'MultiPoint','coordinates':[[0,0],[90,0]]}", "over 2000 km"},
        {"{'type':'Feature','properties':{'kind':'slow'},'geometry':" POLYGON "}", "speed_mps"},
        {"{'type':'Feature','properties':{'depth_m':'2,5'},'geometry':" POLYGON "}", "depth_m"},
        {"{'type':'Feature','properties':{'radius_m':-1},'geometry':" POLYGON "}", "radius_m"},
        {FEATURE("'name':'Island','clearance_m':50", POLYGON), "clearance_m is the height"},
        {FEATURE("'kind':'land','clearance_m':50", POLYGON), "rename it radius_m"},
        {FEATURE("'kind':'traffic_lane'", POLYGON), "needs a direction_deg"},
        {FEATURE("'kind':'traffic_lane','direction_deg':400", POLYGON), "from 0 to 360"},
        {FEATURE("'kind':'fairway'", POINT), "fairway must be a polygon"},
        {FEATURE("'name':'Island','speed_mps':2", POLYGON), "whether this is water"},
        {FEATURE("'subType':'Circle','radius':150", POINT), "'radius' may give"},
        {FEATURE("'Diameter':'0.3 km'", POINT), "'Diameter' may give"},
        {FEATURE("'width_ft':300", POINT), "'width_ft' may give"},
        {"{'type':'Point','radius':150,'coordinates':[10,50]}", "'radius' may give"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_null(try_load(cases[i][0], &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, "chart.geojson");
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_one_island_reads_alike),
        cmocka_unit_test(properties_decide_what_bars_the_way),
        cmocka_unit_test(points_and_lines_are_hazards),
        cmocka_unit_test(a_radius_widens_an_area_on_every_side),
        cmocka_unit_test(a_hazard_that_crosses_itself_cancels_no_other),
        cmocka_unit_test(coverage_follows_its_parallels),
        cmocka_unit_test(the_antimeridian_is_no_edge),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

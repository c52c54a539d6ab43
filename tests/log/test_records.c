/* Fails when a logged struct gains a member that the log forgets, even one that fits in padding.
 * Each struct is filled with ones, and the compiler says which of its bytes are only padding. */
#include "tests/support/testing.h"

#include <assert.h>

#include "common/file.h"
#include "log/codec.h"
#include "log/reader.h"
#include "log/writer.h"

#if __has_builtin(__builtin_clear_padding)
#define CLEAR_PADDING(value) __builtin_clear_padding(&(value))
#else
#define CLEAR_PADDING(value) skip()
#endif

/* A byte of 1 is valid in every type, and is never what a missing member is read as. */
#define FILL(value)                         \
    do {                                    \
        memset(&(value), 1, sizeof(value)); \
        CLEAR_PADDING(value);               \
    } while (0)

#define assert_members_equal(read, written)                     \
    do {                                                        \
        CLEAR_PADDING(read);                                    \
        assert_memory_equal(&(read), &(written), sizeof(read)); \
    } while (0)

static struct error error;
static unsigned char encoded[CODEC_MAX_BYTES];
static struct codec_room room;

static void encode_and_decode(struct pilot_input input)
{
    memset(&room, 0, sizeof room);
    assert_true(codec_decode(encoded, codec_encode(&input, encoded), &room, &input));
}

TEST(every_member_of_a_report_is_stored)
{
    static struct report reports[REPORT_KIND_COUNT];
    for (enum report_kind kind = 0; kind < REPORT_KIND_COUNT; kind++) {
        const size_t start = offsetof(struct report, fix);
        FILL(reports[kind]);
        memset((char *)&reports[kind] + start, 0, sizeof *reports - start);
        reports[kind].kind = kind;
    }
    static_assert(REPORT_KIND_COUNT == 13, "fill the new kind's part of the union here");
    FILL(reports[REPORT_FIX].fix);
    FILL(reports[REPORT_HEADING].heading);
    FILL(reports[REPORT_TURN_RATE].turn_rate_radps);
    FILL(reports[REPORT_ATTITUDE].attitude);
    FILL(reports[REPORT_RADAR_TARGET].radar);
    FILL(reports[REPORT_AIS_POSITION].ais_position);
    FILL(reports[REPORT_AIS_STATIC].ais_static);
    FILL(reports[REPORT_WIND].wind);
    FILL(reports[REPORT_DEPTH].depth_m);
    FILL(reports[REPORT_DRIVE].drive);
    reports[REPORT_AIS_STATIC].ais_static.name[VESSEL_NAME_SIZE - 1] = '\0';
    encode_and_decode((struct pilot_input){.reports = reports, .report_count = REPORT_KIND_COUNT});
    for (enum report_kind kind = 0; kind < REPORT_KIND_COUNT; kind++) {
        assert_members_equal(room.reports[kind], reports[kind]);
    }
}

TEST(every_member_of_an_order_a_mission_and_a_route_is_stored)
{
    static struct order order;
    static struct mission mission;
    static struct route route;
    FILL(order);
    order.kind = ORDER_MISSION;
    FILL(mission);
    mission.name[MISSION_NAME_SIZE - 1] = '\0';
    mission.waypoint_count = COUNT_OF(mission.waypoints);
    mission.fence_count = COUNT_OF(mission.fences);
    mission.vertex_count = COUNT_OF(mission.vertices);
    for (size_t index = 0; index < mission.fence_count; index++) {
        FILL(mission.fences[index]); /* GCC 12 leaves the padding of a long array */
        mission.fences[index].first_vertex = mission.fences[index].vertex_count = 1;
    }
    FILL(route);
    route.result = ROUTE_NO_PASSAGE;
    route.point_count = COUNT_OF(route.points);
    encode_and_decode((struct pilot_input){
        .orders = &order, .order_count = 1, .mission = &mission, .route = &route});
    assert_members_equal(room.orders[0], order);
    assert_members_equal(room.mission, mission);
    assert_members_equal(room.route, route);
}

static bool keep_command(void *command, const struct logged_frame *frame, struct error *unused)
{
    (void)unused;
    *(struct drive_command *)command = frame->command;
    return true;
}

TEST(every_member_of_a_command_a_leg_and_a_decision_is_stored)
{
    static struct leg leg;
    static struct decision decision;
    static struct pilot_output output = {.decision = &decision, .leg = &leg};
    FILL(leg);
    FILL(decision);
    FILL(output.command);
    decision.proposed.course_rad = 45 * DEGREE_RAD;
    decision.steered.course_rad = 90 * DEGREE_RAD;
    const struct geo_plane plane = geo_plane_at((struct geo_point){0, 0});
    const struct pilot_status status = {.plane = &plane, .situation = &(struct situation){0}};
    const struct pilot_setup setup = {.params = params_default};
    const struct log_run run = {"sim", "test", true, .setup = &setup};
    struct log *log = log_open(testing_scratch_path("records.db"), LOG_WRITE, &error);
    struct drive_command read_command = {0};
    struct decision read_decision = {0};
    bool found = false;
    assert_succeeds(log && log_begin_run(log, &run, &error) &&
                        log_step(log, &(struct pilot_input){0}, &output, &status, &error) &&
                        log_end_run(log, "arrived", &error) &&
                        log_read_frames(log, 1, keep_command, &read_command, &error) &&
                        log_read_decision(log, 1, 0, &read_decision, &found, &error),
                    error);
    size_t count = 0;
    struct logged_leg *legs = log_read_legs(log, 0, &count, &error);
    assert_int_equal(count, 1);
    assert_members_equal(legs->leg, leg);
    assert_members_equal(read_command, output.command);
    assert_members_equal(read_decision, decision);
    free(legs);
    log_close(log);
}

#define ACCOUNT_FOR(member) memset(&(member), 0, sizeof(member))

/* These are not read back whole, so a new member must be logged, or left out here with a reason. */
TEST(every_member_of_an_input_and_a_target_is_accounted_for)
{
    static const char zeros[sizeof(struct pilot_input) + sizeof(struct target)];
    struct pilot_input input;
    FILL(input);
    input.time_s = 0; /* in the columns of `frames` */
    input.params = NULL;
    input.params_version = 0;
    input.reports = NULL; /* in the codec */
    input.orders = NULL;
    input.report_count = input.order_count = 0;
    input.mission = NULL;
    input.route = NULL;
    assert_memory_equal(&input, zeros, sizeof input);

    struct target target;
    FILL(target);
    ACCOUNT_FOR(target.id); /* in the columns of `targets` */
    ACCOUNT_FOR(target.mmsi);
    ACCOUNT_FOR(target.name);
    ACCOUNT_FOR(target.position);
    ACCOUNT_FOR(target.velocity);
    ACCOUNT_FOR(target.established); /* only these get a row */
    ACCOUNT_FOR(target.encounter);   /* left out: the pilot works them out from the frames */
    ACCOUNT_FOR(target.position_error_m);
    ACCOUNT_FOR(target.velocity_error_mps);
    ACCOUNT_FOR(target.length_m);
    ACCOUNT_FOR(target.passing_m);
    ACCOUNT_FOR(target.fixed);
    ACCOUNT_FOR(target.kind);
    ACCOUNT_FOR(target.turn_rate_radps);
    ACCOUNT_FOR(target.position_covariance);
    ACCOUNT_FOR(target.velocity_covariance);
    ACCOUNT_FOR(target.ahead);
    ACCOUNT_FOR(target.beam_m);
    ACCOUNT_FOR(target.size_known);
    assert_memory_equal(&target, zeros, sizeof target);
}

/* A round trip would not notice two members that had changed places in the codec. */
TEST(each_member_of_a_released_frame_is_read_into_its_place)
{
    size_t size = 0;
    char *bytes = file_read(SOURCE_DIR "/tests/released/0.1.0/frame.bin", 4096, &size, &error);
    assert_succeeds(bytes != NULL, error);
    assert_true(codec_decode(bytes, size, &room, &(struct pilot_input){0}));
    free(bytes);
#define VALUE(member, value) assert_near((double)room.member, value, 0);
#include "tests/released/0.1.0/frame.def"
    assert_string_equal(room.reports[REPORT_AIS_STATIC].ais_static.name, "TERN");
    assert_string_equal(room.mission.name, "Harbour");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_of_a_report_is_stored),
        cmocka_unit_test(every_member_of_an_order_a_mission_and_a_route_is_stored),
        cmocka_unit_test(every_member_of_a_command_a_leg_and_a_decision_is_stored),
        cmocka_unit_test(every_member_of_an_input_and_a_target_is_accounted_for),
        cmocka_unit_test(each_member_of_a_released_frame_is_read_into_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

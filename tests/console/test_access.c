#include "tests/support/testing.h"

#include "common/random.h"
#include "common/text.h"
#include "console/access/address.h"
#include "console/access/rates.h"
#include "console/access/sequence.h"
#include "console/remote/uplink.h"
#include "console/server/picture.h"

#define START_S 1000.0

static struct sequence *new_sequence(void)
{
    struct sequence *sequence = memory_new(1, sizeof *sequence);
    sequence->started_s = START_S;
    return sequence;
}

static const char *verdict(struct sequence *sequence, struct stamp stamp, double now_s)
{
    const char *code = sequence_refusal(sequence, &stamp, now_s, &(struct error){0});
    return code ? code : "obeyed";
}

/* Commands are sent ten a second, and each arrives up to three times, after any delay. */
static void test_obeys_in_order_once_and_in_time(void **state)
{
    (void)state;
    struct sequence *sequence = new_sequence();
    struct random random = random_stream(1, "network");
    int64_t last = 0;
    size_t obeyed = 0;
    for (int64_t newest = 100; newest < 5000; newest++) {
        const double now_s = START_S + (double)newest / 10;
        for (int copy = 0; copy < 3; copy++) {
            const int64_t number = newest - (int64_t)random_index(&random, 100);
            const struct stamp stamp = {"ana", number, START_S + (double)number / 10,
                                        1.55,  false,  false};
            const bool due = number > last && newest - number <= 15;
            assert_int_equal(strcmp(verdict(sequence, stamp, now_s), "obeyed") == 0, due);
            last = due ? number : last;
            obeyed += due;
        }
    }
    assert_true(obeyed > 500);
    free(sequence);
}

static void test_refuses_dates_from_before_the_start_or_to_come(void **state)
{
    (void)state;
    struct sequence *sequence = new_sequence();
    const double now_s = START_S + 1;
    assert_string_equal(
        verdict(sequence, (struct stamp){"a", 1, START_S - 1, 5, false, false}, now_s), "late");
    assert_string_equal(
        verdict(sequence, (struct stamp){"a", 1, now_s + 1, 5, false, false}, now_s), "invalid");
    assert_string_equal(verdict(sequence, (struct stamp){"a", 1, NAN, 5, false, false}, now_s),
                        "invalid");
    assert_string_equal(verdict(sequence, (struct stamp){"a", 1, now_s, 5, false, false}, now_s),
                        "obeyed");
    free(sequence);
}

static void test_a_stop_is_obeyed_late_and_overtaken_but_once(void **state)
{
    (void)state;
    struct sequence *sequence = new_sequence();
    const double now_s = START_S + 100;
    const struct stamp stop = {"a", 5, START_S, 5, true, false};
    assert_string_equal(verdict(sequence, (struct stamp){"a", 6, now_s, 5, false, false}, now_s),
                        "obeyed");
    assert_string_equal(verdict(sequence, stop, now_s), "obeyed");
    assert_string_equal(verdict(sequence, stop, now_s), "busy");
    sequence_settle_stop(sequence, &stop, false);
    assert_string_equal(verdict(sequence, stop, now_s), "obeyed");
    sequence_settle_stop(sequence, &stop, true);
    assert_string_equal(verdict(sequence, stop, now_s), "repeated");
    assert_string_equal(verdict(sequence, (struct stamp){"a", 6, now_s, 5, false, false}, now_s),
                        "repeated");
    free(sequence);
}

static void test_a_stop_cannot_undo_its_senders_later_release(void **state)
{
    (void)state;
    struct sequence *sequence = new_sequence();
    const struct stamp release = {"a", 2, START_S, 5, .release = true};
    assert_string_equal(verdict(sequence, release, START_S), "obeyed");
    struct stamp stop = {"a", 1, START_S, 5, .stop = true};
    assert_string_equal(verdict(sequence, stop, START_S), "repeated");
    stop.number = 3;
    assert_string_equal(verdict(sequence, stop, START_S), "obeyed");
    free(sequence);
}

static void test_a_crowd_cannot_make_it_forget_a_live_number(void **state)
{
    (void)state;
    struct sequence *sequence = new_sequence();
    struct stamp stamp = {"", 1, START_S, 5, false, false};
    for (int sender = 0; sender <= SEQUENCE_SENDERS; sender++) {
        text_format(stamp.sender, sizeof stamp.sender, "%d", sender);
        assert_string_equal(verdict(sequence, stamp, START_S),
                            sender < SEQUENCE_SENDERS ? "obeyed" : "busy");
    }
    assert_string_equal(
        verdict(sequence, (struct stamp){"0", 1, START_S, 5, false, false}, START_S), "repeated");
    assert_string_equal(verdict(sequence, (struct stamp){"x", 1, NAN, 5, true, false}, START_S),
                        "obeyed");
    stamp.sent_s += 2 * SEQUENCE_LONGEST_LIFE_S;
    assert_string_equal(verdict(sequence, stamp, stamp.sent_s), "obeyed");
    free(sequence);
}

static void test_rates_limit_each_party_alone(void **state)
{
    (void)state;
    struct rates *rates = memory_new(1, sizeof *rates);
    size_t admitted = 0;
    for (int tick = 0; tick < 10000; tick++) {
        const double now_s = START_S + tick / 1000.0;
        admitted += rates_admit(rates, "flood", now_s);
        assert_true(tick % 25 != 0 || rates_admit(rates, "steady", now_s));
    }
    assert_in_range(admitted, RATES_BURST + 10 * RATES_PER_S - 2, RATES_BURST + 10 * RATES_PER_S);
    free(rates);
}

static void test_only_loopback_passes_for_loopback(void **state)
{
    (void)state;
    static const struct {
        const char *authority;
        enum host_kind kind;
    } cases[] = {
        {"localhost", HOST_LOOPBACK},          {"LocalHost:80", HOST_LOOPBACK},
        {"127.9.0.1:8080", HOST_LOOPBACK},     {"[::1]:8080", HOST_LOOPBACK},
        {"0.0.0.0:8080", HOST_NUMBER},         {"[::]", HOST_NUMBER},
        {"192.0.2.127", HOST_NUMBER},          {"127.0.0.1.example", HOST_NAME},
        {"localhost.example:8080", HOST_NAME}, {"", HOST_NAME},
    };
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        char host[ENDPOINT_ADDRESS_SIZE];
        assert_int_equal(address_judge_host(cases[index].authority, host), cases[index].kind);
    }
}

/* Opening a link connects to nothing. */
static void test_a_token_never_travels_in_the_clear(void **state)
{
    (void)state;
    static const struct {
        const char *url;
        bool allowed;
    } cases[] = {
        {"https://boat.example:8443/#token=x", true},
        {"http://127.0.0.1:8080/", true},
        {"http://boat.example", false},
        {"http://localhost:1@boat.example", false},
        {"http://boat.example/localhost", false},
        {"ftp://localhost", false},
    };
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        struct uplink *link = uplink_open(cases[index].url, &(struct error){0});
        assert_int_equal(link != NULL, cases[index].allowed);
        uplink_close(link);
    }
}

static void test_changes_are_rounded_and_hold_nothing_else(void **state)
{
    (void)state;
    json_t *before = json_loads("{\"mode\": \"goto\", \"own\": {\"lat\": 1.0, \"lon\": 2.0},"
                                "\"route\": {\"remaining_m\": 3.0}, \"mission\": null}",
                                0, NULL);
    json_t *now = json_loads("{\"mode\": \"goto\", \"own\": {\"lat\": 1.00000049, \"lon\": 2.0},"
                             "\"route\": null, \"mission\": {\"plan\": {\"lat\": 1.00000049}},"
                             "\"targets\": [{\"distance_m\": 7.6}]}",
                             0, NULL);
    json_t *expected = json_loads("{\"own\": {\"lat\": 1.0}, \"route\": null,"
                                  "\"mission\": {\"plan\": {\"lat\": 1.00000049}},"
                                  "\"targets\": [{\"distance_m\": 8}]}",
                                  0, NULL);
    json_t *changes = picture_changes(before, now);
    assert_true(json_equal(changes, expected));
    json_decref(json_pack("[o, o, o, o]", before, now, expected, changes));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_obeys_in_order_once_and_in_time),
        cmocka_unit_test(test_refuses_dates_from_before_the_start_or_to_come),
        cmocka_unit_test(test_a_stop_is_obeyed_late_and_overtaken_but_once),
        cmocka_unit_test(test_a_stop_cannot_undo_its_senders_later_release),
        cmocka_unit_test(test_a_crowd_cannot_make_it_forget_a_live_number),
        cmocka_unit_test(test_rates_limit_each_party_alone),
        cmocka_unit_test(test_only_loopback_passes_for_loopback),
        cmocka_unit_test(test_a_token_never_travels_in_the_clear),
        cmocka_unit_test(test_changes_are_rounded_and_hold_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/support/testing.h"

#include "common/formats/table.h"
#include "common/units.h"

static const char *const names[] = {"gain", "score", NULL};

/* The score in the last row. */
static bool last_score(const char *content, double *score, struct error *error)
{
    struct table table;
    if (!table_open(&table, testing_scratch_file("trials.csv", content), names, error)) {
        return false;
    }
    size_t column = 0;
    const bool read = table_find(&table, &names[1], &column, error) &&
                      table_number(&table, table.row_count - 1, column, score, error);
    table_close(&table);
    return read;
}

TEST(spreadsheets_agree)
{
    static const char *const forms[] = {
        "gain,score\n2,-1.25",
        "\xef\xbb\xbfGain,SCORE\r\n2,-1.25\r\n\r\n,\r\n",
        "gain,score\r2,-1.25\r",
        "sep=;\ngain;score\n2;-1,25\n",
        "Score\tgain\n-1,25\t2\n",
        "gain | score\n2 | \u22121.25\n",
        "Trials, by score\n\n,\n gain , Score (points)\n2,\"-1,25\"\n",
        "gain,score\n# tuned\n2,-1.25\ngain,score\n",
        "remark,gain,score\n\"one, \"\"two\"\"\nthree\",2,\u00a0-1.25e0 ,,\n",
        "gain;score\n0,5;-1,250\n",
    };
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        struct error error;
        double score = NAN;
        assert_succeeds(last_score(forms[index], &score, &error), error);
        assert_near(score, -1.25, 0);
    }
}

TEST(faults_name_line_and_cause)
{
    static const char *const faults[][2] = {
        {"1,2\n", "no header row"},
        {"1,2\ngain,score\n3,4\n", ":2: there are rows of numbers above"},
        {"gain,score\n\n2,1,25\n", ":3: 3 cells, and only 2 columns"},
        {"gain,score\n2,\"1\n3,4\n", ":2: a quote is never closed"},
        {"gain,score\n\"a\nb\",1\n2,\n", ":4: score: the cell is empty"},
        {"gain,score\n2,n/a\n", ":2: score: 'n/a' is not a number"},
        {"gain,score\n2,\"1,250\"\n", "could be thousands or a fraction"},
        {"gain;score\n0,5;1.250\n", "could be thousands or a fraction"},
        {"score,gain,Score\n1,2,3\n", ":1: both 'score' and 'Score'"},
    };
    for (size_t index = 0; index < COUNT_OF(faults); index++) {
        struct error error;
        double score = NAN;
        assert_false(last_score(faults[index][0], &score, &error));
        assert_contains(error.message, faults[index][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spreadsheets_agree),
        cmocka_unit_test(faults_name_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

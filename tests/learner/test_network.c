#include "tests/support/testing.h"

#include <string.h>

#include "common/units.h"
#include "learner/descent/backward.h"
#include "learner/descent/product.h"
#include "learner/descent/weights.h"
#include "learner/network/archive.h"

#define BATCH ((size_t)3)
#define INPUTS ((size_t)24)
#define ACTIONS ((size_t)2)
#define OUTPUTS ((size_t)3)

static float *random_floats(struct random *random, size_t count)
{
    float *values = floats_new(count);
    for (size_t index = 0; index < count; index++) {
        values[index] = (float)random_uniform(random, -1, 1);
    }
    return values;
}

/* Every kind of layer, and every activation that has no kink to upset a difference quotient. */
static struct network every_layer(bool with_action)
{
    struct network n = {.observation_size = INPUTS};
    const int own = network_observation(&n, 0, 1, 4, 0);
    const int point = with_action ? network_action(&n, ACTIONS)
                                  : network_dense(&n, own, LAYER_NONE, ACTIONS, ACTIVATION_TANH);
    const int context = network_dense(&n, point, LAYER_NONE, 16, ACTIVATION_SIGMOID);
    const int items = network_observation(&n, 4, 5, 3, 4);
    const int codes = network_dense(&n, items, context, 16, ACTIVATION_TANH);
    const int parts = network_dense(&n, codes, LAYER_NONE, 12, ACTIVATION_LINEAR);
    const int mixed =
        network_dense(&n, network_self_attention(&n, parts), codes, 16, ACTIVATION_TANH);
    const int places = network_dense(&n, mixed, LAYER_NONE, ACTIONS, ACTIVATION_TANH);
    const int pooled = network_pool(&n, mixed, network_nearness(&n, places, point), 1.5F);
    const int memory = network_lstm(&n, mixed, network_observation(&n, 4, 5, 1, 4), 3);
    const int picture =
        network_dense(&n, network_observation(&n, 0, 16, 2, 1), point, ACTIONS, ACTIVATION_TANH);
    const int seen = network_convolution(
        &n, network_convolution(&n, picture, 2, 1, 3, ACTIVATION_TANH), 2, 1, 2, ACTIVATION_TANH);
    const int fused =
        network_dense(&n, network_flatten(&n, seen), memory, OUTPUTS, ACTIVATION_TANH);
    network_dense(&n, pooled, fused, OUTPUTS, ACTIVATION_LINEAR);
    assert_false(n.invalid);
    return n;
}

struct problem {
    struct tape tape;
    float *weights;
    float *observations;
    float *actions;
    float *slopes; /* the loss is the outputs times these */
};

static double loss(struct problem *p)
{
    const float *outputs = tape_forward(&p->tape, p->weights, p->observations, p->actions);
    memcpy(tape_gradient(&p->tape, network_output(p->tape.pass.network)), p->slopes,
           BATCH * OUTPUTS * sizeof(float));
    double sum = 0;
    for (size_t index = 0; index < BATCH * OUTPUTS; index++) {
        sum += outputs[index] * p->slopes[index];
    }
    return sum;
}

static void check_quotients(struct problem *p, float *values, const float *gradients, size_t count)
{
    const float step = 0.004F;
    double largest = 0;
    for (size_t index = 0; index < count; index++) {
        const float value = values[index];
        values[index] = value + step;
        const double above = loss(p);
        values[index] = value - step;
        const double quotient = (above - loss(p)) / (2 * step);
        values[index] = value;
        assert_near(gradients[index], quotient, 5e-4 + 0.003 * fabs(quotient));
        largest = greater(largest, fabs(quotient));
    }
    assert_true(largest > 0.05);
}

TEST(gradients_match_finite_differences)
{
    struct random random = random_stream(1, "gradients");
    const struct network network = every_layer(true);
    struct problem p = {.tape = tape_create(&network, BATCH)};
    p.weights = random_floats(&random, network.weight_count);
    p.observations = random_floats(&random, BATCH * INPUTS);
    p.actions = random_floats(&random, BATCH * ACTIONS);
    p.slopes = random_floats(&random, BATCH * OUTPUTS);

    float *gradients = random_floats(&random, network.weight_count);
    loss(&p);
    tape_to_weights(&p.tape, gradients);
    check_quotients(&p, p.weights, gradients, network.weight_count);
    loss(&p);
    memcpy(gradients, tape_to_action(&p.tape), BATCH * ACTIONS * sizeof(float));
    check_quotients(&p, p.actions, gradients, BATCH * ACTIONS);

    free(gradients);
    free(p.weights);
    free(p.observations);
    free(p.actions);
    free(p.slopes);
    tape_destroy(&p.tape);
}

static struct matrix either_layout(struct random *random, const float *values, size_t rows,
                                   size_t columns)
{
    return random_index(random, 2) ? matrix_of(values, rows, columns)
                                   : matrix_transposed(matrix_of(values, columns, rows));
}

TEST(every_product_is_right_at_every_shape)
{
    static const size_t sides[] = {1, 2, 3, 4, 5, 16, 17, 32, 52, 135};
    const size_t room = (size_t)135 * 135;
    struct random random = random_stream(1, "products");
    float *left = random_floats(&random, room);
    float *right = random_floats(&random, room);
    float *before = random_floats(&random, room);
    float *after = floats_new(room);
    for (int trial = 0; trial < 600; trial++) {
        const size_t rows = sides[random_index(&random, COUNT_OF(sides))];
        const size_t inner = sides[random_index(&random, COUNT_OF(sides))];
        const size_t columns = sides[random_index(&random, COUNT_OF(sides))];
        const struct matrix a = either_layout(&random, left, rows, inner);
        const struct matrix b = either_layout(&random, right, inner, columns);
        const bool accumulate = random_index(&random, 2);
        memcpy(after, before, room * sizeof(float));
        /* Each that this processor can run, with the boat's own for any that it cannot. */
        matrix_product *product = product_of_kind((size_t)trial % (PRODUCT_KIND_COUNT + 1));
        product = product ? product : matrix_multiply;
        product(a, b, (struct matrix_result){after, columns, accumulate});
        assert_memory_equal(after + rows * columns, before + rows * columns,
                            (room - rows * columns) * sizeof(float));
        for (size_t at = 0; at < rows * columns; at++) {
            double sum = accumulate ? before[at] : 0;
            for (size_t k = 0; k < inner; k++) {
                sum += left[at / columns * a.row_step + k * a.column_step] *
                       right[k * b.row_step + at % columns * b.column_step];
            }
            assert_near(after[at], sum, 2e-5);
        }
    }
    free(left);
    free(right);
    free(before);
    free(after);
}

/* A last column of zeros changes no sum, but makes a shape that only whole tiles can multiply. */
TEST(passing_over_zeros_changes_no_bit)
{
    const size_t room = (size_t)200 * 200;
    struct random random = random_stream(1, "zeros");
    float *left = floats_new(room);
    float *right = random_floats(&random, room);
    float *sparse = random_floats(&random, room);
    float *tiled = floats_new(room);
    for (int trial = 0; trial < 120; trial++) {
        matrix_product *product = product_of_kind((size_t)trial % PRODUCT_KIND_COUNT);
        product = product ? product : product_fastest();
        const size_t rows = 1 + random_index(&random, 40);
        const size_t inner = 32 * (1 + random_index(&random, 5));
        const size_t columns = 16 * (1 + random_index(&random, 12));
        struct matrix a = either_layout(&random, left, rows, inner + 1);
        struct matrix b = either_layout(&random, right, inner + 1, columns);
        const double zero_share = random_uniform(&random, 0.4, 1);
        for (size_t row = 0; row < rows; row++) {
            for (size_t k = 0; k <= inner; k++) {
                const bool zero = k == inner || random_uniform(&random, 0, 1) < zero_share;
                left[row * a.row_step + k * a.column_step] =
                    zero ? 0 : (float)random_normal(&random);
            }
        }
        const bool accumulate = random_index(&random, 2);
        memcpy(tiled, sparse, room * sizeof(float));
        product(a, b, (struct matrix_result){tiled, columns, accumulate});
        a.columns = b.rows = inner;
        product(a, b, (struct matrix_result){sparse, columns, accumulate});
        assert_memory_equal(sparse, tiled, room * sizeof(float));
    }
    free(left);
    free(right);
    free(sparse);
    free(tiled);
}

TEST(softmax_is_accurate_and_survives_extremes)
{
    for (int tenths = -200; tenths <= 200; tenths++) {
        float pair[] = {(float)tenths / 10, 0};
        const double expected = 1 / (1 + exp(-(double)pair[0]));
        matrix_softmax(pair, 2, 1, 1);
        assert_near(pair[0] / expected, 1, 2e-6);
    }
    float extremes[] = {-1e30F, 1e30F};
    matrix_softmax(extremes, 2, 1, 4);
    assert_near(extremes[0], 0, 1e-12);
    assert_near(extremes[1], 1, 1e-6);
}

TEST(the_gates_functions_are_accurate_and_survive_extremes)
{
    for (int tenths = -1000; tenths <= 1000; tenths++) {
        const float x = abs(tenths) == 1000 ? 1e35F * (float)tenths : (float)tenths / 10;
        float values[] = {x, x};
        matrix_logistic(&values[0], 1);
        matrix_tanh(&values[1], 1);
        assert_near(values[0], 1 / (1 + exp(-(double)x)), 1e-6);
        assert_near(values[1], tanh((double)x), 1e-6);
    }
}

TEST(a_stored_network_infers_what_it_computed_in_training)
{
    struct random random = random_stream(1, "inference");
    const struct network network = every_layer(false);
    float *weights = random_floats(&random, network.weight_count);
    float *observations = random_floats(&random, BATCH * INPUTS);
    struct tape tape = tape_create(&network, BATCH);
    const float *expected = tape_forward(&tape, weights, observations, NULL);

    const struct archive saved = {network_to_json(&network), weights, network.weight_count, ""};
    size_t size;
    void *bytes = archive_pack(&saved, "sample", &size);
    struct archive loaded;
    struct network copy;
    struct error error;
    assert_succeeds(archive_unpack(&loaded, "sample", bytes, size, &error), error);
    assert_succeeds(network_from_json(&copy, loaded.header, &error), error);
    for (size_t sample = 0; sample < BATCH; sample++) {
        float outputs[OUTPUTS];
        network_infer(&copy, loaded.numbers, observations + sample * INPUTS, outputs);
        for (size_t index = 0; index < OUTPUTS; index++) {
            assert_near(outputs[index], expected[sample * OUTPUTS + index], 1e-5);
        }
    }
    archive_close(&loaded);
    json_decref(saved.header);
    free(bytes);
    free(weights);
    free(observations);
    tape_destroy(&tape);
}

/* The sanitizers are the judge of what is accepted. */
TEST(a_scrambled_shape_is_refused_or_safe_to_run)
{
    static const char *const keys[] = {"from", "with", "rows", "width", "first", "step", "kernel"};
    static const int values[] = {-7, -1, 0, 1, 2, 3, 9, 16, 64, 65, 2048, INT32_MAX};
    struct random random = random_stream(1, "shapes");
    const struct network original = every_layer(false);
    float *observation = random_floats(&random, INPUTS);
    int refusals = 0;
    for (int trial = 0; trial < 500; trial++) {
        json_t *json = network_to_json(&original);
        json_t *layer = json_array_get(json_object_get(json, "layers"),
                                       random_index(&random, (size_t)original.layer_count));
        const char *key = keys[random_index(&random, COUNT_OF(keys))];
        json_object_set_new(layer, key,
                            json_integer(values[random_index(&random, COUNT_OF(values))]));
        struct network network;
        struct error error;
        if (network_from_json(&network, json, &error)) {
            float *weights = random_floats(&random, network.weight_count);
            float outputs[NETWORK_MAX_WIDTH];
            network_infer(&network, weights, observation, outputs);
            assert_true(isfinite(outputs[0]));
            free(weights);
        } else {
            refusals++;
        }
        json_decref(json);
    }
    assert_in_range(refusals, 100, 450);
    free(observation);
}

TEST(any_damage_to_an_archive_is_refused)
{
    float numbers[] = {1, -2};
    const struct archive saved = {json_object(), numbers, COUNT_OF(numbers), ""};
    size_t size;
    unsigned char *bytes = archive_pack(&saved, "sample", &size);
    assert_memory_equal(bytes, "coxswain sample 1\n{}\n\0\0\x80\x3f\0\0\0\xc0", size - 32);
    struct archive loaded;
    struct error error;
    assert_false(archive_unpack(&loaded, "policy", bytes, size, &error));
    assert_contains(error.message, "not a policy file");
    for (size_t at = 0; at < size; at++) {
        assert_false(archive_unpack(&loaded, "sample", bytes, at, &error));
        bytes[at] ^= 4;
        assert_false(archive_unpack(&loaded, "sample", bytes, size, &error));
        bytes[at] ^= 4;
    }
    free(bytes);

    numbers[1] = NAN;
    bytes = archive_pack(&saved, "sample", &size);
    assert_false(archive_unpack(&loaded, "sample", bytes, size, &error));
    assert_contains(error.message, "weight 1 is not a finite number");
    free(bytes);
    json_decref(saved.header);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(every_product_is_right_at_every_shape),
        cmocka_unit_test(passing_over_zeros_changes_no_bit),
        cmocka_unit_test(softmax_is_accurate_and_survives_extremes),
        cmocka_unit_test(the_gates_functions_are_accurate_and_survive_extremes),
        cmocka_unit_test(a_stored_network_infers_what_it_computed_in_training),
        cmocka_unit_test(a_scrambled_shape_is_refused_or_safe_to_run),
        cmocka_unit_test(any_damage_to_an_archive_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

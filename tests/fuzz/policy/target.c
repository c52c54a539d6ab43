/* Policy files. Each input is tried as it is, and then as the description of a network, which in a
 * real file the checksum would keep the fuzzer from reaching.
 * Links: policy */
#include "tests/fuzz/fuzz.h"

#include "common/memory.h"
#include "learner/network/forward.h"
#include "planner/policy/trained.h"

#define MOST_FLOATS 65536

static void run_network(const uint8_t *data, size_t size)
{
    json_t *json = json_loadb((const char *)data, size, 0, NULL);
    struct network network;
    struct error error;
    if (network_from_json(&network, json, &error) && !network_action_layer(&network) &&
        network.observation_size < MOST_FLOATS && network.weight_count < MOST_FLOATS) {
        float *weights = memory_new(network.weight_count, sizeof(float));
        float *observation = memory_new(network.observation_size, sizeof(float));
        float *output = memory_new(network_output(&network)->width, sizeof(float));
        network_infer(&network, weights, observation, output);
        free(weights);
        free(observation);
        free(output);
    }
    json_decref(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    policy_free(policy_from_bytes(data, size, "input", &error));
    run_network(data, size);
    return 0;
}

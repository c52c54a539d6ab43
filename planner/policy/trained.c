#include "planner/policy/trained.h"

#include <string.h>

#include "common/file.h"
#include "common/memory.h"
#include "common/quote.h"
#include "common/text.h"
#include "learner/network/archive.h"
#include "learner/network/forward.h"
#include "planner/policy/view.h"

#define KIND "policy"
#define MAX_SIZE (16 * MEBIBYTE)
#define HEADER_ROOM MEBIBYTE

struct trained {
    struct policy policy;
    enum method method;
    struct archive archive;
    struct network network;
    bool boat_frame;
    size_t size;
    char bytes[];
};

static const struct trained *trained_of(const struct policy *policy)
{
    return (const struct trained *)policy;
}

static bool plan(const struct policy *policy, struct rollout *rollout, const struct scorer *scorer,
                 struct sailed_plan *sailed)
{
    const struct trained *trained = trained_of(policy);
    const struct spaces *spaces = method_spaces(trained->method);
    struct view view;
    float output[ORDER_CHOICES];
    float action[ACTION_MAX_SIZE];
    rollout_search(rollout, scorer, sailed);
    network_infer(&trained->network, trained->archive.numbers,
                  view_open(&view, trained->method, rollout, scorer, trained->boat_frame), output);
    for (size_t index = 0; index < spaces_output_size(spaces); index++) {
        if (!isfinite(output[index])) {
            return false;
        }
    }
    spaces_best_action(spaces, output, action);
    view_adopt(&view, view_decode(&view, action), rollout, sailed);
    return true;
}

static bool read_header(struct trained *trained, struct error *error)
{
    const json_t *header = trained->archive.header;
    const char *method = json_string_value(json_object_get(header, "method"));
    trained->method = method_find(method ? method : "");
    if (trained->method == METHOD_COUNT) {
        return error_input(error, "its method is not one that this release knows");
    }
    trained->policy = (struct policy){.method = method_name(trained->method)};
    struct network *network = &trained->network;
    if (!network_from_json(network, json_object_get(header, "network"), error)) {
        return false;
    }
    if (!method_has_layout(trained->method, json_object_get(header, "observation"))) {
        return true; /* it opens, but has no way to plan */
    }
    const struct layer *output = network_output(network);
    const struct spaces *spaces = method_spaces(trained->method);
    if (network->observation_size != spaces_observation_size(spaces) ||
        network->weight_count != trained->archive.count || network_action_layer(network) ||
        output->rows != 1 || output->width != spaces_output_size(spaces)) {
        return error_input(error, "its network does not fit the observation, action or weights");
    }
    trained->policy.plan = plan;
    trained->boat_frame = json_is_true(json_object_get(header, "boat_frame"));
    return true;
}

struct policy *policy_from_bytes(const void *bytes, size_t size, const char *name,
                                 struct error *error)
{
    if (size > MAX_SIZE) {
        error_set(error, ERROR_INPUT, "%s: over 16 MiB, too large for a policy", name);
        return NULL;
    }
    struct trained *trained = memory_new(1, sizeof *trained + size);
    trained->size = size;
    if (!archive_unpack(&trained->archive, KIND, bytes, size, error) ||
        !read_header(trained, error)) {
        error_prefix(error, "%s", name);
        policy_free(&trained->policy);
        return NULL;
    }
    memcpy(trained->bytes, bytes, size);
    return &trained->policy;
}

struct policy *policy_open(const char *path, struct error *error)
{
    size_t size;
    char *bytes = file_read(path, MAX_SIZE, &size, error);
    struct policy *policy = bytes ? policy_from_bytes(bytes, size, path, error) : NULL;
    free(bytes);
    return policy;
}

bool policy_check_sails(const struct policy *policy, const char *path, struct error *error)
{
    char word[PATH_MAX];
    quote_shell(word, sizeof word, path);
    return policy_can_sail(policy) ||
           error_input(
               error,
               "%s cannot sail, as it was trained for the planner of another release; "
               "retrain it with `cox train %s --like %s --out retrained.policy`, and activate that",
               path, policy->method, word);
}

struct policy *policy_load(const char *path, struct error *error)
{
    struct policy *policy = policy_open(path, error);
    if (policy && !policy_check_sails(policy, path, error)) {
        policy_free(policy);
        return NULL;
    }
    return policy;
}

void policy_shipped_path(char path[PATH_MAX], enum method method)
{
    char name[32];
    text_format(name, sizeof name, "policies/%s.policy", method_name(method));
    file_shipped_path(path, name);
}

void policy_free(struct policy *policy)
{
    while (policy) {
        struct trained *trained = (struct trained *)policy;
        policy = (struct policy *)policy->next;
        archive_close(&trained->archive);
        free(trained);
    }
}

const void *policy_bytes(const struct policy *policy, size_t *size)
{
    *size = trained_of(policy)->size;
    return trained_of(policy)->bytes;
}

const char *policy_checksum(const struct policy *policy)
{
    return trained_of(policy)->archive.checksum;
}

const json_t *policy_provenance(const struct policy *policy)
{
    return json_object_get(trained_of(policy)->archive.header, "provenance");
}

bool policy_can_hold(const struct network *network)
{
    return network->value_count <= NETWORK_MAX_VALUES &&
           network->weight_count * sizeof(float) + HEADER_ROOM <= MAX_SIZE;
}

bool policy_save(const struct policy_actor *actor, const char *path, struct error *error)
{
    const struct archive archive = {
        .header =
            json_pack("{ss sO sb so so}", "method", method_name(actor->method), "provenance",
                      actor->provenance, "boat_frame", actor->boat_frame, "observation",
                      method_layout(actor->method), "network", network_to_json(actor->network)),
        .numbers = (float *)actor->weights,
        .count = actor->network->weight_count,
    };
    const bool saved = archive_save(&archive, KIND, path, error);
    json_decref(archive.header);
    return saved;
}

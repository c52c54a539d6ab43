#include "planner/policy/trained.h"

#include <string.h>

#include "common/file.h"
#include "common/memory.h"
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

static struct manoeuvre propose(const struct policy *policy, const struct situation *situation)
{
    if (situation->guidance.wanted.speed_mps <= 0) {
        return situation->guidance.wanted;
    }
    const struct trained *trained = trained_of(policy);
    struct view view;
    float output[ORDER_CHOICES];
    float action[ACTION_MAX_SIZE];
    network_infer(&trained->network, trained->archive.numbers,
                  view_open(&view, trained->method, situation, trained->boat_frame), output);
    spaces_best_action(method_spaces(trained->method), output, action);
    return view_decode(&view, action);
}

static bool read_header(struct trained *trained, struct error *error)
{
    const json_t *header = trained->archive.header;
    const char *method = json_string_value(json_object_get(header, "method"));
    trained->method = method_find(method ? method : "");
    if (trained->method == METHOD_COUNT) {
        return error_input(error, "its method is not one that this release knows");
    }
    trained->policy = (struct policy){.method = method_name(trained->method), .propose = propose};
    struct network *network = &trained->network;
    if (!network_from_json(network, json_object_get(header, "network"), error)) {
        return false;
    }
    if (!method_has_layout(trained->method, json_object_get(header, "observation"))) {
        return error_input(error,
                           "trained on another observation than this release's (version %d); "
                           "train it again with `cox train %s`",
                           OBSERVATION_VERSION, trained->policy.method);
    }
    const struct layer *output = network_output(network);
    const struct spaces *spaces = method_spaces(trained->method);
    if (network->observation_size != spaces_observation_size(spaces) ||
        network->weight_count != trained->archive.count || network_action_layer(network) ||
        output->rows != 1 || output->width != spaces_output_size(spaces)) {
        return error_input(error, "its network does not fit the observation, action or weights");
    }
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

struct policy *policy_load(const char *path, struct error *error)
{
    size_t size;
    char *bytes = file_read(path, MAX_SIZE, &size, error);
    struct policy *policy = bytes ? policy_from_bytes(bytes, size, path, error) : NULL;
    free(bytes);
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

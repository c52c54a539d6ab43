#include "planner/policy/method.h"

#include <strings.h>

#include "planner/policy/view.h"

#define FLOATS(bytes) ((bytes) / sizeof(float))
#define OWN_SIZE FLOATS(sizeof(struct observed))

static const struct {
    const char *name;
    struct spaces spaces;
    int sensors_version; /* 0 if it has none */
} methods[METHOD_COUNT] = {
    [METHOD_DDPG] = {"ddpg",
                     {.own_size = OWN_SIZE,
                      .item_count = OPTIONS_SHORTLISTED,
                      .item_size = FLOATS(sizeof(struct observed_option)),
                      .items_are_options = true,
                      .action_size = ACTION_SIZE},
                     0},
    [METHOD_D3QN] = {"d3qn",
                     {.own_size = OWN_SIZE,
                      .item_count = ORDER_CHOICES,
                      .item_size = FLOATS(sizeof(struct observed_order)),
                      .items_are_options = true,
                      .action_size = 1,
                      .choice_counts = {ORDER_CHOICES},
                      .scan_rows = SCAN_BEAMS / SCAN_BEAMS_PER_ROW,
                      .scan_size = SCAN_BEAMS_PER_ROW,
                      .picture_side = PICTURE_SIDE,
                      .picture_channels = PICTURE_FRAMES},
                     SENSORS_PICTURE_VERSION},
    [METHOD_PPO] = {"ppo",
                    {.own_size = OWN_SIZE,
                     .item_count = ORDER_CHOICES,
                     .item_size = FLOATS(sizeof(struct observed_order)),
                     .items_are_options = true,
                     .action_size = 2,
                     .choice_counts = {HELM_ORDER_COUNT, ORDER_CHOICES - HELM_ORDER_COUNT},
                     .scan_rows = HIT_ROWS,
                     .scan_size = FLOATS(sizeof(struct hit)),
                     .scan_varies = true},
                    SENSORS_HITS_VERSION},
};

const char *method_name(enum method method)
{
    return methods[method].name;
}

enum method method_find(const char *name)
{
    enum method method = 0;
    while (method < METHOD_COUNT && strcasecmp(name, methods[method].name) != 0) {
        method++;
    }
    return method;
}

const struct spaces *method_spaces(enum method method)
{
    return &methods[method].spaces;
}

json_t *method_layout(enum method method)
{
    json_t *layout = observation_layout();
    if (methods[method].sensors_version) {
        json_object_set_new(layout, "sensors", json_integer(methods[method].sensors_version));
    }
    return layout;
}

bool method_has_layout(enum method method, const json_t *layout)
{
    json_t *known = method_layout(method);
    const bool same = json_equal(known, layout);
    json_decref(known);
    return same;
}

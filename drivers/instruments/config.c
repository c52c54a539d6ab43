#include "drivers/instruments/config.h"

#include <string.h>
#include <strings.h>

#include "common/text.h"
#include "common/units.h"

#define NMEA_BAUD 4800
#define ANY_ENDPOINT ((1U << ENDPOINT_KIND_COUNT) - 1)

const char *const quantity_names[] = {"position", "heading", "turn_rate", "attitude", "radar",
                                      "ais",      "wind",    "depth",     NULL};

const struct instrument_config instrument_default = {
    .quantities = (1U << QUANTITY_COUNT) - 1,
    .variation_deg = NAN,
    .accuracy_m = NAN,
    .delay_s = NAN,
    .mounting = {.forward = IMU_PLUS_X, .up = IMU_PLUS_Z},
};

enum quantity quantity_of(enum report_kind kind)
{
    static const enum quantity quantities[REPORT_KIND_COUNT] = {
        [REPORT_FIX] = QUANTITY_POSITION,        [REPORT_HEADING] = QUANTITY_HEADING,
        [REPORT_TURN_RATE] = QUANTITY_TURN_RATE, [REPORT_ATTITUDE] = QUANTITY_ATTITUDE,
        [REPORT_RADAR_TARGET] = QUANTITY_RADAR,  [REPORT_RADAR_HEARTBEAT] = QUANTITY_RADAR,
        [REPORT_AIS_POSITION] = QUANTITY_AIS,    [REPORT_AIS_STATIC] = QUANTITY_AIS,
        [REPORT_WIND] = QUANTITY_WIND,           [REPORT_DEPTH] = QUANTITY_DEPTH,
    };
    return quantities[kind];
}

bool instrument_takes(const struct instrument_config *instrument,
                      const struct observation *observation)
{
    return instrument->quantities & 1U << quantity_of(observation->report.kind) &&
           (!instrument->talker[0] || strcasecmp(instrument->talker, observation->talker) == 0);
}

#define WITHIN(member, limit) \
    FIELD_OF(struct instrument_config, member, FIELD_NUMBER), .min = -(limit), .max = (limit)

static const char *const axis_names[] = {"+x", "+y", "+z", "-x", "-y", "-z", NULL};

static const struct field instrument_fields[] = {
    {"name", FIELD_OF(struct instrument_config, name, FIELD_TEXT), .required = true},
    {"talker", FIELD_OF(struct instrument_config, talker, FIELD_TEXT)},
    {"variation_deg", WITHIN(variation_deg, 180)},
    {"heading_offset_deg", WITHIN(heading_offset_deg, 180)},
    {"roll_offset_deg", WITHIN(roll_offset_deg, 20)},
    {"pitch_offset_deg", WITHIN(pitch_offset_deg, 20)},
    {"bearing_offset_deg", WITHIN(bearing_offset_deg, 180)},
    {"wind_offset_deg", WITHIN(wind_offset_deg, 180)},
    {"forward_m", WITHIN(forward_m, 100)},
    {"starboard_m", WITHIN(starboard_m, 100)},
    {"accuracy_m", FIELD_OF(struct instrument_config, accuracy_m, FIELD_NUMBER), .min = 0.01,
     .max = 50},
    {"delay_s", FIELD_OF(struct instrument_config, delay_s, FIELD_NUMBER), .max = 2},
    {"forward_axis", FIELD_OF(struct instrument_config, mounting.forward, FIELD_CHOICE),
     .choices = axis_names},
    {"up_axis", FIELD_OF(struct instrument_config, mounting.up, FIELD_CHOICE),
     .choices = axis_names},
    {"compass.forward_gauss", WITHIN(compass.offset_gauss.x, 100)},
    {"compass.starboard_gauss", WITHIN(compass.offset_gauss.y, 100)},
    {"compass.down_gauss", WITHIN(compass.offset_gauss.z, 100)},
    {"compass.stretch", WITHIN(compass.stretch, 0.5)},
    {"compass.skew", WITHIN(compass.skew, 0.5)},
    {"compass.field_gauss", FIELD_OF(struct instrument_config, compass.field_gauss, FIELD_NUMBER),
     .max = 100},
    {0},
};

struct instrument_nodes {
    const yaml_node_t *use;
    const yaml_node_t *deviation;
};

static const struct field part_fields[] = {
    {"use", FIELD_OF(struct instrument_nodes, use, FIELD_NODE)},
    {"deviation", FIELD_OF(struct instrument_nodes, deviation, FIELD_NODE)},
    {0},
};

static const struct field deviation_fields[] = {
    {"heading_deg", FIELD_OF(struct deviation, heading_deg, FIELD_NUMBER), .max = 360,
     .required = true},
    {"deviation_deg", FIELD_OF(struct deviation, deviation_deg, FIELD_NUMBER), .min = -45,
     .max = 45, .required = true},
    {0},
};

static bool read_use(struct instrument_config *instrument, const struct document *document,
                     const yaml_node_t *node, struct error *error)
{
    static const struct field field = {"use", .type = FIELD_CHOICE, .choices = quantity_names};
    size_t count = 0;
    if (!document_list(document, node, "use", QUANTITY_COUNT, &count, error)) {
        return false;
    }
    if (node) {
        instrument->quantities = 0;
    }
    for (size_t index = 0; index < count; index++) {
        int quantity = 0;
        if (!document_read_value(document, document_item(document, node, index), &field, &quantity,
                                 error)) {
            return false;
        }
        instrument->quantities |= 1U << quantity;
    }
    return true;
}

static bool read_deviations(struct instrument_config *instrument, const struct document *document,
                            const yaml_node_t *node, struct error *error)
{
    if (!document_list(document, node, "deviation", DEVIATION_MAX_POINTS,
                       &instrument->deviation_count, error)) {
        return false;
    }
    for (size_t index = 0; index < instrument->deviation_count; index++) {
        const yaml_node_t *item = document_item(document, node, index);
        struct deviation *row = &instrument->deviations[index];
        if (!document_read(document, item, deviation_fields, row, error)) {
            return false;
        }
        if (index > 0 && row->heading_deg <= row[-1].heading_deg) {
            return document_refuse(document, item, error, "deviation: list the headings rising");
        }
    }
    return true;
}

static bool read_instrument(struct instrument_config *instrument, const struct document *document,
                            const yaml_node_t *node, struct error *error)
{
    *instrument = instrument_default;
    struct endpoint_keys keys = {0};
    struct instrument_nodes parts = {0};
    const struct binding bindings[] = {
        {instrument_fields, instrument}, {endpoint_fields, &keys}, {part_fields, &parts}};
    if (!document_read_bindings(document, node, bindings, COUNT_OF(bindings), error)) {
        return false;
    }
    if (!endpoint_from_keys(&instrument->endpoint, &keys, ANY_ENDPOINT, NMEA_BAUD, error)) {
        document_locate(document, node, error);
        return false;
    }
    const enum endpoint_kind kind = instrument->endpoint.kind;
    if (instrument->talker[0] &&
        (!instrument->talker[1] || kind == ENDPOINT_GPSD || kind == ENDPOINT_IIO)) {
        return document_refuse(document, node, error,
                               "talker: give the two letters that start an NMEA sentence, such as "
                               "GP, and only for a serial, tcp or udp port");
    }
    if (instrument->mounting.forward % IMU_MINUS_X == instrument->mounting.up % IMU_MINUS_X) {
        return document_refuse(document, node, error,
                               "forward_axis and up_axis must be two different axes");
    }
    return read_use(instrument, document, parts.use, error) &&
           read_deviations(instrument, document, parts.deviation, error);
}

/* Instruments may share a port if they agree on its settings and take different things from it. */
static bool check_pair(const struct instrument_config *first, const struct instrument_config *later,
                       struct error *error)
{
    if (strcasecmp(first->name, later->name) == 0) {
        return error_input(error, "two instruments are named '%s'", later->name);
    }
    const struct endpoint *a = &first->endpoint;
    const struct endpoint *b = &later->endpoint;
    if (!endpoint_same(a, b)) {
        return true;
    }
    if (!endpoint_settings_agree(a, b)) {
        return error_input(error, "%s shares %s with %s, so give it the same baud and parity",
                           later->name, b->address, first->name);
    }
    const bool same_talkers = !first->talker[0] || strcasecmp(first->talker, later->talker) == 0;
    return !same_talkers || (later->quantities & ~first->quantities) ||
           error_input(error, "%s leaves nothing on %s for %s; part them with 'talker' or 'use'",
                       first->name, b->address, later->name);
}

bool instruments_config_read(struct instruments_config *config, const struct document *document,
                             const yaml_node_t *node, struct error *error)
{
    if (!document_list(document, node, "instruments", INSTRUMENTS_MAX, &config->count, error)) {
        return false;
    }
    for (size_t index = 0; index < config->count; index++) {
        const yaml_node_t *item = document_item(document, node, index);
        if (!read_instrument(&config->items[index], document, item, error)) {
            return false;
        }
        for (size_t other = 0; other < index; other++) {
            if (!check_pair(&config->items[other], &config->items[index], error)) {
                document_locate(document, item, error);
                return false;
            }
        }
    }
    return true;
}

const struct instrument_config *instruments_config_find(const struct instruments_config *config,
                                                        const char *name, struct error *error)
{
    error_set(error, ERROR_INPUT, "no instrument is named '%s'", name);
    for (size_t index = 0; index < config->count; index++) {
        if (strcasecmp(config->items[index].name, name) == 0) {
            return &config->items[index];
        }
        text_append(error->message, sizeof error->message, "%s %s", index ? "," : "; there are",
                    config->items[index].name);
    }
    return NULL;
}

bool instruments_config_simulated(const struct instruments_config *config, struct error *error)
{
    for (size_t index = 0; index < config->count; index++) {
        const struct instrument_config *instrument = &config->items[index];
        if (!endpoint_simulated(&instrument->endpoint, instrument->name, error)) {
            return false;
        }
    }
    return true;
}

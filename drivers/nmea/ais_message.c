#include "drivers/nmea/ais_message.h"

#include <assert.h>

#include "drivers/nmea/armour.h"

#define MMSI_AT 8
#define MMSI_BITS 30
#define PART_NUMBER_AT 38
#define AID_TYPE_AT 38
#define VIRTUAL_AID_AT 269
#define AUXILIARY_CRAFT_PREFIX 98 /* sends its parent's MMSI in place of its size */

/* Where a message keeps each field, as a bit number; 0 if it has none. The lengths leave room for
 * senders that miscount their fill bits. */
struct layout {
    uint16_t least_bits;
    uint16_t position;
    uint16_t speed;
    uint16_t course;
    uint16_t heading;
    uint16_t status;
    uint16_t name;
    uint16_t ship_type;
    uint16_t size;
    bool coarse;
    enum observation_kind kind;
    enum ais_sender sender;
};

#define CLASS_A \
    .position = 61, .speed = 50, .course = 116, .heading = 128, .status = 38, .sender = AIS_CLASS_A
#define CLASS_B .position = 57, .speed = 46, .course = 112, .heading = 124, .sender = AIS_CLASS_B

static const struct layout layouts[1 << SYMBOL_BITS] = {
    [1] = {163, CLASS_A},
    [2] = {163, CLASS_A},
    [3] = {163, CLASS_A},
    [4] = {163, .position = 79, .kind = OBSERVATION_AIS_STATION},
    [5] = {420, .name = 112, .ship_type = 232, .size = 240},
    [18] = {163, CLASS_B},
    [19] = {307, CLASS_B, .name = 143, .ship_type = 263, .size = 271},
    [21] = {267, .position = 164, .name = 43, .size = 219, .kind = OBSERVATION_AIS_AID,
            .sender = AIS_AID},
    [24] = {160, .name = 40},
    [27] = {96, .position = 44, .speed = 79, .course = 85, .status = 40, .coarse = true},
};
static const struct layout type_24_part_b = {162, .ship_type = 40, .size = 132};

/* The widths and units of a position report. Each field's "not available" lies above its range. */
struct precision {
    unsigned longitude_bits; /* latitude has one fewer */
    double per_degree;
    unsigned speed_bits;
    unsigned course_bits;
    double per_unit; /* steps in a knot, and in a degree of course */
};

static const struct precision fine = {28, 600000, 10, 12, 10};
static const struct precision coarse = {18, 600, 6, 9, 1};

static uint32_t read_bits(const struct ais_message *message, unsigned start, unsigned width)
{
    assert(start + width <= message->bit_count);
    return armour_bits(message->symbols, start, width);
}

static double read_signed(const struct ais_message *message, unsigned start, unsigned width)
{
    const int64_t sign = INT64_C(1) << (width - 1);
    return (double)((read_bits(message, start, width) ^ sign) - sign);
}

static double read_direction_rad(const struct ais_message *message, unsigned start, unsigned width,
                                 double per_degree)
{
    const double angle_deg = start ? read_bits(message, start, width) / per_degree : NAN;
    return angle_deg < 360 ? angle_deg * DEGREE_RAD : NAN;
}

static double read_speed_mps(const struct ais_message *message, unsigned start,
                             const struct precision *precision)
{
    if (!start) {
        return 0; /* a station or an aid */
    }
    const uint32_t steps = read_bits(message, start, precision->speed_bits);
    return steps == (1U << precision->speed_bits) - 1 ? NAN
                                                      : steps / precision->per_unit * KNOT_MPS;
}

static void read_aid(const struct ais_message *message, struct observation *observation)
{
    enum {
        FIXED_STRUCTURE = 3,
        WRECK = 4,
        ISOLATED_DANGER_BEACON = 17,
        ISOLATED_DANGER_BUOY = 28
    };
    const uint32_t type = read_bits(message, AID_TYPE_AT, 5);
    observation->marks_danger = type == FIXED_STRUCTURE || type == WRECK ||
                                type == ISOLATED_DANGER_BEACON || type == ISOLATED_DANGER_BUOY;
    observation->virtual_aid =
        message->bit_count > VIRTUAL_AID_AT && read_bits(message, VIRTUAL_AID_AT, 1);
}

static bool read_position(const struct ais_message *message, const struct layout *layout,
                          const struct observer *observer)
{
    const struct precision *precision = layout->coarse ? &coarse : &fine;
    const unsigned width = precision->longitude_bits;
    const struct geo_point position = {
        .lon_deg = read_signed(message, layout->position, width) / precision->per_degree,
        .lat_deg =
            read_signed(message, layout->position + width, width - 1) / precision->per_degree,
    };
    if (!geo_point_valid(position)) {
        return false;
    }
    struct observation observation = observation_of(REPORT_AIS_POSITION);
    observation.kind = layout->kind;
    observation.vdo = message->own;
    if (layout->kind == OBSERVATION_AIS_AID) {
        read_aid(message, &observation);
    }
    observation.report.ais_position = (struct ais_position_report){
        .mmsi = read_bits(message, MMSI_AT, MMSI_BITS),
        .coarse = layout->coarse,
        .position = position,
        .speed_mps = read_speed_mps(message, layout->speed, precision),
        .course_rad = read_direction_rad(message, layout->course, precision->course_bits,
                                         precision->per_unit),
        .heading_rad = read_direction_rad(message, layout->heading, 9, 1),
        .status = layout->status ? (read_bits(message, layout->status, 4) + 1) % AIS_STATUS_COUNT
                                 : AIS_STATUS_UNKNOWN,
        .sender = layout->sender,
    };
    observer->take(observer->context, &observation);
    return true;
}

/* The alphabet runs from '@' to '_' and then from ' ' to '?'. '@' ends the name. */
static void read_name(const struct ais_message *message, unsigned start,
                      char name[VESSEL_NAME_SIZE])
{
    unsigned length = 0;
    for (; length < VESSEL_NAME_SIZE - 1; length++) {
        const uint32_t symbol = read_bits(message, start + length * SYMBOL_BITS, SYMBOL_BITS);
        if (symbol == 0) {
            break;
        }
        name[length] = (char)(symbol < ' ' ? symbol + '@' : symbol);
    }
    while (length > 0 && name[length - 1] == ' ') {
        name[--length] = '\0';
    }
}

/* The distances from the antenna to the bow, stern, port and starboard sides. A bow distance of 0
 * means that the antenna's place is not known. */
static void read_size(const struct ais_message *message, unsigned start,
                      struct ais_static_report *vessel)
{
    const double bow_m = read_bits(message, start, 9);
    const double stern_m = read_bits(message, start + 9, 9);
    const double port_m = read_bits(message, start + 18, 6);
    const double starboard_m = read_bits(message, start + 24, 6);
    vessel->length_m = bow_m + stern_m > 0 ? bow_m + stern_m : NAN;
    vessel->beam_m = port_m + starboard_m > 0 ? port_m + starboard_m : NAN;
    vessel->antenna_forward_m = bow_m > 0 ? (stern_m - bow_m) / 2 : NAN;
    vessel->antenna_starboard_m = bow_m > 0 ? (port_m - starboard_m) / 2 : NAN;
}

static void read_static(const struct ais_message *message, const struct layout *layout,
                        const struct observer *observer)
{
    struct observation observation = observation_of(REPORT_AIS_STATIC);
    observation.vdo = message->own;
    struct ais_static_report *vessel = &observation.report.ais_static;
    *vessel = (struct ais_static_report){
        .mmsi = read_bits(message, MMSI_AT, MMSI_BITS),
        .length_m = NAN,
        .beam_m = NAN,
        .antenna_forward_m = NAN,
        .antenna_starboard_m = NAN,
        .ship_type = layout->ship_type ? (uint8_t)read_bits(message, layout->ship_type, 8) : 0,
    };
    if (layout->name) {
        read_name(message, layout->name, vessel->name);
    }
    const bool auxiliary =
        layout == &type_24_part_b && vessel->mmsi / 10000000 == AUXILIARY_CRAFT_PREFIX;
    if (layout->size && !auxiliary) {
        read_size(message, layout->size, vessel);
    }
    observer->take(observer->context, &observation);
}

enum nmea_outcome ais_message_read(const struct ais_message *message,
                                   const struct observer *observer)
{
    const struct layout *layout = &layouts[message->symbols[0]];
    if (!layout->least_bits) {
        return message->own ? NMEA_OWN_VESSEL : NMEA_UNSUPPORTED;
    }
    if (layout == &layouts[24] && message->bit_count >= layout->least_bits) {
        const uint32_t part = read_bits(message, PART_NUMBER_AT, 2);
        if (part > 1) {
            return NMEA_MALFORMED;
        }
        layout = part ? &type_24_part_b : layout;
    }
    if (message->bit_count < layout->least_bits) {
        return NMEA_TRUNCATED;
    }
    const bool placed = layout->position && read_position(message, layout, observer);
    const bool described = layout->name || layout->size;
    if (described) {
        read_static(message, layout, observer);
    }
    return message->own ? NMEA_OWN_VESSEL : placed || described ? NMEA_USED : NMEA_NO_DATA;
}

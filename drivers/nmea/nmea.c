#include "drivers/nmea/nmea.h"

#include <assert.h>
#include <string.h>

#include "drivers/nmea/formats.h"

#define ADDRESS_LENGTH 5

/* A talker that has put a checksum on this many sentences in a row always does, so one without has
 * lost bytes on the way. */
#define HABIT_STREAK 8
#define HABIT_LIMIT 32

struct format {
    char name[ADDRESS_LENGTH + 1]; /* after any talker; a maker's own is the whole address */
    uint8_t least_fields;          /* without a checksum, to show that no value was cut off */
    uint8_t grade;
    nmea_parser *read;
};

static enum nmea_outcome read_ais(struct nmea *nmea, struct sentence *sentence)
{
    return ais_read(&nmea->ais, sentence, &(struct observer){nmea_deliver, nmea});
}

static const struct format formats[] = {
    {"VDM", 6, 0, read_ais},      {"VDO", 6, 0, read_ais},          {"RMC", 11, 0, nmea_read_rmc},
    {"GGA", 7, 1, nmea_read_gga}, {"GNS", 7, 2, nmea_read_gns},     {"GLL", 6, 3, nmea_read_gll},
    {"VTG", 8, 0, nmea_read_vtg}, {"ZDA", 5, 0, nmea_read_zda},     {"THS", 2, 0, nmea_read_ths},
    {"HDT", 2, 1, nmea_read_hdt}, {"PASHR", 7, 2, nmea_read_pashr}, {"PSXN", 5, 3, nmea_read_psxn},
    {"HDG", 5, 4, nmea_read_hdg}, {"HDM", 2, 5, nmea_read_hdm},     {"ROT", 2, 0, nmea_read_rot},
    {"XDR", 4, 4, nmea_read_xdr}, {"TTM", 12, 0, nmea_read_ttm},    {"TLL", 8, 0, nmea_read_tll},
    {"OSD", 9, 0, nmea_read_osd}, {"RSD", 12, 0, nmea_read_rsd},    {"MWV", 4, 0, nmea_read_mwv},
    {"MWD", 6, 0, nmea_read_mwd}, {"VWR", 4, 0, nmea_read_vwr},     {"DPT", 2, 0, nmea_read_dpt},
    {"DBT", 4, 1, nmea_read_dbt}, {"TTD", 5, 0, nmea_read_ttd},     {"DTM", 8, 0, nmea_read_dtm},
    {"GST", 8, 0, nmea_read_gst},
};
static_assert(COUNT_OF(formats) <= NMEA_MAX_FORMATS, "every format has a habit");

static const struct {
    const char *name;
    const char *meaning;
} outcomes[NMEA_OUTCOME_COUNT] = {
    [NMEA_USED] = {"used", "used"},
    [NMEA_OTHER_TEXT] = {"other_text", "lines that hold no sentence"},
    [NMEA_UNSUPPORTED] = {"unsupported", "of a kind that the boat has no use for"},
    [NMEA_NO_DATA] = {"no_data", "with their values empty or not available"},
    [NMEA_INVALID] = {"invalid", "marked by the instrument as invalid, estimated or simulated"},
    [NMEA_OWN_VESSEL] = {"own_vessel", "VDO, which a transponder sends of its own vessel"},
    [NMEA_OTHER_DATUM] = {"other_datum", "positions in another datum than WGS 84"},
    [NMEA_BAD_CHECKSUM] = {"bad_checksum", "with a wrong checksum"},
    [NMEA_NO_CHECKSUM] = {"no_checksum", "that have lost their checksum"},
    [NMEA_TRUNCATED] = {"truncated", "cut short"},
    [NMEA_TOO_LONG] = {"too_long", "longer than 511 characters or 95 fields"},
    [NMEA_MALFORMED] = {"malformed", "with a field of the wrong form"},
    [NMEA_INCOMPLETE_AIS] = {"incomplete_ais", "parts of AIS messages whose other parts were lost"},
};

const char *nmea_outcome_name(enum nmea_outcome outcome)
{
    return outcomes[outcome].name;
}

const char *nmea_outcome_meaning(enum nmea_outcome outcome)
{
    return outcomes[outcome].meaning;
}

static const struct format *find_format(const char *address)
{
    const size_t length = strlen(address);
    const bool proprietary = address[0] == 'P';
    if (length > ADDRESS_LENGTH || (!proprietary && length < ADDRESS_LENGTH)) {
        return NULL;
    }
    const size_t skipped = proprietary ? 0 : TALKER_LENGTH;
    char name[sizeof formats[0].name] = "";
    memcpy(name, address + skipped, length - skipped);
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (memcmp(format->name, name, sizeof name) == 0) {
            return format;
        }
    }
    return NULL;
}

static bool lost_its_checksum(struct checksum_habit *habit, const struct sentence *sentence)
{
    const bool same_talker = memcmp(habit->talker, sentence->text, TALKER_LENGTH) == 0;
    if (!sentence->checked) {
        if (!same_talker || habit->streak == 0) {
            return false;
        }
        /* The habit wears off, in case the instrument has been set to send none. */
        return habit->streak-- >= HABIT_STREAK;
    }
    memcpy(habit->talker, sentence->text, TALKER_LENGTH);
    habit->streak = !same_talker ? 1 : habit->streak + (habit->streak < HABIT_LIMIT);
    return false;
}

static enum nmea_outcome read_sentence(struct nmea *nmea, struct sentence *sentence)
{
    const struct format *format = find_format(sentence_text(sentence, 0));
    if (!format) {
        return NMEA_UNSUPPORTED;
    }
    if (lost_its_checksum(&nmea->habits[format - formats], sentence)) {
        return NMEA_NO_CHECKSUM;
    }
    if (!sentence->checked && sentence->field_count <= format->least_fields) {
        return NMEA_TRUNCATED;
    }
    nmea->grade = format->grade;
    const enum nmea_outcome outcome = format->read(nmea, sentence);
    return sentence->malformed ? NMEA_MALFORMED : outcome;
}

/* Parts were counted as used when they came. */
static void count_abandoned(struct nmea *nmea)
{
    nmea->counts[NMEA_USED] -= nmea->ais.abandoned;
    nmea->counts[NMEA_INCOMPLETE_AIS] += nmea->ais.abandoned;
    nmea->ais.abandoned = 0;
}

void nmea_feed(struct nmea *nmea, const char *bytes, size_t size)
{
    const char *end = bytes + size;
    enum nmea_outcome outcome = NMEA_USED;
    while (framer_next(&nmea->framer, &bytes, end, &outcome)) {
        if (outcome == NMEA_USED) {
            outcome = read_sentence(nmea, &nmea->framer.sentence);
        }
        nmea->counts[outcome]++;
    }
    count_abandoned(nmea);
}

void nmea_end(struct nmea *nmea)
{
    nmea_feed(nmea, "\n", 1);
    ais_end(&nmea->ais);
    count_abandoned(nmea);
}

uint64_t nmea_damaged(const struct nmea *nmea)
{
    uint64_t count = 0;
    for (enum nmea_outcome outcome = NMEA_BAD_CHECKSUM; outcome < NMEA_OUTCOME_COUNT; outcome++) {
        count += nmea->counts[outcome];
    }
    return count;
}

const char *nmea_problem(const struct nmea *nmea)
{
    return nmea->other_datum_talker[0] ? "its positions are in a local datum; set it to WGS 84"
                                       : NULL;
}

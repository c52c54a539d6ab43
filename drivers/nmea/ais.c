#include "drivers/nmea/ais.h"

#include <string.h>

#include "common/text.h"
#include "drivers/nmea/ais_message.h"
#include "drivers/nmea/armour.h"

/* Parts follow one another closely. Sequence numbers recur, so a first part that waited longer
 * could be joined to another ship's second. */
#define PATIENCE_SENTENCES 20

enum {
    ADDRESS,
    PARTS,
    PART,
    SEQUENCE,
    CHANNEL,
    PAYLOAD,
    FILL_BITS
};

static void abandon(struct ais *ais, struct ais_assembly *assembly)
{
    ais->abandoned += assembly->parts ? (uint64_t)assembly->parts_seen : 0;
    assembly->parts = 0;
}

void ais_end(struct ais *ais)
{
    for (size_t index = 0; index < AIS_ASSEMBLIES; index++) {
        abandon(ais, &ais->assemblies[index]);
    }
}

/* The assembly with this key; failing that a free one, or the oldest. */
static struct ais_assembly *find_assembly(struct ais *ais, const char *key)
{
    struct ais_assembly *spare = &ais->assemblies[0];
    for (size_t index = 0; index < AIS_ASSEMBLIES; index++) {
        struct ais_assembly *assembly = &ais->assemblies[index];
        if (ais->sentences - assembly->started > PATIENCE_SENTENCES) {
            abandon(ais, assembly);
        }
        if (assembly->parts && strcmp(assembly->key, key) == 0) {
            return assembly;
        }
        if (spare->parts && (!assembly->parts || assembly->started < spare->started)) {
            spare = assembly;
        }
    }
    return spare;
}

/* The assembly that this part continues or starts. NULL if an earlier part was lost. */
static struct ais_assembly *join(struct ais *ais, const struct sentence *sentence, int parts,
                                 int part)
{
    char key[sizeof ais->assemblies[0].key];
    text_format(key, sizeof key, "%s%.2s,%.2s", sentence_text(sentence, ADDRESS),
                sentence_text(sentence, SEQUENCE), sentence_text(sentence, CHANNEL));
    struct ais_assembly *assembly = find_assembly(ais, key);
    if (part == 1) {
        abandon(ais, assembly);
        *assembly = (struct ais_assembly){.parts = parts, .started = ais->sentences};
        memcpy(assembly->key, key, sizeof key);
    } else if (strcmp(assembly->key, key) != 0) {
        return NULL;
    } else if (assembly->parts != parts || assembly->parts_seen != part - 1) {
        abandon(ais, assembly);
        return NULL;
    }
    return assembly;
}

static bool append_payload(struct ais_assembly *assembly, const char *payload)
{
    const size_t length = strlen(payload);
    if (length > AIS_MAX_SYMBOLS - assembly->symbol_count) {
        return false;
    }
    const bool valid = armour_strip(payload, length, &assembly->symbols[assembly->symbol_count]);
    assembly->symbol_count += length;
    return valid;
}

enum nmea_outcome ais_read(struct ais *ais, struct sentence *sentence,
                           const struct observer *observer)
{
    const int parts = sentence_letter(sentence, PARTS, "123456789") - '0';
    const int part = sentence_letter(sentence, PART, "123456789") - '0';
    const int fill_bits = sentence_letter(sentence, FILL_BITS, "012345") - '0';
    if (part < 1 || part > parts || fill_bits < 0) {
        return NMEA_MALFORMED;
    }
    ais->sentences++;
    struct ais_assembly single;
    single.parts = single.parts_seen = 0;
    single.symbol_count = 0;
    struct ais_assembly *assembly = parts == 1 ? &single : join(ais, sentence, parts, part);
    if (!assembly) {
        return NMEA_INCOMPLETE_AIS;
    }
    if (!append_payload(assembly, sentence_text(sentence, PAYLOAD))) {
        abandon(ais, assembly);
        return NMEA_MALFORMED;
    }
    if (++assembly->parts_seen < parts) {
        return NMEA_USED;
    }
    assembly->parts = 0;
    if (assembly->symbol_count == 0) {
        return NMEA_NO_DATA;
    }
    const struct ais_message message = {
        .symbols = assembly->symbols,
        .bit_count = SYMBOL_BITS * assembly->symbol_count - (size_t)fill_bits,
        .own = strcmp(sentence_text(sentence, ADDRESS) + 2, "VDO") == 0,
    };
    return ais_message_read(&message, observer);
}

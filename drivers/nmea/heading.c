/* Heading, turn rate and attitude: HDT, THS, HDG, HDM, ROT, XDR, PASHR and PSXN. */
#include "drivers/nmea/formats.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define TILT_LIMIT_DEG 90.0
#define HEAVE_LIMIT_M 50.0
#define TURN_LIMIT_DEG_PER_MINUTE 9999.9
#define UNALIGNED_ACCURACY_DEG 10.0

static enum nmea_outcome emit_heading(struct nmea *nmea, double heading_rad, bool magnetic,
                                      double variation_rad)
{
    struct observation observation = observation_of(REPORT_HEADING);
    observation.report.heading = (struct heading_report){heading_rad, magnetic};
    observation.bearing_reference = magnetic ? REFERENCE_MAGNETIC : REFERENCE_TRUE;
    observation.variation_rad = variation_rad;
    return nmea_emit(nmea, &observation, !isnan(heading_rad));
}

static enum nmea_outcome emit_attitude(struct nmea *nmea, struct attitude_report attitude)
{
    struct observation observation = observation_of(REPORT_ATTITUDE);
    observation.report.attitude = attitude;
    return nmea_emit(nmea, &observation, !isnan(attitude.roll_rad) || !isnan(attitude.pitch_rad));
}

static enum nmea_outcome emit_both(struct nmea *nmea, double heading_rad,
                                   struct attitude_report attitude)
{
    const enum nmea_outcome first = emit_heading(nmea, heading_rad, false, NAN);
    return emit_attitude(nmea, attitude) == NMEA_USED ? NMEA_USED : first;
}

static double read_tilt_rad(struct sentence *sentence, size_t index)
{
    return sentence_number(sentence, index, -TILT_LIMIT_DEG, TILT_LIMIT_DEG) * DEGREE_RAD;
}

enum nmea_outcome nmea_read_hdt(struct nmea *nmea, struct sentence *sentence)
{
    sentence_letter(sentence, 2, "T");
    return emit_heading(nmea, sentence_bearing_rad(sentence, 1), false, NAN);
}

enum nmea_outcome nmea_read_hdm(struct nmea *nmea, struct sentence *sentence)
{
    sentence_letter(sentence, 2, "M");
    return emit_heading(nmea, sentence_bearing_rad(sentence, 1), true, NAN);
}

enum nmea_outcome nmea_read_ths(struct nmea *nmea, struct sentence *sentence)
{
    if (sentence_letter(sentence, 2, "AEMSV") != 'A') {
        return NMEA_INVALID;
    }
    return emit_heading(nmea, sentence_bearing_rad(sentence, 1), false, NAN);
}

enum nmea_outcome nmea_read_hdg(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        HEADING = 1,
        DEVIATION,
        VARIATION = 4
    };
    const double deviation_rad = known_or(sentence_easterly_rad(sentence, DEVIATION), 0);
    /* A compass that has not been told the variation sends exactly 0. */
    const double variation_rad = sentence_easterly_rad(sentence, VARIATION);
    return emit_heading(nmea, sentence_bearing_rad(sentence, HEADING) + deviation_rad, true,
                        variation_rad == 0 ? NAN : variation_rad);
}

enum nmea_outcome nmea_read_rot(struct nmea *nmea, struct sentence *sentence)
{
    if (sentence_letter(sentence, 2, "AV") != 'A') {
        return NMEA_INVALID;
    }
    struct observation observation = observation_of(REPORT_TURN_RATE);
    observation.report.turn_rate_radps =
        sentence_number(sentence, 1, -TURN_LIMIT_DEG_PER_MINUTE, TURN_LIMIT_DEG_PER_MINUTE) *
        DEGREE_RAD / 60;
    return nmea_emit(nmea, &observation, !isnan(observation.report.turn_rate_radps));
}

/* A name may carry a number, as in "ROLL#1". */
static bool is_one_of(const char *text, const char *const *names)
{
    for (; *names; names++) {
        const size_t length = strlen(*names);
        if (strncasecmp(text, *names, length) == 0 && !isalpha((unsigned char)text[length])) {
            return true;
        }
    }
    return false;
}

/* A group is type, value, unit and name. Instruments drop fields, which puts the later groups out
 * of step, so each is found by its name and read backwards. */
enum nmea_outcome nmea_read_xdr(struct nmea *nmea, struct sentence *sentence)
{
    static const char *const roll_names[] = {"ROLL", "HEEL", NULL};
    static const char *const pitch_names[] = {"PTCH", "PITCH", "TRIM", NULL};
    struct attitude_report attitude = {NAN, NAN, NAN};
    bool found = false;
    for (size_t name = 4; name < sentence->field_count; name++) {
        if (strcmp(sentence_text(sentence, name - 3), "A") != 0) {
            continue;
        }
        const bool is_roll = is_one_of(sentence_text(sentence, name), roll_names);
        if (is_roll || is_one_of(sentence_text(sentence, name), pitch_names)) {
            sentence_letter(sentence, name - 1, "D");
            const double angle_rad = read_tilt_rad(sentence, name - 2);
            /* Some compasses send mils and call them degrees, so one wild angle condemns both. */
            sentence->malformed |= isnan(angle_rad) && sentence_text(sentence, name - 2)[0];
            *(is_roll ? &attitude.roll_rad : &attitude.pitch_rad) = angle_rad;
            found = true;
        }
    }
    return found ? emit_attitude(nmea, attitude) : NMEA_UNSUPPORTED;
}

/* Makers disagree on what the two status fields at its end mean, so they are not read. */
enum nmea_outcome nmea_read_pashr(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        TIME = 1,
        HEADING,
        TRUE_MARK,
        ROLL,
        PITCH,
        HEAVE,
        HEADING_ACCURACY = 9
    };
    if (isalpha((unsigned char)sentence_text(sentence, TIME)[0])) {
        return NMEA_UNSUPPORTED; /* one of Ashtech's other messages */
    }
    sentence_letter(sentence, TRUE_MARK, "T");
    const double heading_rad = sentence_bearing_rad(sentence, HEADING);
    const bool unaligned =
        sentence_number(sentence, HEADING_ACCURACY, 0, INFINITY) > UNALIGNED_ACCURACY_DEG;
    const struct attitude_report attitude = {
        read_tilt_rad(sentence, ROLL), read_tilt_rad(sentence, PITCH),
        sentence_number(sentence, HEAVE, -HEAVE_LIMIT_M, HEAVE_LIMIT_M)};
    return emit_both(nmea, unaligned ? NAN : heading_rad, attitude);
}

/* Each quality is 0 for normal, 1 for reduced and 2 for invalid. */
static enum nmea_outcome read_seapath_quality(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        HEIGHT = 3,
        HEADING,
        ATTITUDE
    };
    nmea->seapath_invalid.heave = sentence_letter(sentence, HEIGHT, "012") == '2';
    nmea->seapath_invalid.heading = sentence_letter(sentence, HEADING, "012") == '2';
    nmea->seapath_invalid.attitude = sentence_letter(sentence, ATTITUDE, "012") == '2';
    return NMEA_USED;
}

static enum nmea_outcome read_seapath_attitude(struct nmea *nmea, struct sentence *sentence)
{
    enum {
        ROLL = 2,
        PITCH,
        HEADING,
        HEAVE_DOWNWARD
    };
    if (nmea->seapath_invalid.heading && nmea->seapath_invalid.attitude) {
        return NMEA_INVALID;
    }
    struct attitude_report attitude = {NAN, NAN, NAN};
    if (!nmea->seapath_invalid.attitude) {
        attitude.roll_rad = read_tilt_rad(sentence, ROLL);
        attitude.pitch_rad = read_tilt_rad(sentence, PITCH);
    }
    if (!nmea->seapath_invalid.heave) {
        attitude.heave_m =
            -sentence_number(sentence, HEAVE_DOWNWARD, -HEAVE_LIMIT_M, HEAVE_LIMIT_M);
    }
    return emit_both(nmea,
                     nmea->seapath_invalid.heading ? NAN : sentence_bearing_rad(sentence, HEADING),
                     attitude);
}

enum nmea_outcome nmea_read_psxn(struct nmea *nmea, struct sentence *sentence)
{
    const char *message = sentence_text(sentence, 1);
    if (strcmp(message, "20") == 0) {
        return read_seapath_quality(nmea, sentence);
    }
    return strcmp(message, "23") == 0 ? read_seapath_attitude(nmea, sentence) : NMEA_UNSUPPORTED;
}

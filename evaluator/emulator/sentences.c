#include "evaluator/emulator/sentences.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#define MICROMINUTES_PER_DEGREE 60000000
#define AIS_UNITS_PER_DEGREE 600000
#define AIS_STATIC_BITS 424
#define AIS_PART_LETTERS 60
#define AIS_NAME_LETTERS 20
#define AIS_NO_HEADING 511

#define say sentences_say

void sentences_seal(struct sentences *sentences)
{
    const char *line = strrchr(sentences->text, '\n');
    unsigned checksum = 0;
    for (const char *letter = line ? line + 2 : sentences->text + 1; *letter; letter++) {
        checksum ^= (unsigned char)*letter;
    }
    say(sentences, "*%02X\r\n", checksum);
}

/* Rounded first, so that it never prints as 360. */
static double degrees(double angle_rad)
{
    return fmod(round(100 * angle_compass_deg(angle_rad)) / 100, 360);
}

static void say_coordinate(struct sentences *sentences, double value_deg, int digits,
                           const char *sides)
{
    const long long microminutes = llround(fabs(value_deg) * MICROMINUTES_PER_DEGREE);
    say(sentences, "%0*lld%09.6f,%c,", digits, microminutes / MICROMINUTES_PER_DEGREE,
        (double)(microminutes % MICROMINUTES_PER_DEGREE) / 1e6, sides[value_deg < 0]);
}

void sentences_say_position(struct sentences *sentences, struct geo_point position)
{
    say_coordinate(sentences, position.lat_deg, 2, "NS");
    say_coordinate(sentences, position.lon_deg, 3, "EW");
}

static void say_fix(struct sentences *sentences, const struct fix_report *fix)
{
    const long long hundredths = llround(100 * fix->utc_s);
    const time_t seconds = hundredths / 100;
    struct tm utc;
    gmtime_r(&seconds, &utc);
    char clock[32];
    text_format(clock, sizeof clock, "%02d%02d%02d.%02lld", utc.tm_hour, utc.tm_min, utc.tm_sec,
                hundredths % 100);

    say(sentences, "$GPGGA,%s,", clock);
    sentences_say_position(sentences, fix->position);
    const bool rtk = fix->accuracy_m > 0; /* no other receiver here states its accuracy */
    say(sentences, "%d,12,0.8,2.0,M,0.0,M,,", rtk ? 4 : 1);
    sentences_seal(sentences);
    if (rtk) {
        const double error_m = fix->accuracy_m;
        say(sentences, "$GPGST,%s,%.3f,%.3f,%.3f,0.0,%.3f,%.3f,%.3f", clock, error_m, error_m,
            error_m, error_m, error_m, 2 * error_m);
        sentences_seal(sentences);
    }

    say(sentences, "$GPRMC,%s,A,", clock);
    sentences_say_position(sentences, fix->position);
    say(sentences, "%.3f,%.2f,%02d%02d%02d,,,%c", fix->speed_mps / KNOT_MPS,
        degrees(fix->course_rad), utc.tm_mday, utc.tm_mon + 1, utc.tm_year % 100, rtk ? 'R' : 'A');
}

static void say_target(struct sentences *sentences, const struct radar_report *target)
{
    say(sentences, "$RATTM,%02u,%.4f,%.2f,T,%.1f,%.1f,T,,,N,,%c,,,A", target->id,
        target->range_m / NAUTICAL_MILE_M, degrees(target->bearing_rad),
        target->speed_mps / KNOT_MPS, degrees(target->course_rad), target->lost ? 'L' : 'T');
}

/* An AIS message, six bits to a letter. */
struct payload {
    size_t bits;
    unsigned char letters[(AIS_STATIC_BITS + 5) / 6];
};

/* A negative value goes in as two's complement. */
static void put(struct payload *payload, long long value, int bits)
{
    for (int bit = bits - 1; bit >= 0; bit--, payload->bits++) {
        payload->letters[payload->bits / 6] |=
            (unsigned char)(((unsigned long long)value >> bit & 1) << (5 - payload->bits % 6));
    }
}

static void skip(struct payload *payload, size_t bits)
{
    payload->bits += bits;
}

static struct payload message_from(int type, uint32_t mmsi)
{
    struct payload payload = {0};
    put(&payload, type, 6);
    skip(&payload, 2); /* repeat indicator */
    put(&payload, mmsi, 30);
    return payload;
}

static void say_payload(struct sentences *sentences, const struct payload *payload)
{
    const size_t letters = (payload->bits + 5) / 6;
    const size_t parts = (letters + AIS_PART_LETTERS - 1) / AIS_PART_LETTERS;
    for (size_t part = 1; part <= parts; part++) {
        if (part > 1) {
            sentences_seal(sentences);
        }
        say(sentences, "!AIVDM,%zu,%zu,%s,A,", parts, part, parts > 1 ? "1" : "");
        for (size_t index = (part - 1) * AIS_PART_LETTERS;
             index < letters && index < part * AIS_PART_LETTERS; index++) {
            const int value = payload->letters[index];
            say(sentences, "%c", value < 40 ? '0' + value : '`' + value - 40);
        }
        say(sentences, ",%zu", part == parts ? 6 * letters - payload->bits : 0);
    }
}

static void say_ais_position(struct sentences *sentences, const struct ais_position_report *report)
{
    const bool class_b = report->sender == AIS_CLASS_B;
    struct payload payload = message_from(class_b ? 18 : 1, report->mmsi);
    if (class_b) {
        skip(&payload, 8); /* reserved */
    } else {
        put(&payload, (report->status + AIS_STATUS_COUNT - 1) % AIS_STATUS_COUNT, 4);
        put(&payload, -128, 8); /* no rate of turn */
    }
    put(&payload, llround(10 * report->speed_mps / KNOT_MPS), 10);
    put(&payload, 1, 1); /* better than 10 m */
    put(&payload, llround(report->position.lon_deg * AIS_UNITS_PER_DEGREE), 28);
    put(&payload, llround(report->position.lat_deg * AIS_UNITS_PER_DEGREE), 27);
    put(&payload, llround(10 * degrees(report->course_rad)) % 3600, 12);
    put(&payload,
        isnan(report->heading_rad) ? AIS_NO_HEADING : llround(degrees(report->heading_rad)) % 360,
        9);
    put(&payload, 60, 6);              /* no time stamp */
    skip(&payload, class_b ? 29 : 25); /* flags and radio state */
    say_payload(sentences, &payload);
}

static void say_ais_static(struct sentences *sentences, const struct ais_static_report *report)
{
    struct payload payload = message_from(5, report->mmsi);
    skip(&payload, 2 + 30 + 42); /* version, IMO number and call sign */
    const size_t length = strlen(report->name);
    for (size_t index = 0; index < AIS_NAME_LETTERS; index++) {
        const int letter = index < length ? toupper((unsigned char)report->name[index]) : '@';
        put(&payload, letter >= ' ' && letter <= '_' ? letter : '?', 6);
    }
    put(&payload, report->ship_type, 8);
    const long long length_m = llround(report->length_m);
    const long long beam_m = llround(report->beam_m);
    put(&payload, length_m - length_m / 2, 9);
    put(&payload, length_m / 2, 9);
    put(&payload, beam_m - beam_m / 2, 6);
    put(&payload, beam_m / 2, 6);
    skip(&payload, AIS_STATIC_BITS - payload.bits); /* its voyage */
    say_payload(sentences, &payload);
}

struct sentences sentences_of(const struct report *report)
{
    struct sentences sentences = {.talker = TALKER_COMPASS};
    switch (report->kind) {
    case REPORT_FIX:
        sentences.talker = TALKER_RECEIVER;
        say_fix(&sentences, &report->fix);
        break;
    case REPORT_HEADING:
        say(&sentences, "$HEHDT,%.2f,T", degrees(report->heading.heading_rad));
        break;
    case REPORT_TURN_RATE:
        say(&sentences, "$HEROT,%.1f,A", 60 * report->turn_rate_radps / DEGREE_RAD);
        break;
    case REPORT_ATTITUDE:
        say(&sentences, "$YXXDR,A,%.2f,D,PTCH,A,%.2f,D,ROLL",
            report->attitude.pitch_rad / DEGREE_RAD, report->attitude.roll_rad / DEGREE_RAD);
        break;
    case REPORT_WIND:
        say(&sentences, "$WIMWV,%.2f,R,%.1f,M,A", degrees(report->wind.from_rad),
            report->wind.speed_mps);
        break;
    case REPORT_RADAR_TARGET:
        sentences.talker = TALKER_RADAR;
        say_target(&sentences, &report->radar);
        break;
    case REPORT_RADAR_HEARTBEAT:
        sentences.talker = TALKER_RADAR;
        say(&sentences, "$RARSD,,,,,,,,,,,4.0,N,N");
        break;
    case REPORT_AIS_POSITION:
        sentences.talker = TALKER_AIS;
        say_ais_position(&sentences, &report->ais_position);
        break;
    case REPORT_AIS_STATIC:
        sentences.talker = TALKER_AIS;
        say_ais_static(&sentences, &report->ais_static);
        break;
    default:
        return sentences;
    }
    sentences_seal(&sentences);
    return sentences;
}

/* Decides which observations become reports for the pilot, and whose they are.
 *
 * A shared bus carries one quantity several times: from several devices, and from each in several
 * sentences. For each instrument one device and one sentence is followed at a time, so that the
 * pilot sees no position hop between antennas and counts no measurement twice. It has no clock but
 * the observations' own times, and no I/O. */
#pragma once

#include "drivers/instruments/resolver.h"

/* The device and sentence being followed. */
struct followed_talker {
    char talker[TALKER_SIZE];
    int grade;
    double heard_s;
};

struct selector {
    struct instruments_config config;
    struct resolver resolver;
    struct followed_talker followed[INSTRUMENTS_MAX][QUANTITY_COUNT];
    double unplaced_s[INSTRUMENTS_MAX]; /* when a radar last gave a target that could be anywhere */
    bool magnetic[INSTRUMENTS_MAX];     /* its last heading could not be made true */
};

void selector_start(struct selector *selector, const struct instruments_config *config,
                    uint32_t own_mmsi);

/* `members` has a bit for each instrument on the port that the observation came from, and its
 * report has its time. True if that report, now corrected and given its source, is for the pilot.
 */
bool selector_route(struct selector *selector, unsigned members, struct observation *observation,
                    struct events *events);

/* Why what the instrument says cannot be used, with the remedy; or NULL. */
const char *selector_problem(const struct selector *selector, size_t instrument, double now_s);

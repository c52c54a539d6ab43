/* Decides which echo is of which vessel that sends AIS. It asks again at every report, so a wrong
 * pair does not last. */
#pragma once

#include "pilot/track/contact.h"

struct pairing {
    struct contact *contacts;
    size_t count;
    double time_s;
    double sweep_s;
};

/* For a contact with an echo alone, in the table or not. Returns true if a ship has taken it over,
 * and the caller is to drop it. Otherwise it may have been marked as part of a ship, or have
 * changed echoes with one. */
bool pairing_offer_echo(const struct pairing *pairing, struct contact *seen);

/* For a contact with AIS, in the table or not. If it has no echo, takes over the contact that fits
 * best, and returns it for the caller to drop. NULL if there is none. */
struct contact *pairing_claim_echo(const struct pairing *pairing, struct contact *ship);

/* The echo that a ship has just been seen by is another vessel's. */
bool pairing_has_parted(const struct pairing *pairing, const struct contact *ship);

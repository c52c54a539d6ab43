/* Driving the boat by hand. Each order lasts a second, so these repeat theirs, and the motor stops
 * by itself if they are interrupted. */
#pragma once

#include "daemon/client/client.h"

/* Takes the helm from whoever is steering. The calls below are refused while somebody else is. */
bool by_hand_take(struct client *client, struct error *error);

/* Holds a manual or bench order for so long, and then orders zero. */
bool by_hand_hold(struct client *client, const struct order *order, double duration_s,
                  struct error *error);

/* Takes the helm at once, and obeys lines of "THROTTLE STEERING" on standard input until it ends.
 * Of lines that have queued up, only the newest counts. */
bool by_hand_follow_input(struct client *client, struct error *error);

/* Moves the drive each way in turn and asks on the terminal what was seen. The verdict goes into
 * the trial log, and the answers into the object `seen`. It fails if any direction was wrong, and
 * unless that was only astern, the boat then refuses to arm. */
bool by_hand_bench_test(struct client *client, double duration_s, json_t *seen,
                        struct error *error);

/* How the boat has lately answered its helm, beside the vessel model. It is part of the gap between
 * model and boat, so the prior's rehearsals sail a hull that has it. The pilot, the guard and the
 * encounter suite know only the approved model. */
#pragma once

#include "evolution/engine/conditions.h"
#include "evolution/identify/identify.h"

/* Zeroed, it agrees with the model. */
struct recent_response {
    struct helm_response response;
    double weight; /* of the legs that are in that mean */
};

/* Takes in a leg, if its stretches show the response. They may also correct the drive's figure. */
void recent_response_take(struct recent_response *recent, const struct params *params,
                          struct conditions *conditions, const struct stretches *stretches);

/* It is stored as the turning radius and the yaw time that it comes to, for people to read. */
json_t *recent_response_to_json(const struct recent_response *recent, const struct params *model);
struct recent_response recent_response_from_json(const json_t *object, const struct params *model);

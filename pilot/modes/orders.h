/* Carries out an operator's order, or says why not. */
#pragma once

#include "pilot/state.h"

/* `mission` is the frame's, or NULL. */
struct order_reply orders_obey(struct pilot *pilot, const struct order *order,
                               const struct mission *mission, struct pilot_output *output);

/* Shoals and bridges for the training scenes, and the teacher of what to do about them.
 *
 * A pilot's chart marks what blocks the hull, and the route and the planner then keep clear of it,
 * which leaves a policy nothing to learn. So in some scenes they are unmarked: the chart gives each
 * depth and height, but is built as if for a hull that passes everything. */
#pragma once

#include "common/random.h"
#include "evaluator/scenario/scenario.h"
#include "planner/policy/options.h"

/* Each returns the scenario's chart with more on it, for the caller to destroy. */

/* Marked: some obstacles become shoals that block the hull, among others that it can pass. */
struct chart *shoals_scatter(const struct scenario *scenario, const struct params *params,
                             struct random random);

/* Across a passage northwards through the origin, each as likely to block the hull as not. The same
 * `random` gives the same shapes, marked or not. */
struct chart *shoals_bar_passage(const struct scenario *scenario, const struct params *params,
                                 struct random random, bool marked);

/* Indexes the shapes with no shoal or bridge marked, as chart_build would for the hull. */
struct chart *shoals_build_unmarked(struct chart_builder *builder, const struct params *params);

/* The option that leads past what the true waters block, when the route knows nothing of it. The
 * options must hold the helm orders (orders_offer). */
size_t shoals_detour(const struct situation *truly, const struct options *options);

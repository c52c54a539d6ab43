/* Close views of a voyage's worst moment. */
#pragma once

#include "evaluator/sim/plot_view.h"

struct plot_focus {
    const char *title;
    size_t sample;
    bool has_vessel;
    size_t vessel;
    double interval_s; /* between the moments shown around it */
    double reach_m;    /* the least to show around the boat */
};

/* The worst pass of a vessel; or of a hazard, if it touched one or no vessel came near; or the end.
 */
struct plot_focus plot_find_focus(const struct simulation_plot *plot);

/* That moment, with the hulls' places before and after it. The caption goes above the frame. */
void plot_close_look(const struct plot_view *page, const struct plot_focus *focus,
                     struct svg_box frame);

/* A row of maps, each of one moment. The captions go above the box. */
void plot_frames(const struct plot_view *page, const struct plot_focus *focus, struct svg_box row);

/* The vessels that move in harbour scenes. Each is timed to meet the boat in the given reach. One
 * that site_send refuses is drawn again a few times, and then left out. */
#pragma once

#include "evaluator/family/reaches.h"

/* A yacht or launch of 6 to 14 m, at rest. Some have a class B transponder. */
struct traffic_plan visitors_small_craft(struct harbour_site *site);

/* Sends a vessel, or returns false. */
typedef bool visitor(struct harbour_site *site, const struct reach *reach);

void visitors_send(struct harbour_site *site, const struct reach *reach, visitor *send, int least,
                   int most);

visitor visitor_ferry;          /* along the fairway, either way, on its own side; some are fast */
visitor visitor_fairway_craft;  /* a yacht, launch or fishing boat, near the fairway's edge */
visitor visitor_round_corner;   /* from behind the far side of a mole, and out through the gap */
visitor visitor_lane_craft;     /* along the spine, either way */
visitor visitor_leaving_berth;  /* from a mooring beside the spine, and then along it */
visitor visitor_weighing;       /* from its anchor, across the spine */
visitor visitor_crossing_craft; /* a yacht that tacks, a fishing boat that wanders, or a launch */
visitor visitor_scheme_ship;    /* along one of the scheme's lanes */

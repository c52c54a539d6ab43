/* The range scan, pictures and ray hits of the papers' robots, drawn head-up from the chart and the
 * tracked vessels. Each is a function of the present situation alone, so a policy needs no memory.
 * A trained network depends on every constant here: a change needs a new version. */
#pragma once

#include "planner/avoid/situation.h"

#define SENSORS_PICTURE_VERSION 1 /* of the scan too */
#define SENSORS_HITS_VERSION 2

#define SCAN_BEAMS 32
#define SCAN_BEAMS_PER_ROW 8
#define PICTURE_SIDE 12
#define PICTURE_FRAMES 4
#define RAY_COUNT 9
#define HIT_ROWS ((size_t)2 * RAY_COUNT)

/* Over the forward half circle from port to starboard: 1 at the boat, and 0 at or beyond reach. */
void sensors_scan(const struct situation *situation, float nearness[SCAN_BEAMS]);

/* The first frame is now, and in each later one the vessels are put back along their tracks. Water
 * is 0, what the chart bars is -1, and a vessel is 1 shared among the four pixels around it. */
void sensors_picture(const struct situation *situation,
                     float pixels[PICTURE_SIDE][PICTURE_SIDE][PICTURE_FRAMES]);

struct hit {
    float nearness; /* as in the scan, and 0 in a row that holds no hit */
    float across;   /* the sine and cosine of the ray's angle from the bow */
    float ahead;
    float vessel;  /* 1 for a vessel */
    float size;    /* of a vessel, from 0 to 1; 1 for what the chart bars to this hull */
    float closing; /* its own speed back along the ray, in top speeds, within +-1 */
    float shoal;   /* 1 for a sounding of a shoal */
    float bridge;  /* 1 for a sounding of a bridge */
    float room;    /* a sounding's depth or height less what the hull needs, squashed within +-1 */
};

/* A ray ends at a vessel or at what the chart bars, and those hits start at the first row. On its
 * way it sounds the shoal or bridge that leaves the least room, passable or not, and those hits
 * start at row RAY_COUNT. Each sort runs from port to starboard. */
void sensors_hits(const struct situation *situation, struct hit hits[HIT_ROWS]);

/* What the console adds to coxd's status, and the form in which it goes over a slow link. */
#pragma once

#include <stdbool.h>

#include "common/json.h"

/* An alarm is acknowledged by an event of coxd's, so that the log and every console learn of it. */
#define PICTURE_ACKNOWLEDGED_TOPIC "acknowledged"
#define PICTURE_ACKNOWLEDGED_TEXT "alarm %lld acknowledged by %s"

/* What is remembered between statuses. Starts as zeros. */
struct picture {
    json_int_t last_event;
    json_t *events;
    json_t *alarms;
    json_int_t run;
    json_int_t steps;
    double seen_s;
    double met_s; /* when this start of coxd first answered */
};

void picture_forget(struct picture *picture);

/* Whether coxd has been restarted since, and so numbers its events from the start. */
bool picture_is_outlived(const struct picture *picture, const json_t *status);

/* The fields of the next status request. */
json_t *picture_question(const struct picture *picture);

/* Completes coxd's answer, and returns it. */
json_t *picture_of_boat(struct picture *picture, json_t *status, double clock_s);
json_t *picture_of_absence(const char *problem);

/* The members of `now` that differ from those of `before`, in nested objects too, with numbers
 * rounded to what a display shows. `before` may be NULL. */
json_t *picture_changes(json_t *before, json_t *now);

/* The HTTP API, which docs/console.md describes: who may ask what, and who answers. */
#pragma once

#include "console/server/exchange.h"

struct api_entry {
    const char *path;
    exchange_handler *handle;
    size_t body_limit; /* a GET has none, and needs a viewer; a POST needs an operator */
    bool heavy;        /* only a few of these run at once */
};

/* Judges a request by its headers, before any body is read, and finds its entry. */
bool api_admit(struct exchange *exchange, const char *method, struct error *error);

/* Answers a request that was admitted. */
void api_answer(struct exchange *exchange);

/* Who the request's token belongs to, as of now. */
struct identity api_identify(const struct exchange *exchange);

/* Counts a request against its sender's rate. */
bool api_within_rate(struct exchange *exchange, struct error *error);

exchange_handler command_post;
exchange_handler live_session, live_status, live_stream;
exchange_handler missions_read, missions_check, missions_write;
exchange_handler parameters_list, parameters_show, parameters_read, parameters_write;
exchange_handler surface_get;
exchange_handler trials_list, trials_run, trials_series, trials_moment, trials_chart, trials_track,
    trials_present_chart, trials_report, trials_piece;

/* What surface_get keeps between requests. NULL is allowed. */
void surface_release(struct surface_cache *survey);

#include "console/server/api.h"

#include "common/text_file.h"
#include "common/units.h"
#include "console/access/address.h"

#define MESSAGE_LIMIT (PROTOCOL_MAX_LINE / 2)

static bool send_asset(struct exchange *exchange, struct error *error)
{
    static const char policy[] = "default-src 'none'; script-src 'self'; style-src 'self'; "
                                 "img-src 'self'; connect-src 'self'; base-uri 'none'; "
                                 "form-action 'none'; frame-ancestors 'none'";
    const struct asset *asset = assets_find(&exchange->console->assets, exchange->path);
    if (!asset) {
        return exchange_refuse(exchange, "missing", error, "there is no such page");
    }
    exchange_send(exchange, asset->type, asset->bytes, asset->size);
    MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_CONTENT_SECURITY_POLICY, policy);
    return true;
}

static const struct api_entry page = {"", send_asset, 0, false};

static const struct api_entry entries[] = {
    {"/api/session", live_session, 0, false},
    {"/api/status", live_status, 0, false},
    {"/api/stream", live_stream, 0, false},
    {"/api/command", command_post, MESSAGE_LIMIT, false},
    {"/api/chart", trials_present_chart, 0, true},
    {"/api/mission/read", missions_read, TEXT_FILE_LIMIT, true},
    {"/api/mission/check", missions_check, MESSAGE_LIMIT, true},
    {"/api/mission/write", missions_write, MESSAGE_LIMIT, false},
    {"/api/parameters", parameters_list, 0, true},
    {"/api/parameters/set", parameters_show, 0, false},
    /* These run one at a time anyway, and those that wait must not keep other heavy jobs out. */
    {"/api/parameters/surface", surface_get, 0, false},
    {"/api/parameters/read", parameters_read, MESSAGE_LIMIT, false},
    {"/api/parameters/write", parameters_write, MESSAGE_LIMIT, false},
    {"/api/runs", trials_list, 0, true},
    {"/api/run", trials_run, 0, true},
    {"/api/run/series", trials_series, 0, true},
    {"/api/run/moment", trials_moment, 0, false},
    {"/api/run/chart", trials_chart, 0, true},
    {"/api/run/track", trials_track, 0, true},
    {"/api/report", trials_report, 0, true},
    {"/api/log", trials_piece, 0, true},
};

static const struct api_entry *find_entry(const char *path)
{
    for (size_t index = 0; index < COUNT_OF(entries); index++) {
        if (strcmp(entries[index].path, path) == 0) {
            return &entries[index];
        }
    }
    return &page;
}

/* Another site's page can reach us by pointing its own name at our address, or by asking a browser
 * to. The first shows in Host and the second in Origin. */
static bool check_source(struct exchange *exchange, struct error *error)
{
    const struct certificate *certificate = &exchange->console->certificate;
    const char *authority = exchange_header(exchange, MHD_HTTP_HEADER_HOST);
    char host[ENDPOINT_ADDRESS_SIZE];
    const enum host_kind kind = address_judge_host(authority, host);
    if (kind != HOST_LOOPBACK && !(kind == HOST_NUMBER && certificate->parsed) &&
        !certificate_covers(certificate, host)) {
        return exchange_refuse(exchange, "forbidden", error,
                               "the console does not have that name; `cox tls NAME` adds one");
    }
    const char *origin = exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN);
    const char *scheme = certificate->parsed ? "https://" : "http://";
    return !origin[0] ||
           (strncmp(origin, scheme, strlen(scheme)) == 0 &&
            strcasecmp(origin + strlen(scheme), authority) == 0) ||
           exchange_refuse(exchange, "forbidden", error, "the request comes from another site");
}

static bool check_role(struct exchange *exchange, struct error *error)
{
    const enum role needed = exchange->entry == &page      ? ROLE_NONE
                             : exchange->entry->body_limit ? ROLE_OPERATOR
                                                           : ROLE_VIEWER;
    return exchange->who.role >= needed ||
           exchange_refuse(exchange, exchange->who.name[0] ? "forbidden" : "unauthorised", error,
                           "this needs a valid %s token; `cox token add` makes one",
                           token_role_names[needed]);
}

bool api_admit(struct exchange *exchange, const char *method, struct error *error)
{
    const struct api_entry *entry = exchange->entry = find_entry(exchange->path);
    const char *wanted = entry->body_limit ? MHD_HTTP_METHOD_POST : MHD_HTTP_METHOD_GET;
    const bool peek = entry == &page && strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    exchange->who = api_identify(exchange);
    /* An operator's command is counted once it is known not to be a stop. */
    const bool counted_later = entry->handle == command_post && exchange->who.role == ROLE_OPERATOR;
    return (counted_later || api_within_rate(exchange, error)) && check_source(exchange, error) &&
           check_role(exchange, error) &&
           (peek || strcmp(method, wanted) == 0 || error_input(error, "this takes %s", wanted));
}

void api_answer(struct exchange *exchange)
{
    const struct api_entry *entry = exchange->entry;
    struct error error;
    if (entry->heavy) {
        sem_wait(&exchange->console->heavy_jobs);
    }
    if (!entry->handle(exchange, &error)) {
        exchange_send_refusal(exchange, &error);
    }
    if (entry->heavy) {
        sem_post(&exchange->console->heavy_jobs);
    }
    exchange_tidy(exchange);
}

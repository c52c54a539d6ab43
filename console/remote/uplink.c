#include "console/remote/uplink.h"

#include <curl/curl.h>

#include "common/file.h"
#include "common/text.h"
#include "console/access/address.h"
#include "daemon/client/boat.h"

#define SILENCE_S 15L
#define REPLY_LIMIT (256 * MEBIBYTE)
#define PIN_PREFIX "sha256//"
#define HEADER_SIZE 160
#define HTTP_OK 200

struct uplink {
    char url[BOAT_URL_SIZE];
    CURL *curl;
    struct curl_slist *headers;
    char *bytes;
    size_t size;
    size_t capacity;
    char failure[16];
};

static size_t collect(char *bytes, size_t one, size_t size, void *context)
{
    (void)one;
    struct uplink *link = context;
    if (link->size + size > REPLY_LIMIT) {
        return 0;
    }
    link->bytes = memory_grow(link->bytes, &link->capacity, link->size + size + 1, 1);
    memcpy(link->bytes + link->size, bytes, size);
    link->size += size;
    return size;
}

/* Keeps only the scheme, host and port. */
static bool read_url(struct uplink *link, const char *url, struct error *error)
{
    const bool secure = strncmp(url, "https://", strlen("https://")) == 0;
    if (!secure && strncmp(url, "http://", strlen("http://")) != 0) {
        return error_input(error, "'%s' is not a console's address, such as https://boat:8443",
                           url);
    }
    const char *start = strchr(url, '/') + 2;
    text_format(link->url, sizeof link->url, "%.*s",
                (int)(start - url) + (int)strcspn(start, "/#?"), url);
    const char *authority = link->url + (start - url);
    char host[ENDPOINT_ADDRESS_SIZE];
    return secure ||
           (!strchr(authority, '@') && address_judge_host(authority, host) == HOST_LOOPBACK) ||
           error_input(error, "%s would show the token to the network; use https", link->url);
}

static bool read_credentials(struct uplink *link, struct error *error)
{
    const char *token = getenv("COX_TOKEN");
    const char *pin = getenv("COX_PIN");
    if (token && token[0]) {
        char header[HEADER_SIZE];
        if (strpbrk(token, "\r\n") ||
            !text_format(header, sizeof header, "Authorization: Bearer %s", token)) {
            return error_input(error, "$COX_TOKEN is not a token");
        }
        link->headers = curl_slist_append(link->headers, header);
    }
    if (pin && pin[0]) {
        /* The pin is checked in place of the authorities and the name, before anything is sent. */
        if (strncmp(pin, PIN_PREFIX, strlen(PIN_PREFIX)) != 0 ||
            curl_easy_setopt(link->curl, CURLOPT_PINNEDPUBLICKEY, pin) != CURLE_OK) {
            return error_input(error, "$COX_PIN is not a pin as `cox tls` prints it");
        }
        curl_easy_setopt(link->curl, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(link->curl, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    return true;
}

struct uplink *uplink_open(const char *url, struct error *error)
{
    struct uplink *link = memory_new(1, sizeof *link);
    link->curl = memory_require(curl_easy_init());
    link->headers = curl_slist_append(NULL, "Content-Type: application/json");
    if (!read_url(link, url, error) || !read_credentials(link, error)) {
        uplink_close(link);
        return NULL;
    }
    curl_easy_setopt(link->curl, CURLOPT_HTTPHEADER, link->headers);
    curl_easy_setopt(link->curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(link->curl, CURLOPT_WRITEDATA, link);
    curl_easy_setopt(link->curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(link->curl, CURLOPT_PROXY, "");
    curl_easy_setopt(link->curl, CURLOPT_CONNECTTIMEOUT, SILENCE_S);
    curl_easy_setopt(link->curl, CURLOPT_LOW_SPEED_TIME, SILENCE_S);
    curl_easy_setopt(link->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    return link;
}

void uplink_close(struct uplink *link)
{
    if (link) {
        curl_easy_cleanup(link->curl);
        curl_slist_free_all(link->headers);
        free(link->bytes);
        free(link);
    }
}

static bool fail_to_reach(struct uplink *link, CURLcode result, struct error *error)
{
    const bool untrusted =
        result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_PINNEDPUBKEYNOTMATCH;
    text_format(link->failure, sizeof link->failure, "%s", untrusted ? "untrusted" : "lost");
    return error_failed(error, "%s: %s%s", link->url, curl_easy_strerror(result),
                        untrusted ? "; set COX_PIN as `cox tls` printed it aboard" : "");
}

static bool fail_by_refusal(struct uplink *link, long status, struct error *error)
{
    json_t *refusal = json_loadb(link->bytes ? link->bytes : "", link->size, 0, NULL);
    const char *code = json_text(refusal, "code");
    text_format(link->failure, sizeof link->failure, "%s", code[0] ? code : "refused");
    if (code[0]) {
        error_set(error, strcmp(code, "invalid") == 0 ? ERROR_INPUT : ERROR_FAILED, "%s%s",
                  json_text(refusal, "error"),
                  strcmp(code, "unauthorised") == 0 ? ", to be put in $COX_TOKEN" : "");
    } else {
        error_set(error, ERROR_FAILED, "%s is not a console: it answers %ld", link->url, status);
    }
    json_decref(refusal);
    return false;
}

bool uplink_request(struct uplink *link, const char *path, const json_t *message,
                    struct uplink_reply *reply, struct error *error)
{
    char url[BOAT_URL_SIZE + PATH_MAX];
    text_format(url, sizeof url, "%s%s", link->url, path);
    curl_easy_setopt(link->curl, CURLOPT_URL, url);
    char *body = message ? memory_require(json_dumps(message, JSON_COMPACT)) : NULL;
    if (body) {
        curl_easy_setopt(link->curl, CURLOPT_POSTFIELDS, body);
    } else {
        curl_easy_setopt(link->curl, CURLOPT_HTTPGET, 1L);
    }
    link->size = 0;
    const CURLcode result = curl_easy_perform(link->curl);
    free(body);
    long status = 0;
    curl_off_t wire_size = 0;
    curl_easy_getinfo(link->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(link->curl, CURLINFO_SIZE_DOWNLOAD_T, &wire_size);
    *reply = (struct uplink_reply){link->bytes ? link->bytes : "", link->size, (size_t)wire_size};
    return (result == CURLE_OK || fail_to_reach(link, result, error)) &&
           (status == HTTP_OK || fail_by_refusal(link, status, error));
}

json_t *uplink_request_json(struct uplink *link, const char *path, const json_t *message,
                            struct error *error)
{
    struct uplink_reply reply;
    if (!uplink_request(link, path, message, &reply, error)) {
        return NULL;
    }
    json_t *value = json_loadb(reply.bytes, reply.size, 0, NULL);
    if (!value) {
        fail_by_refusal(link, HTTP_OK, error);
    }
    return value;
}

const char *uplink_failure(const struct uplink *link)
{
    return link->failure;
}

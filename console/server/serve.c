#include "console/server/serve.h"

#include <signal.h>
#include <sodium.h>

#include "common/print/output.h"
#include "common/text.h"
#include "console/access/address.h"
#include "console/nmea/outlet.h"
#include "console/server/api.h"
#include "console/server/http.h"

#define DEFAULT_LISTEN "127.0.0.1:8080"
#define HEAVY_JOBS 3

static const char *either(const char *first, const char *second)
{
    return first[0] ? first : second;
}

/* A mistake in the log's name or the token file shows at the start, not at the first request. */
static bool check_files(const struct console *console, struct error *error)
{
    struct log *log = console->live ? NULL : log_open(console->db, LOG_READ, error);
    log_close(log);
    json_t *tokens = console->live || log ? tokens_read(console->keys, error) : NULL;
    if (tokens && json_object_size(tokens) == 0 && !console->open_to_guests) {
        fputs("Nobody has a token yet; `cox token add` makes one.\n", stderr);
    }
    json_decref(tokens);
    return tokens != NULL;
}

static bool prepare(struct console *console, const struct serve_options *options,
                    struct address *address, struct error *error)
{
    struct config *config = &console->config;
    const char *vessel = options->boat.config[0] ? options->boat.config : NULL;
    if (!config_load(config, vessel, NULL, 0, error)) {
        return false;
    }
    console->live = !options->db[0] || options->boat.socket[0];
    /* The vessel file's addresses are for the boat's own console. */
    config->console = console->live ? config->console : (struct console_config){0};
    const char *listen =
        either(options->addresses.listen, either(config->console.listen, DEFAULT_LISTEN));
    if (!address_resolve(address, listen, error)) {
        return false;
    }
    const bool loopback = address_is_loopback(address);
    const char *named = vessel ? NULL : getenv("COX_SOCKET");
    text_format(console->boat.socket, sizeof console->boat.socket, "%s",
                either(options->boat.socket, either(named ? named : "", config->control_socket)));
    console->keys = &options->keys;
    console->db = options->db;
    console->open_to_guests = loopback && !options->tokens_only;
    return ((loopback && !options->tls) ||
            certificate_load(&console->certificate, console->keys, error) ||
            error_context(error, "serving %s needs TLS, which `cox tls` sets up", listen)) &&
           check_files(console, error) && assets_load(&console->assets, error);
}

/* The token is in the fragment, which a browser keeps to itself. */
static void announce(const struct console *console, const struct address *address,
                     const char *token, bool as_json)
{
    char authority[ENDPOINT_ADDRESS_SIZE];
    char url[2 * ENDPOINT_ADDRESS_SIZE];
    address_format(address, true, authority, sizeof authority);
    text_format(url, sizeof url, "%s://%s/", console->certificate.parsed ? "https" : "http",
                authority);
    if (as_json) {
        output_json(json_pack("{s:s, s:s?}", "url", url, "token", token[0] ? token : NULL));
    } else {
        printf("%s%s%s\n", url, token[0] ? "#token=" : "", token);
    }
    fflush(stdout);
}

static bool serve(struct console *console, const struct serve_options *options,
                  struct address *address, const sigset_t *endings, struct error *error)
{
    char token[TOKEN_SIZE] = "";
    if (console->open_to_guests) {
        token_generate(token);
        token_hash(token, console->owner_hash);
    }
    const int listener = address_listen(address, error);
    struct MHD_Daemon *server = listener >= 0 ? http_start(console, listener, error) : NULL;
    if (!server) {
        return false;
    }
    announce(console, address, token, options->json);
    sigwait(endings, &(int){0});
    feed_close(console->feed);
    http_stop(server);
    return true;
}

static bool start(struct console *console, const struct serve_options *options,
                  struct address *address, struct error *error)
{
    const struct console_config *given = &options->addresses;
    const struct console_config *filed = &console->config.console;
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    console->feed = feed_start(console->live ? &console->boat : NULL);
    console->sequence.started_s = feed_clock_s(console->feed);
    struct outlet *outlet =
        outlet_start(console->feed, either(given->nmea_tcp, filed->nmea_tcp),
                     either(given->nmea_udp, filed->nmea_udp), &console->config.instruments, error);
    const bool served = outlet && serve(console, options, address, &endings, error);
    feed_close(console->feed);
    outlet_destroy(outlet);
    feed_destroy(console->feed);
    return served;
}

bool serve_run(const struct serve_options *options, struct error *error)
{
    /* Jansson would otherwise seed its hashes in whichever thread came first. */
    json_object_seed(0);
    struct console *console = memory_new(1, sizeof *console);
    sem_init(&console->heavy_jobs, 0, HEAVY_JOBS);
    struct address address;
    const bool served = (sodium_init() >= 0 || error_failed(error, "cannot start libsodium")) &&
                        prepare(console, options, &address, error) &&
                        start(console, options, &address, error);
    surface_release(console->survey);
    assets_release(&console->assets);
    certificate_release(&console->certificate);
    free(console);
    return served;
}

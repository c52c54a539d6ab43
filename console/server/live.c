/* The boat's state: once, or as a stream of its changes. */
#include "console/server/api.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "console/server/picture.h"

/* Viewers and operators are counted apart, so that a crowd cannot shut an operator out. */
#define MAX_STREAMS_OF_A_ROLE 32
#define BLOCK_BYTES 16384
#define FLUSH_BYTES 64 /* more than a flush adds to what deflateBound allows for */

/* A slow link skips statuses, where it would otherwise queue them and fall ever further behind. */
#define UNSENT_BYTES 1024

bool live_session(struct exchange *exchange, struct error *error)
{
    (void)error;
    const struct console *console = exchange->console;
    return exchange_send_json(
        exchange, json_pack("{s:s, s:s, s:b, s:f, s:s}", "name", exchange->who.name, "role",
                            token_role_names[exchange->who.role], "live", console->live, "clock_s",
                            feed_clock_s(console->feed), "version", COX_VERSION));
}

bool live_status(struct exchange *exchange, struct error *error)
{
    static const struct field fields[] = {{"detail", .type = FIELD_BOOLEAN}, {0}};
    bool detail = true;
    if (!exchange_arguments(exchange, fields, &detail, error)) {
        return false;
    }
    struct feed *feed = exchange->console->feed;
    json_t *shared = feed_fresh(feed);
    json_t *status = json_deep_copy(shared);
    json_decref(shared);
    if (!detail) {
        json_object_del(status, "targets");
        json_object_del(json_object_get(status, "mission"), "plan");
        json_object_del(json_object_get(status, "route"), "points");
    }
    json_object_set_new(status, "clock_s", json_real(feed_clock_s(feed)));
    return exchange_send_json(exchange, status);
}

struct live_stream {
    const struct exchange *exchange;
    atomic_int *count;
    uint64_t beat;
    json_t *sent;
    /* Each status is compressed against those before it, which it much resembles. */
    bool compressed;
    z_stream gzip;
    char *bytes;
    size_t size;
    size_t offset;
};

static void compress_event(struct live_stream *stream)
{
    z_stream *gzip = &stream->gzip;
    const size_t room = deflateBound(gzip, stream->size) + FLUSH_BYTES;
    char *packed = memory_new(room, 1);
    gzip->next_in = (Bytef *)stream->bytes;
    gzip->avail_in = (uInt)stream->size;
    gzip->next_out = (Bytef *)packed;
    gzip->avail_out = (uInt)room;
    deflate(gzip, Z_SYNC_FLUSH);
    free(stream->bytes);
    stream->bytes = packed;
    stream->size = room - gzip->avail_out;
}

/* False once the console is closing, or the token has been withdrawn. */
static bool prepare_event(struct live_stream *stream)
{
    struct feed *feed = stream->exchange->console->feed;
    json_t *status =
        api_identify(stream->exchange).role != ROLE_NONE ? feed_next(feed, &stream->beat) : NULL;
    if (!status) {
        return false;
    }
    json_t *changes = picture_changes(stream->sent, status);
    json_object_set_new(changes, "clock_s", json_real(feed_clock_s(feed)));
    json_decref(stream->sent);
    stream->sent = status;

    free(stream->bytes);
    FILE *text = memory_require(open_memstream(&stream->bytes, &stream->size));
    fputs("data: ", text);
    json_dumpf(changes, text, EXCHANGE_JSON_FLAGS);
    fputs("\n\n", text);
    fclose(text);
    json_decref(changes);
    stream->offset = 0;
    if (stream->compressed) {
        compress_event(stream);
    }
    return true;
}

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t room)
{
    (void)position;
    struct live_stream *stream = context;
    if (stream->offset == stream->size && !prepare_event(stream)) {
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    const size_t left = stream->size - stream->offset;
    const size_t size = left < room ? left : room;
    memcpy(buffer, stream->bytes + stream->offset, size);
    stream->offset += size;
    return (ssize_t)size;
}

static void end_stream(void *context)
{
    struct live_stream *stream = context;
    --*stream->count;
    if (stream->compressed) {
        deflateEnd(&stream->gzip);
    }
    json_decref(stream->sent);
    free(stream->bytes);
    free(stream);
}

bool live_stream(struct exchange *exchange, struct error *error)
{
    atomic_int *count = &exchange->console->streams[exchange->who.role];
    if (++*count > MAX_STREAMS_OF_A_ROLE) {
        --*count;
        return exchange_refuse(exchange, "busy", error, "%d are watching already",
                               MAX_STREAMS_OF_A_ROLE);
    }
    const int link =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
            ->connect_fd;
    setsockopt(link, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){UNSENT_BYTES}, sizeof(int));
    setsockopt(link, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));

    struct live_stream *stream = memory_new(1, sizeof *stream);
    *stream = (struct live_stream){.exchange = exchange, .count = count};
    stream->compressed = exchange_start_gzip(exchange, &stream->gzip);
    exchange->status = MHD_HTTP_OK;
    exchange->response = memory_require(MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_stream, stream, end_stream));
    MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_CONTENT_TYPE, "text/event-stream");
    if (stream->compressed) {
        MHD_add_response_header(exchange->response, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
    }
    return true;
}

/* An order on its way from the control socket into the trial log, and a logged frame on its way
 * back. Whatever is accepted must come through storage unchanged.
 * Links: control trial_log */
#include "tests/fuzz/fuzz.h"

#include "daemon/control/protocol.h"
#include "log/codec.h"

static void check_storage(const struct pilot_input *input)
{
    static unsigned char first[CODEC_MAX_BYTES];
    static unsigned char second[CODEC_MAX_BYTES];
    static struct codec_room room;
    struct pilot_input again = {0};
    const size_t size = codec_encode(input, first);
    const bool decoded = codec_decode(first, size, &room, &again);
    assert(decoded);
    const size_t size_again = codec_encode(&again, second);
    assert(size_again == size && memcmp(first, second, size) == 0);
}

static void check_order(const json_t *request)
{
    static struct mission mission;
    struct order order;
    struct error error;
    if (!protocol_order_from_json(request, &order, &mission, &error)) {
        return;
    }
    check_storage(&(struct pilot_input){.orders = &order,
                                        .order_count = 1,
                                        .mission = order.kind == ORDER_MISSION ? &mission : NULL});
    json_t *sent = protocol_order_to_json(&order, &mission);
    const bool accepted = protocol_order_from_json(sent, &order, &mission, &error);
    assert(accepted);
    json_decref(sent);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct codec_room room;
    struct pilot_input input = {0};
    if (codec_decode(data, size, &room, &input)) {
        check_storage(&input);
    }
    json_t *request = json_loadb((const char *)data, size, 0, NULL);
    check_order(request);
    json_decref(request);
    return 0;
}

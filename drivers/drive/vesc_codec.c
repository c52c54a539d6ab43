#include "drivers/drive/vesc_codec.h"

#include <string.h>

#define START_SHORT 2
#define START_LONG 3
#define END 3
#define TRAILER_SIZE 3
#define CRC_POLYNOMIAL 0x1021

/* Offsets in the payloads, which later firmware only lengthens. */
#define MOTOR_CURRENT_AT 5
#define VOLTAGE_AT 27
#define CHARGE_AT 29
#define ENERGY_AT 37
#define TURNS_AT 49
#define FAULT_AT 53
#define STATUS_AT 73
#define STATUS_KILL_SWITCH 0x02
#define TIMEOUT_AT 6 /* after the command, a signature and the controller's number */

static uint16_t crc_of(const uint8_t *bytes, size_t size)
{
    uint16_t crc = 0;
    for (size_t index = 0; index < size; index++) {
        crc ^= (uint16_t)(bytes[index] << 8);
        for (int bit = 0; bit < 8; bit++) {
            crc = (uint16_t)(crc << 1 ^ (crc & 0x8000 ? CRC_POLYNOMIAL : 0));
        }
    }
    return crc;
}

static uint8_t *put_number(uint8_t *bytes, uint32_t number, size_t size)
{
    while (size-- > 0) {
        *bytes++ = (uint8_t)(number >> 8 * size);
    }
    return bytes;
}

static uint32_t get_number(const uint8_t *bytes, size_t size)
{
    uint32_t number = 0;
    for (size_t index = 0; index < size; index++) {
        number = number << 8 | bytes[index];
    }
    return number;
}

size_t vesc_encode(uint8_t frame[VESC_MAX_REQUEST], int can_id, enum vesc_command command,
                   int32_t argument)
{
    const size_t argument_size = command == VESC_SET_DUTY ? 4 : command == VESC_SET_SERVO ? 2 : 0;
    frame[0] = START_SHORT;
    uint8_t *next = &frame[2];
    if (can_id >= 0) {
        *next++ = VESC_FORWARD_CAN;
        *next++ = (uint8_t)can_id;
    }
    *next++ = (uint8_t)command;
    next = put_number(next, (uint32_t)argument, argument_size);
    frame[1] = (uint8_t)(next - &frame[2]);
    next = put_number(next, crc_of(&frame[2], frame[1]), 2);
    *next++ = END;
    return (size_t)(next - frame);
}

static bool read_payload(struct vesc_reply *reply, const uint8_t *payload, size_t size)
{
    if (reply->command == VESC_GET_VALUES && size > FAULT_AT) {
        reply->current_centiamps = (int32_t)get_number(&payload[MOTOR_CURRENT_AT], 4);
        reply->voltage_decivolts = (int16_t)get_number(&payload[VOLTAGE_AT], 2);
        reply->fault = payload[FAULT_AT];
        reply->kill_switch = size > STATUS_AT && payload[STATUS_AT] & STATUS_KILL_SWITCH;
        reply->usage = get_number(&payload[CHARGE_AT], 4) + get_number(&payload[ENERGY_AT], 4) +
                       get_number(&payload[TURNS_AT], 4);
        return true;
    }
    if (reply->command == VESC_GET_APPLICATION && size >= TIMEOUT_AT + 4) {
        reply->timeout_ms = get_number(&payload[TIMEOUT_AT], 4);
        return true;
    }
    return false;
}

/* Whether these bytes are exactly one frame, and the answer. */
static bool read_frame(struct vesc_reply *reply, const uint8_t *frame, size_t length)
{
    const size_t header_size = frame[0]; /* each start byte is its header's size */
    if ((frame[0] != START_SHORT && frame[0] != START_LONG) ||
        length <= header_size + TRAILER_SIZE) {
        return false;
    }
    const uint8_t *payload = &frame[header_size];
    const size_t size = length - header_size - TRAILER_SIZE;
    return get_number(&frame[1], header_size - 1) == size && payload[0] == reply->command &&
           get_number(&payload[size], 2) == crc_of(payload, size) &&
           read_payload(reply, payload, size);
}

/* Looks back from each end byte, so that noise which resembles a start cannot swallow the answer.
 */
bool vesc_reply_take(struct vesc_reply *reply, uint8_t byte)
{
    if (reply->length == VESC_MAX_FRAME) {
        memmove(reply->bytes, &reply->bytes[1], --reply->length);
    }
    reply->bytes[reply->length++] = byte;
    for (size_t start = 0; byte == END && start < reply->length; start++) {
        if (read_frame(reply, &reply->bytes[start], reply->length - start)) {
            return true;
        }
    }
    return false;
}

/* VESC frames: 2 and a length of one byte, or 3 and a length of two; the payload, whose first byte
 * is the command; its CRC-16; and 3. Numbers have their high byte first. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VESC_MAX_FRAME 1024
#define VESC_MAX_REQUEST 12

enum vesc_command {
    VESC_GET_VALUES = 4,
    VESC_SET_DUTY = 5,
    VESC_SET_SERVO = 12,
    VESC_GET_APPLICATION = 17,
    VESC_FORWARD_CAN = 34,
};

/* Zero it and set `command`, one of the two that get an answer, to begin. */
struct vesc_reply {
    enum vesc_command command;
    double current_centiamps; /* these five after VESC_GET_VALUES */
    double voltage_decivolts;
    double fault;
    bool kill_switch;  /* false before firmware 5.03, which does not say */
    double usage;      /* the sum of its counts of charge, energy and turns since it started */
    double timeout_ms; /* after VESC_GET_APPLICATION */
    size_t length;
    uint8_t bytes[VESC_MAX_FRAME];
};

/* Writes a frame and returns its length. The commands that get an answer have no argument. With a
 * `can_id` that is not negative, the VESC on the port passes it on to that one. */
size_t vesc_encode(uint8_t frame[VESC_MAX_REQUEST], int can_id, enum vesc_command command,
                   int32_t argument);

/* Takes the next byte. True when the answer is whole; noise and other frames are passed over. */
bool vesc_reply_take(struct vesc_reply *reply, uint8_t byte);

/* The protocols of drives, behind one interface. Private to this folder. */
#pragma once

#include <modbus.h>

#include "drivers/drive/config.h"
#include "drivers/transport/port.h"

/* How a request ended. All but the first come with an error. */
enum drive_exchange {
    EXCHANGE_ANSWERED,
    EXCHANGE_FAILED,  /* no answer, or a damaged one */
    EXCHANGE_REFUSED, /* it answered that it has no such command or register */
    EXCHANGE_GONE,    /* the link must be closed */
};

/* An open port. Modbus devices may share one, and so may VESCs. */
struct link {
    struct port port;
    modbus_t *modbus;
    bool in_doubt;    /* the reply to an old request may yet arrive */
    int unanswered;   /* Modbus requests but reads that have failed, since the last good read */
    int answers_owed; /* to such requests, before a read is safe again */
    const struct drive_device_config *gauges_of; /* it answered the last request with these */
    double gauges[DRIVE_GAUGE_COUNT];
};

/* Every value is the device's own whole number, before any scale. */
struct drive_protocol {
    bool (*open)(struct link *link, const struct drive_device_config *device, struct error *error);
    void (*close)(struct link *link);
    /* Sends each axis whose value is not NaN. Nothing else may feed its watchdog. */
    enum drive_exchange (*command)(struct link *link, const struct drive_device_config *device,
                                   const double values[DRIVE_AXIS_COUNT], struct error *error);
    enum drive_exchange (*read)(struct link *link, const struct drive_device_config *device,
                                enum drive_gauge gauge, double *value, struct error *error);
    /* This and the next are NULL if the protocol has no registers. */
    enum drive_exchange (*write)(struct link *link, const struct drive_device_config *device,
                                 const struct drive_register *target, double value,
                                 struct error *error);
    /* Reads what `write` wrote. */
    enum drive_exchange (*read_back)(struct link *link, const struct drive_device_config *device,
                                     const struct drive_register *target, double *value,
                                     struct error *error);
    /* Fails if the link gives back what is sent. NULL if an echo cannot pass for an answer. */
    enum drive_exchange (*rule_out_echo)(struct link *link,
                                         const struct drive_device_config *device,
                                         struct error *error);
    bool signs_come_with_commands; /* so that reading them costs no request */
};

extern const struct drive_protocol drive_modbus;
extern const struct drive_protocol drive_roboteq;
extern const struct drive_protocol drive_vesc;

const struct drive_protocol *link_protocol(const struct drive_device_config *device);

/* For protocols that are our own code over a plain port. */
bool link_open(struct link *link, const struct drive_device_config *device, struct error *error);
void link_close(struct link *link);

typedef enum drive_exchange link_writer(struct link *link, const struct drive_device_config *device,
                                        const struct drive_register *target, double value,
                                        struct error *error);

/* A `command` with one request for each axis. A device that does not answer may still obey, and the
 * first request feeds its watchdog, so a failure must not keep a zero from the other axes. */
enum drive_exchange link_write_axes(struct link *link, const struct drive_device_config *device,
                                    const double values[DRIVE_AXIS_COUNT], link_writer *write,
                                    struct error *error);

/* Takes the next byte of a reply. True when the reply that it waits for is whole. */
typedef bool link_reader(void *context, uint8_t byte);

/* Drops old input, sends a request and reads until the reader is content or the time is up. */
enum drive_exchange link_ask(struct link *link, const struct drive_device_config *device,
                             const void *request, size_t size, link_reader *reader, void *context,
                             struct error *error);

enum drive_exchange link_unanswered(const struct drive_device_config *device, struct error *error);

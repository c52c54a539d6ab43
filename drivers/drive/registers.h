/* Reads from the vessel file where a device keeps each quantity, and checks that it fits there.
 * Private to this folder. */
#pragma once

#include "drivers/drive/config.h"

/* The parts of a device that are read after its protocol is known. */
struct drive_nodes {
    const yaml_node_t *axes[DRIVE_AXIS_COUNT];
    const yaml_node_t *gauges[DRIVE_GAUGE_COUNT];
    const yaml_node_t *gearbox;
    const yaml_node_t *heartbeat;
    const yaml_node_t *setup;
    const yaml_node_t *enable;
    const yaml_node_t *disable;
};

/* One device being read. */
struct device_reading {
    struct drive_config *config;
    struct drive_device_config *device;
    const struct document *document;
    struct error *error;
};

/* In this order. Each error names the file and the line. */
bool registers_read_gear_and_switches(const struct device_reading *reading,
                                      const struct drive_nodes *parts);
bool registers_read_axis(const struct device_reading *reading, const yaml_node_t *node,
                         enum drive_axis axis);
bool registers_read_map(const struct device_reading *reading, const struct drive_nodes *parts);

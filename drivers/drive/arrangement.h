/* The checks of a drive's configuration that concern more than one key. Private to this folder. */
#pragma once

#include "drivers/drive/presets.h"

extern const char *const drive_axis_names[DRIVE_AXIS_COUNT];

bool drive_device_is_modbus(const struct drive_device_config *device);

/* Their errors name no file or line. */
bool arrangement_check_device(const struct drive_device_config *device, struct error *error);
bool arrangement_check(const struct drive_config *config, struct error *error);

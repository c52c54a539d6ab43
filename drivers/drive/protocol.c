#include "drivers/drive/protocol.h"

const struct drive_protocol *link_protocol(const struct drive_device_config *device)
{
    static const struct drive_protocol *const protocols[] = {
        [DRIVE_MODBUS] = &drive_modbus,
        [DRIVE_ROBOTEQ_MODBUS] = &drive_modbus,
        [DRIVE_ROBOTEQ_ASCII] = &drive_roboteq,
        [DRIVE_VESC] = &drive_vesc,
    };
    return protocols[device->protocol];
}

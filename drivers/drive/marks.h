/* Values that were written to a device and found there again. A device that has lost one has been
 * without power. Private to this folder. */
#pragma once

#include "drivers/drive/protocol.h"

/* Zero it to begin. The registers belong to the device's configuration. */
struct marks {
    size_t count;
    const struct drive_register *settings[DRIVE_MAX_SEQUENCE + 1];
    const struct drive_register *enable; /* NULL unless it was found enabled */
};

/* These follow the setup sequence and the enable sequence. A register that cannot be read, or that
 * clears itself, is no mark. False, with an error, if the link is lost. */
bool marks_note_setup(struct marks *marks, struct link *link,
                      const struct drive_device_config *device, struct error *error);
bool marks_note_enable(struct marks *marks, struct link *link,
                       const struct drive_device_config *device, struct error *error);

/* Reads them again. Sets `lost`, and forgets them all, if one has changed. */
enum drive_exchange marks_check(struct marks *marks, struct link *link,
                                const struct drive_device_config *device, bool *lost,
                                struct error *error);

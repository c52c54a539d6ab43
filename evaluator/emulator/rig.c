#include "evaluator/emulator/rig.h"

#include <string.h>
#include <unistd.h>

#include "common/clock.h"

const char *const rig_talker_names[TALKER_COUNT] = {
    [TALKER_COMPASS] = "compass",
    [TALKER_RADAR] = "radar",
    [TALKER_AIS] = "ais",
};

bool rig_open(struct rig *rig, enum outboard_protocol protocol, const char *folder,
              struct error *error)
{
    rig->start_utc_s = floor(clock_utc_s());
    for (enum talker talker = TALKER_COMPASS; talker < TALKER_COUNT; talker++) {
        if (!terminal_open(&rig->terminals[talker], folder, rig_talker_names[talker], error)) {
            return false;
        }
    }
    return outboard_open(&rig->outboard, protocol, folder, error) &&
           receiver_open(&rig->receiver, folder, error);
}

void rig_close(struct rig *rig)
{
    receiver_close(&rig->receiver);
    outboard_close(&rig->outboard);
    for (enum talker talker = 0; talker < TALKER_COUNT; talker++) {
        terminal_close(&rig->terminals[talker]);
    }
}

double rig_send(struct rig *rig, struct sensed sensed, double time_s)
{
    double fix_utc_s = NAN;
    outboard_show(&rig->outboard, NULL);
    for (size_t index = 0; index < sensed.count; index++) {
        struct report report = sensed.reports[index];
        if (report.kind == REPORT_FIX) {
            fix_utc_s = report.fix.utc_s = rig->start_utc_s + time_s;
        } else if (report.kind == REPORT_DRIVE) {
            outboard_show(&rig->outboard, &report.drive);
        }
        const struct sentences sentences = sentences_of(&report);
        const int cable = sentences.talker == TALKER_RECEIVER
                              ? rig->receiver.feed
                              : rig->terminals[sentences.talker].ours;
        /* What a full or broken cable will not take is lost, as it would be aboard. */
        if (sentences.text[0] && write(cable, sentences.text, strlen(sentences.text)) < 0 &&
            report.kind == REPORT_FIX) {
            fix_utc_s = NAN;
        }
    }
    return fix_utc_s;
}

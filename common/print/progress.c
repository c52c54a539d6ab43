#include "common/print/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/units.h"

#define BAR "########################"
#define BAR_WIDTH ((int)sizeof BAR - 1)
#define ERASE_LINE "\r\033[K"

static double draw_interval_s(const struct progress *progress)
{
    return progress->terminal ? 0.2 : 10;
}

struct progress progress_start(const char *label)
{
    struct progress progress = {
        .label = label, .started_s = clock_monotonic_s(), .terminal = isatty(STDERR_FILENO)};
    progress.next_draw_s = progress.started_s + draw_interval_s(&progress);
    return progress;
}

void progress_update(struct progress *progress, double done, const char *note)
{
    const double now_s = clock_monotonic_s();
    if (now_s < progress->next_draw_s) {
        return;
    }
    progress->next_draw_s = now_s + draw_interval_s(progress);
    progress->drawn = true;
    done = lesser(greater(done, 1e-4), 1);
    const long left_s = lround((now_s - progress->started_s) * (1 - done) / done);
    fprintf(stderr, "%s%s [%-*.*s] %3.0f%%  %ld:%02ld left  %s%s",
            progress->terminal ? ERASE_LINE : "", progress->label, BAR_WIDTH,
            (int)(done * BAR_WIDTH), BAR, done * 100, left_s / 60, left_s % 60, note,
            progress->terminal ? "" : "\n");
}

void progress_clear(struct progress *progress)
{
    if (progress->terminal && progress->drawn) {
        fputs(ERASE_LINE, stderr);
    }
    progress->drawn = false;
}

#include "console/access/sequence.h"

#include <string.h>

#include "common/text.h"

/* How far a sender's reckoning of our clock may run ahead of it. */
#define CLOCK_TOLERANCE_S 0.25

static const char *check_time(const struct sequence *sequence, const struct stamp *stamp,
                              double now_s, struct error *error)
{
    if (!(stamp->sent_s <= now_s + CLOCK_TOLERANCE_S)) {
        error_set(error, ERROR_INPUT, "sent_s must be the console's clock_s, now %.2f", now_s);
        return "invalid";
    }
    /* The numbers that were used before a restart are forgotten. */
    if (stamp->sent_s < sequence->started_s || now_s - stamp->sent_s > stamp->life_s) {
        error_set(error, ERROR_FAILED, "the command took %.1f s to arrive, and was not obeyed",
                  now_s - stamp->sent_s);
        return "late";
    }
    return NULL;
}

/* A sender is forgotten only once every command that it has sent has expired. */
static struct sender *find_sender(struct sequence *sequence, const char *name, double now_s)
{
    struct sender *idlest = sequence->senders;
    for (struct sender *item = idlest; item < sequence->senders + SEQUENCE_SENDERS; item++) {
        if (strcmp(item->name, name) == 0) {
            return item;
        }
        idlest = item->heard_s < idlest->heard_s ? item : idlest;
    }
    if (idlest->name[0] && now_s - idlest->heard_s <= SEQUENCE_LONGEST_LIFE_S + CLOCK_TOLERANCE_S) {
        return NULL;
    }
    *idlest = (struct sender){0};
    text_format(idlest->name, sizeof idlest->name, "%s", name);
    return idlest;
}

static const char *take_number(struct sequence *sequence, const struct stamp *stamp, double now_s,
                               struct error *error)
{
    struct sender *sender = find_sender(sequence, stamp->sender, now_s);
    if (!sender) {
        error_set(error, ERROR_FAILED, "too many senders at once");
        return stamp->stop ? NULL : "busy";
    }
    if (stamp->number <= (stamp->stop ? sender->last_stop : sender->last)) {
        error_set(error, ERROR_FAILED,
                  "command %lld was repeated or came after a newer one, and was not obeyed",
                  (long long)stamp->number);
        return "repeated";
    }
    if (stamp->stop && stamp->number == sender->stop_under_way) {
        error_set(error, ERROR_FAILED, "this stop is already on its way to the boat");
        return "busy";
    }
    sender->last = stamp->number > sender->last ? stamp->number : sender->last;
    sender->last_stop = stamp->release ? stamp->number : sender->last_stop;
    sender->stop_under_way = stamp->stop ? stamp->number : sender->stop_under_way;
    sender->heard_s = now_s;
    return NULL;
}

const char *sequence_refusal(struct sequence *sequence, const struct stamp *stamp, double now_s,
                             struct error *error)
{
    const char *code = stamp->stop ? NULL : check_time(sequence, stamp, now_s, error);
    if (!code && stamp->number) {
        pthread_mutex_lock(&sequence->lock);
        code = take_number(sequence, stamp, now_s, error);
        pthread_mutex_unlock(&sequence->lock);
    }
    return code;
}

void sequence_settle_stop(struct sequence *sequence, const struct stamp *stamp, bool delivered)
{
    pthread_mutex_lock(&sequence->lock);
    for (size_t index = 0; index < SEQUENCE_SENDERS; index++) {
        struct sender *sender = &sequence->senders[index];
        if (strcmp(sender->name, stamp->sender) != 0) {
            continue;
        }
        if (sender->stop_under_way == stamp->number) {
            sender->stop_under_way = 0;
        }
        if (delivered && stamp->number > sender->last_stop) {
            sender->last_stop = stamp->number;
        }
    }
    pthread_mutex_unlock(&sequence->lock);
}

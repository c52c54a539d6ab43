#include "daemon/server/helm.h"

#include <sys/socket.h>

#include "common/clock.h"
#include "common/text.h"

/* An order steers for one second. The rest allows for a late one. */
#define HOLD_S 1.5

/* A client that does not name itself is known by its process. */
static void identify(const json_t *message, int socket, char holder[HELM_NAME_SIZE],
                     char author[HELM_NAME_SIZE])
{
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
    char process[HELM_NAME_SIZE];
    text_format(process, sizeof process, "process %d", peer.pid);
    const char *named = json_text(message, "holder");
    quote_plain(holder, HELM_NAME_SIZE, named[0] ? named : process);
    named = json_text(message, "author");
    quote_plain(author, HELM_NAME_SIZE, named[0] ? named : process);
}

bool helm_claim(struct helm_holder *helm, const json_t *message, int socket,
                struct journal *journal, struct error *error)
{
    char holder[HELM_NAME_SIZE];
    char author[HELM_NAME_SIZE];
    identify(message, socket, holder, author);
    const double now_s = clock_monotonic_s();
    pthread_mutex_lock(&helm->lock);
    const bool changes_hands = helm->holder[0] && strcmp(helm->holder, holder) != 0;
    const bool refused = changes_hands && now_s - helm->heard_s < HOLD_S &&
                         !json_is_true(json_object_get(message, "take"));
    if (refused) {
        error_set(error, ERROR_FAILED, "%s has manual control", helm->author);
    } else {
        if (changes_hands) {
            journal_add(journal, EVENT_WARNING, "helm", "%s has taken manual control from %s",
                        author, helm->author);
        }
        const bool lets_go = json_is_true(json_object_get(message, "let_go"));
        text_format(helm->holder, sizeof helm->holder, "%s", lets_go ? "" : holder);
        text_format(helm->author, sizeof helm->author, "%s", author);
        helm->heard_s = now_s;
    }
    pthread_mutex_unlock(&helm->lock);
    return !refused;
}

void helm_free(struct helm_holder *helm, bool only_if_idle)
{
    pthread_mutex_lock(&helm->lock);
    if (!only_if_idle || clock_monotonic_s() - helm->heard_s >= HOLD_S) {
        helm->holder[0] = '\0';
    }
    pthread_mutex_unlock(&helm->lock);
}

json_t *helm_to_json(struct helm_holder *helm)
{
    pthread_mutex_lock(&helm->lock);
    json_t *object = helm->holder[0] ? json_pack("{s:o, s:o}", "holder", json_plain(helm->holder),
                                                 "author", json_plain(helm->author))
                                     : json_null();
    pthread_mutex_unlock(&helm->lock);
    return object;
}

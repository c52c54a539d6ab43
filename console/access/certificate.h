/* The console's TLS key and certificate: key.pem and certificate.pem in the keys' folder. `cox tls`
 * signs its own; a pair from an authority may take their place. */
#pragma once

#include "common/json.h"
#include "console/access/keys.h"

struct certificate {
    char *key_pem;
    char *chain_pem;
    struct gnutls_x509_crt_int *parsed; /* GnuTLS's header clashes with our struct params */
};

/* Starts as zeros. Release it whether or not this succeeds. */
bool certificate_load(struct certificate *certificate, const struct keys *keys,
                      struct error *error);
void certificate_release(struct certificate *certificate);

/* False for a certificate that has not been loaded. */
bool certificate_covers(const struct certificate *certificate, const char *host);

/* Writes a certificate for these hosts and this machine, and a key if there is none. Returns its
 * path, days, names, fingerprint and pin, for the caller to release; or NULL. */
json_t *certificate_make(const struct keys *keys, char *const *hosts, size_t host_count,
                         struct error *error);

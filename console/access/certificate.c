#include "console/access/certificate.h"

#include <arpa/inet.h>
#include <gnutls/x509.h>
#include <ifaddrs.h>
#include <sodium.h>
#include <time.h>
#include <unistd.h>

#include "common/file.h"
#include "common/text.h"

#define KEY_FILE "key.pem"
#define CERTIFICATE_FILE "certificate.pem"
#define PEM_LIMIT MEBIBYTE
#define SERIAL_BYTES 16
#define DAY_S ((time_t)86400)

/* Apple's devices refuse a certificate that lasts over 825 days. */
#define VALID_DAYS 820

static bool succeeds(int result, struct error *error)
{
    return result >= 0 || error_input(error, "%s", gnutls_strerror(result));
}

static gnutls_datum_t datum_of(char *text)
{
    return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

static char *read_pem(const struct keys *keys, const char *name, struct error *error)
{
    char path[PATH_MAX];
    keys_path(keys, name, path);
    return file_read(path, PEM_LIMIT, NULL, error);
}

/* Releases the text. */
static bool write_pem(const struct keys *keys, const char *name, gnutls_datum_t *pem,
                      struct error *error)
{
    char path[PATH_MAX];
    keys_path(keys, name, path);
    const bool written = file_replace(path, pem->data, pem->size, error);
    gnutls_free(pem->data);
    return written;
}

bool certificate_load(struct certificate *certificate, const struct keys *keys, struct error *error)
{
    certificate->key_pem = read_pem(keys, KEY_FILE, error);
    certificate->chain_pem = certificate->key_pem ? read_pem(keys, CERTIFICATE_FILE, error) : NULL;
    if (!certificate->chain_pem) {
        return false;
    }
    const gnutls_datum_t pem = datum_of(certificate->chain_pem);
    return (succeeds(gnutls_x509_crt_init(&certificate->parsed), error) &&
            succeeds(gnutls_x509_crt_import(certificate->parsed, &pem, GNUTLS_X509_FMT_PEM),
                     error)) ||
           error_context(error, CERTIFICATE_FILE);
}

void certificate_release(struct certificate *certificate)
{
    free(certificate->key_pem);
    free(certificate->chain_pem);
    gnutls_x509_crt_deinit(certificate->parsed);
}

bool certificate_covers(const struct certificate *certificate, const char *host)
{
    return certificate->parsed && gnutls_x509_crt_check_hostname(certificate->parsed, host);
}

static bool obtain_key(gnutls_x509_privkey_t key, const struct keys *keys, struct error *error)
{
    char path[PATH_MAX];
    keys_path(keys, KEY_FILE, path);
    if (access(path, F_OK) != 0) {
        const unsigned curve = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
        gnutls_datum_t made;
        return succeeds(gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA, curve, 0), error) &&
               succeeds(gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &made), error) &&
               write_pem(keys, KEY_FILE, &made, error);
    }
    char *text = read_pem(keys, KEY_FILE, error);
    if (!text) {
        return false;
    }
    const gnutls_datum_t pem = datum_of(text);
    const int result = gnutls_x509_privkey_import2(key, &pem, GNUTLS_X509_FMT_PEM, NULL, 0);
    free(text);
    return succeeds(result, error) || error_context(error, "%s", path);
}

static void add_own_addresses(json_t *names)
{
    struct ifaddrs *interfaces = NULL;
    getifaddrs(&interfaces);
    for (const struct ifaddrs *item = interfaces; item; item = item->ifa_next) {
        if (item->ifa_addr && item->ifa_addr->sa_family == AF_INET) {
            const struct sockaddr_in *address = (const struct sockaddr_in *)item->ifa_addr;
            char text[INET_ADDRSTRLEN];
            inet_ntop(AF_INET, &address->sin_addr, text, sizeof text);
            json_array_append_new(names, json_string(text));
        }
    }
    freeifaddrs(interfaces);
}

static json_t *gather_names(char *const *hosts, size_t count)
{
    json_t *names = json_array();
    for (size_t index = 0; index < count; index++) {
        json_array_append_new(names, json_plain(hosts[index]));
    }
    char own[HOST_NAME_MAX + sizeof ".local"] = "";
    gethostname(own, HOST_NAME_MAX);
    json_array_append_new(names, json_plain(own));
    text_append(own, sizeof own, ".local");
    json_array_append_new(names, json_plain(own));
    json_array_append_new(names, json_string("localhost"));
    add_own_addresses(names);
    return names;
}

static bool add_name(gnutls_x509_crt_t draft, const char *name, struct error *error)
{
    struct in6_addr number;
    const unsigned size = inet_pton(AF_INET, name, &number) == 1    ? sizeof(struct in_addr)
                          : inet_pton(AF_INET6, name, &number) == 1 ? sizeof number
                                                                    : 0;
    if (!size && (!name[0] || strpbrk(name, ":/ "))) {
        return error_input(error, "'%s' is not a host's name; leave out the scheme and port", name);
    }
    return succeeds(gnutls_x509_crt_set_subject_alt_name(
                        draft, size ? GNUTLS_SAN_IPADDRESS : GNUTLS_SAN_DNSNAME,
                        size ? (const void *)&number : name, size ? size : (unsigned)strlen(name),
                        GNUTLS_FSAN_APPEND),
                    error) ||
           error_context(error, "%s", name);
}

/* It is no authority, so a browser that trusts it trusts nothing else by it. */
static bool sign(gnutls_x509_crt_t draft, gnutls_x509_privkey_t key, const json_t *names,
                 struct error *error)
{
    for (size_t index = 0; index < json_array_size(names); index++) {
        if (!add_name(draft, json_string_value(json_array_get(names, index)), error)) {
            return false;
        }
    }
    unsigned char serial[SERIAL_BYTES] = {1};
    randombytes_buf(serial + 1, sizeof serial - 1);
    const time_t start = time(NULL) - DAY_S;
    return succeeds(gnutls_x509_crt_set_version(draft, 3), error) &&
           succeeds(gnutls_x509_crt_set_serial(draft, serial, sizeof serial), error) &&
           succeeds(gnutls_x509_crt_set_dn(draft, "CN=Coxswain console", NULL), error) &&
           succeeds(gnutls_x509_crt_set_activation_time(draft, start), error) &&
           succeeds(gnutls_x509_crt_set_expiration_time(draft, start + VALID_DAYS * DAY_S),
                    error) &&
           succeeds(gnutls_x509_crt_set_key(draft, key), error) &&
           succeeds(gnutls_x509_crt_set_ca_status(draft, false), error) &&
           succeeds(gnutls_x509_crt_set_key_usage(draft, GNUTLS_KEY_DIGITAL_SIGNATURE), error) &&
           succeeds(gnutls_x509_crt_set_key_purpose_oid(draft, GNUTLS_KP_TLS_WWW_SERVER, false),
                    error) &&
           succeeds(gnutls_x509_crt_sign2(draft, draft, key, GNUTLS_DIG_SHA256, 0), error);
}

/* Browsers show the fingerprint of the certificate; the pin, in curl's form, is of its key. */
static json_t *describe(gnutls_x509_crt_t made, const struct keys *keys, json_t *names)
{
    char path[PATH_MAX];
    keys_path(keys, CERTIFICATE_FILE, path);
    unsigned char digest[crypto_hash_sha256_BYTES];
    char fingerprint[2 * sizeof digest + 1];
    char pin[sodium_base64_ENCODED_LEN(sizeof digest, sodium_base64_VARIANT_ORIGINAL)];
    size_t size = sizeof digest;
    gnutls_x509_crt_get_fingerprint(made, GNUTLS_DIG_SHA256, digest, &size);
    sodium_bin2hex(fingerprint, sizeof fingerprint, digest, sizeof digest);
    gnutls_x509_crt_get_key_id(made, GNUTLS_KEYID_USE_SHA256, digest, &size);
    sodium_bin2base64(pin, sizeof pin, digest, sizeof digest, sodium_base64_VARIANT_ORIGINAL);
    return json_pack("{s:o, s:i, s:O, s:s, s:s+}", "path", json_plain(path), "days", VALID_DAYS,
                     "names", names, "fingerprint", fingerprint, "pin", "sha256//", pin);
}

json_t *certificate_make(const struct keys *keys, char *const *hosts, size_t host_count,
                         struct error *error)
{
    json_t *names = gather_names(hosts, host_count);
    gnutls_x509_privkey_t key = NULL;
    gnutls_x509_crt_t draft = NULL;
    gnutls_datum_t pem;
    const bool made = keys_take(keys, error) && succeeds(gnutls_x509_privkey_init(&key), error) &&
                      succeeds(gnutls_x509_crt_init(&draft), error) &&
                      obtain_key(key, keys, error) && sign(draft, key, names, error) &&
                      succeeds(gnutls_x509_crt_export2(draft, GNUTLS_X509_FMT_PEM, &pem), error) &&
                      write_pem(keys, CERTIFICATE_FILE, &pem, error);
    json_t *description = made ? describe(draft, keys, names) : NULL;
    gnutls_x509_crt_deinit(draft);
    gnutls_x509_privkey_deinit(key);
    json_decref(names);
    return description;
}

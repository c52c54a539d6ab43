#include "learner/network/archive.h"

#include <endian.h>
#include <math.h>
#include <sodium.h>
#include <string.h>

#include "common/file.h"
#include "common/memory.h"
#include "common/text.h"

#define VERSION "1"
#define DIGEST_SIZE crypto_hash_sha256_BYTES
#define TITLE_SIZE 64

/* Between this machine's byte order and the file's; the swap is the same both ways. */
static void copy_numbers(void *to, const void *from, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        uint32_t bits;
        memcpy(&bits, (const char *)from + index * sizeof bits, sizeof bits);
        bits = htole32(bits);
        memcpy((char *)to + index * sizeof bits, &bits, sizeof bits);
    }
}

void *archive_pack(const struct archive *archive, const char *kind, size_t *size)
{
    char *header = memory_require(json_dumps(archive->header, JSON_COMPACT));
    const size_t text_limit = TITLE_SIZE + strlen(header);
    const size_t numbers_size = archive->count * sizeof(float);
    char *bytes = memory_new(text_limit + numbers_size + DIGEST_SIZE, 1);
    text_format(bytes, text_limit, "coxswain %s " VERSION "\n%s\n", kind, header);
    free(header);

    const size_t text_size = strlen(bytes);
    const size_t body_size = text_size + numbers_size;
    copy_numbers(bytes + text_size, archive->numbers, archive->count);
    crypto_hash_sha256((unsigned char *)bytes + body_size, (unsigned char *)bytes, body_size);
    *size = body_size + DIGEST_SIZE;
    return bytes;
}

bool archive_save(const struct archive *archive, const char *kind, const char *path,
                  struct error *error)
{
    size_t size;
    void *bytes = archive_pack(archive, kind, &size);
    const bool saved = file_replace(path, bytes, size, error);
    free(bytes);
    return saved;
}

/* Takes the text off the front of the bytes, if it is there. */
static bool skip(const char **cursor, const char *end, const char *text)
{
    const size_t length = strlen(text);
    if (end - *cursor < (ptrdiff_t)length || memcmp(*cursor, text, length) != 0) {
        return false;
    }
    *cursor += length;
    return true;
}

static bool read_body(struct archive *archive, const char *start, const char *end,
                      struct error *error)
{
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    archive->header = newline ? json_loadb(start, (size_t)(newline - start), 0, NULL) : NULL;
    if (!newline || !json_is_object(archive->header)) {
        return error_input(error, "its header is not a JSON object");
    }
    archive->count = (size_t)(end - newline - 1) / sizeof(float);
    archive->numbers = memory_new(archive->count, sizeof(float));
    copy_numbers(archive->numbers, newline + 1, archive->count);
    for (size_t index = 0; index < archive->count; index++) {
        if (!isfinite(archive->numbers[index])) {
            return error_input(error, "weight %zu is not a finite number", index);
        }
    }
    return true;
}

bool archive_unpack(struct archive *archive, const char *kind, const void *bytes, size_t size,
                    struct error *error)
{
    *archive = (struct archive){0};
    const char *cursor = bytes;
    const char *end = cursor + (size > DIGEST_SIZE ? size - DIGEST_SIZE : 0);
    if (!skip(&cursor, end, "coxswain ") || !skip(&cursor, end, kind) || !skip(&cursor, end, " ")) {
        return error_input(error, "not a %s file; `cox train` makes one", kind);
    }
    unsigned char digest[DIGEST_SIZE];
    crypto_hash_sha256(digest, bytes, size - DIGEST_SIZE);
    if (memcmp(digest, end, DIGEST_SIZE) != 0) {
        return error_input(error, "the checksum is wrong: the %s is damaged or incomplete", kind);
    }
    if (!skip(&cursor, end, VERSION "\n")) {
        return error_input(error, "this %s is of a later format than " VERSION "; upgrade Coxswain",
                           kind);
    }
    sodium_bin2hex(archive->checksum, sizeof archive->checksum, digest, sizeof digest);
    if (!read_body(archive, cursor, end, error)) {
        archive_close(archive);
        return false;
    }
    return true;
}

void archive_close(struct archive *archive)
{
    json_decref(archive->header);
    free(archive->numbers);
    *archive = (struct archive){0};
}

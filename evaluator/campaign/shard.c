#include "evaluator/campaign/shard.h"

#include <sodium.h>

#include "common/text_file.h"

static bool is_within(const char *digits, size_t most, size_t *number)
{
    *number = strtoul(digits, NULL, 10);
    return *number >= 1 && *number <= most;
}

bool shard_open(struct shard *shard, const char *command, size_t jobs, const char *option,
                struct error *error)
{
    *shard = (struct shard){command, jobs, .given = option[0] != '\0', .number = 1, .count = 1};
    char number[10];
    char count[10];
    char rest = 0;
    return !shard->given ||
           (sscanf(option, "%9[0-9]/%9[0-9]%c", number, count, &rest) == 2 &&
            is_within(count, SHARD_MAX_JOBS, &shard->count) &&
            is_within(number, shard->count, &shard->number)) ||
           error_input(error, "--shard is '%s'; it must be K/N, with K from 1 to N and N up to %d",
                       option, SHARD_MAX_JOBS);
}

size_t shard_size(const struct shard *shard)
{
    return (shard->jobs + shard->count - shard->number) / shard->count;
}

size_t shard_job(const struct shard *shard, size_t place)
{
    return place * shard->count + shard->number - 1;
}

void shard_identify(char identity[SHARD_IDENTITY_SIZE], const void *bytes, size_t size)
{
    unsigned char digest[SHARD_IDENTITY_SIZE / 2];
    crypto_generichash(digest, sizeof digest, bytes, size, (const unsigned char *)identity,
                       strlen(identity));
    sodium_bin2hex(identity, SHARD_IDENTITY_SIZE, digest, sizeof digest);
}

void shard_identify_json(char identity[SHARD_IDENTITY_SIZE], json_t *value)
{
    char *text = memory_require(json_dumps(value, JSON_ENCODE_ANY));
    shard_identify(identity, text, strlen(text));
    free(text);
    json_decref(value);
}

bool shard_identify_file(char identity[SHARD_IDENTITY_SIZE], const char *path, struct error *error)
{
    char *text = text_file_read(path, error);
    if (!text) {
        return false;
    }
    shard_identify(identity, text, strlen(text));
    free(text);
    return true;
}

void shard_print(const struct shard *shard, size_t place, json_t *result)
{
    json_object_set_new(result, "shard",
                        json_pack("{si ss ss sI sI sI}", "format", SHARD_FORMAT, "command",
                                  shard->command, "campaign", shard->identity, "job",
                                  (json_int_t)shard_job(shard, place), "jobs",
                                  (json_int_t)shard->jobs, "shards", (json_int_t)shard->count));
    json_dumpf(result, stdout, JSON_COMPACT);
    putchar('\n');
    fflush(stdout);
    json_decref(result);
}

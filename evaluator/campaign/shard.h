/* One machine's part of a campaign of numbered jobs. Shard K of N takes every Nth job from the Kth,
 * so that hard and easy stretches are spread evenly. It prints each result as a line of JSON that
 * says which job of which campaign it is; gather.h puts such lines together again. */
#pragma once

#include "common/field.h"
#include "common/json.h"

#define SHARD_FORMAT 1
#define SHARD_MAX_JOBS 1000000
#define SHARD_OPTION_SIZE 24
#define SHARD_IDENTITY_SIZE 33

/* The option's entry in a command's table, for a member char[SHARD_OPTION_SIZE]. */
#define SHARD_FIELD(owner, member)                                              \
    {                                                                           \
        "shard", FIELD_OF(owner, member, FIELD_TEXT),                           \
            .unit = "K/N", .help = "do part K of N, and print it for cox merge" \
    }

struct shard {
    const char *command; /* whose results these are */
    size_t jobs;         /* in the whole campaign */
    bool given;          /* false for the whole campaign, which is part 1 of 1 */
    size_t number;
    size_t count;
    char identity[SHARD_IDENTITY_SIZE];
};

/* `option` is "K/N" with K from 1 to N, or empty. */
bool shard_open(struct shard *shard, const char *command, size_t jobs, const char *option,
                struct error *error);

/* How many jobs the shard has, and the campaign's number for each of them. */
size_t shard_size(const struct shard *shard);
size_t shard_job(const struct shard *shard, size_t place);

/* Folds into an identity, which starts empty, something that the results depend on. The second
 * releases the value. */
void shard_identify(char identity[SHARD_IDENTITY_SIZE], const void *bytes, size_t size);
void shard_identify_json(char identity[SHARD_IDENTITY_SIZE], json_t *value);
bool shard_identify_file(char identity[SHARD_IDENTITY_SIZE], const char *path, struct error *error);

/* Prints the result of the job at this place, with no digit lost, and releases it. */
void shard_print(const struct shard *shard, size_t place, json_t *result);

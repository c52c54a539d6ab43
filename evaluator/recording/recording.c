/* From reports to tracks. */
#include "evaluator/recording/recording.h"

#include <string.h>

#include "common/text_file.h"
#include "evaluator/recording/sightings.h"

/* A vessel at rest reports every 3 minutes, so this allows for one lost report. */
#define LONGEST_GAP_S 400.0
#define SHORTEST_GAP_S 0.9 /* a report sooner than this is the same one, heard twice */
#define FASTEST_MPS 30.0
#define STAMP_ERROR_S 2.0
#define MAKING_WAY_MPS 0.5 /* below this, a track's direction is noise */
#define MOST_CHAINS 4      /* that share an MMSI at one time */

/* Reports that one vessel could have made. A report that fits no chain starts another: so a wild
 * position ends as a chain of one, and two vessels with one MMSI stay two. */
struct position_chain {
    size_t count;
    size_t capacity;
    const struct sighting **links;
    bool rival; /* it began while another chain was open */
};

struct track_builder {
    struct recording *recording;
    size_t track_capacity;
    size_t fix_capacity;
    const struct recording_choice *choice;
    const struct recording_area *area;
    struct geo_plane plane;
    double start_utc_s;
    struct ais_static_report particulars; /* of the vessel in hand */
};

static bool is_trial_log(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];
    FILE *stream = fopen(path, "rbe");
    const bool found = stream && fread(start, sizeof start, 1, stream) == 1 &&
                       memcmp(start, magic, sizeof magic) == 0;
    if (stream) {
        fclose(stream);
    }
    return found;
}

static bool read_sightings(struct sightings *sightings, const struct recording_choice *choice,
                           struct error *error)
{
    if (is_trial_log(choice->file)) {
        return sightings_from_log(sightings, choice, error);
    }
    char *text = text_file_read(choice->file, error);
    const bool read = text && (strstr(text, "VDM,1,") || strstr(text, "VDM,2,")
                                   ? sightings_from_nmea(sightings, text, choice, error)
                                   : sightings_from_csv(sightings, choice, error));
    free(text);
    return read;
}

static int by_vessel_and_time(const void *first, const void *second)
{
    const struct sighting *a = first;
    const struct sighting *b = second;
    if (a->id != b->id) {
        return a->id < b->id ? -1 : 1;
    }
    if (a->utc_s != b->utc_s) {
        return a->utc_s < b->utc_s ? -1 : 1;
    }
    return a->order < b->order ? -1 : a->order > b->order;
}

/* A vessel may send its name and its size in separate messages. */
static struct ais_static_report particulars_of(const struct sightings *sightings, uint64_t id)
{
    struct ais_static_report found = {0};
    for (size_t index = 0; index < sightings->static_count; index++) {
        struct ais_static_report report = sightings->statics[index];
        if (report.mmsi != id) {
            continue;
        }
        if (report.name[0]) {
            memcpy(found.name, report.name, sizeof found.name);
        }
        if (report.length_m > 0) {
            memcpy(report.name, found.name, sizeof found.name);
            found = report;
        }
    }
    return found;
}

static bool comes_near(const struct track_builder *builder, const struct position_chain *chain)
{
    const struct recording_area *area = builder->area;
    for (size_t index = 0; index < chain->count; index++) {
        const struct vec2 place = geo_project(&builder->plane, chain->links[index]->position);
        const struct vec2 nearest = {clamp(place.x, area->low.x, area->high.x),
                                     clamp(place.y, area->low.y, area->high.y)};
        if (vec2_distance(place, nearest) <= builder->choice->within_m) {
            return true;
        }
    }
    return false;
}

/* Without a heading, a vessel points the way that it goes, or last went, or will first go. */
static void infer_headings(struct recorded_fix *fixes, size_t count)
{
    double known_rad = NAN;
    for (size_t index = 0; index < count; index++) {
        const struct recorded_fix *before = &fixes[index - (index > 0)];
        const struct recorded_fix *after = &fixes[index + (index + 1 < count)];
        const struct vec2 run = vec2_sub(after->position, before->position);
        if (!isnan(fixes[index].heading_rad)) {
            known_rad = fixes[index].heading_rad;
        } else if (vec2_length(run) > MAKING_WAY_MPS * (after->time_s - before->time_s)) {
            known_rad = vec2_bearing_rad(run);
        }
        fixes[index].heading_rad = known_rad;
    }
    known_rad = 0;
    for (size_t index = count; index-- > 0;) {
        known_rad = isnan(fixes[index].heading_rad) ? known_rad : fixes[index].heading_rad;
        fixes[index].heading_rad = known_rad;
    }
}

/* Positions are the antenna's, and the hull's middle can be found only with a heading. */
static struct recorded_fix fix_of(const struct track_builder *builder,
                                  const struct sighting *sighting)
{
    struct vec2 position = geo_project(&builder->plane, sighting->position);
    const double heading_rad =
        sighting->heading_rad + geo_true_north_rad(&builder->plane, position);
    const struct vec2 ahead = vec2_polar(heading_rad, 1);
    const struct vec2 antenna =
        vec2_along(vec2_scale(ahead, builder->particulars.antenna_forward_m), vec2_starboard(ahead),
                   builder->particulars.antenna_starboard_m);
    position = isnan(antenna.x) ? position : vec2_sub(position, antenna);
    return (struct recorded_fix){sighting->utc_s - builder->start_utc_s, position, heading_rad};
}

static void add_track(struct track_builder *builder, const struct sightings *sightings,
                      const struct position_chain *chain)
{
    struct recording *recording = builder->recording;
    const struct sighting *first = chain->links[0];
    builder->particulars = particulars_of(sightings, first->id);
    struct recorded_track track = {
        .first_fix = recording->fix_count,
        .fix_count = chain->count,
        .length_m = builder->particulars.length_m,
        .beam_m = greater(builder->particulars.beam_m, 0),
        .has_ais = first->id < SIGHTING_RADAR_ID,
        .sender = first->sender,
        .status = first->status,
    };
    memcpy(track.name, builder->particulars.name, sizeof track.name);
    recording->fixes = memory_grow(recording->fixes, &builder->fix_capacity,
                                   recording->fix_count + chain->count, sizeof *recording->fixes);
    for (size_t index = 0; index < chain->count; index++) {
        recording->fixes[recording->fix_count++] = fix_of(builder, chain->links[index]);
        track.status =
            chain->links[index]->status == track.status ? track.status : AIS_STATUS_UNKNOWN;
    }
    infer_headings(&recording->fixes[track.first_fix], track.fix_count);
    recording->tracks = memory_grow(recording->tracks, &builder->track_capacity,
                                    recording->track_count + 1, sizeof track);
    recording->tracks[recording->track_count++] = track;
}

static const struct sighting *last_of(const struct position_chain *chain)
{
    return chain->links[chain->count - 1];
}

/* Two wild positions may agree with each other, so a rival needs three. */
static void close_chain(struct track_builder *builder, const struct sightings *sightings,
                        struct position_chain *chain)
{
    if (chain->count >= (chain->rival ? 3 : 2) && last_of(chain)->utc_s > builder->start_utc_s &&
        chain->links[0]->utc_s < builder->start_utc_s + builder->choice->for_s &&
        comes_near(builder, chain)) {
        add_track(builder, sightings, chain);
    }
    chain->count = 0;
}

/* The nearest open chain that the report can follow; or else the shortest, which makes room. */
static struct position_chain *chain_for(struct track_builder *builder,
                                        const struct sightings *sightings,
                                        struct position_chain *chains,
                                        const struct sighting *sighting)
{
    struct position_chain *nearest = NULL;
    struct position_chain *shortest = chains;
    double least_m = INFINITY;
    bool any_open = false;
    const struct vec2 place = geo_project(&builder->plane, sighting->position);
    for (struct position_chain *chain = chains; chain < chains + MOST_CHAINS; chain++) {
        if (chain->count && (last_of(chain)->id != sighting->id ||
                             sighting->utc_s - last_of(chain)->utc_s > LONGEST_GAP_S)) {
            close_chain(builder, sightings, chain);
        }
        shortest = chain->count < shortest->count ? chain : shortest;
        if (chain->count) {
            any_open = true;
            const double run_m =
                vec2_distance(place, geo_project(&builder->plane, last_of(chain)->position));
            const double gap_s = sighting->utc_s - last_of(chain)->utc_s;
            if (run_m < lesser(least_m, FASTEST_MPS * (gap_s + STAMP_ERROR_S))) {
                least_m = run_m;
                nearest = chain;
            }
        }
    }
    if (nearest) {
        return nearest;
    }
    close_chain(builder, sightings, shortest);
    shortest->rival = any_open;
    return shortest;
}

static void build_tracks(struct track_builder *builder, struct sightings *sightings)
{
    const struct recording_choice *choice = builder->choice;
    struct position_chain chains[MOST_CHAINS] = {0};
    qsort(sightings->items, sightings->count, sizeof *sightings->items, by_vessel_and_time);
    for (size_t index = 0; index < sightings->count; index++) {
        const struct sighting *sighting = &sightings->items[index];
        const double time_s = sighting->utc_s - builder->start_utc_s;
        if (time_s < -LONGEST_GAP_S || time_s > choice->for_s + LONGEST_GAP_S ||
            (choice->leave_out_mmsi && sighting->id == (uint64_t)choice->leave_out_mmsi)) {
            continue;
        }
        struct position_chain *chain = chain_for(builder, sightings, chains, sighting);
        if (chain->count == 0 || sighting->utc_s - last_of(chain)->utc_s >= SHORTEST_GAP_S) {
            chain->links =
                memory_grow(chain->links, &chain->capacity, chain->count + 1, sizeof(void *));
            chain->links[chain->count++] = sighting;
        }
    }
    for (struct position_chain *chain = chains; chain < chains + MOST_CHAINS; chain++) {
        close_chain(builder, sightings, chain);
        free(chain->links);
    }
}

static bool choose_tracks(struct recording *recording, struct sightings *sightings,
                          const struct recording_choice *choice, const struct recording_area *area,
                          struct error *error)
{
    if (sightings->overflowed) {
        return error_input(error, "%s: more than the limit of %d positions", choice->file,
                           SIGHTINGS_MAX);
    }
    if (sightings->count == 0) {
        return error_input(error, "%s: holds no vessel's position", choice->file);
    }
    const double from_utc_s =
        choice->from[0] ? time_stamp_utc_s(choice->from, choice->dates) : sightings->first_utc_s;
    if (isnan(from_utc_s)) {
        return error_input(error, "from: '%s' is not a time such as 2016-01-12 13:02:00",
                           choice->from);
    }
    struct track_builder builder = {
        .recording = recording,
        .choice = choice,
        .area = area,
        .plane = geo_plane_at(area->origin),
        .start_utc_s = from_utc_s + choice->from_s,
    };
    build_tracks(&builder, sightings);
    return recording->track_count > 0 ||
           error_input(error,
                       "%s: no vessel comes within %g m of the passage, from %.0f s after the "
                       "first report; check `origin`, `from` and `from_s`",
                       choice->file, choice->within_m,
                       builder.start_utc_s - sightings->first_utc_s);
}

bool recording_read(struct recording *recording, const struct recording_choice *choice,
                    const struct recording_area *area, struct error *error)
{
    *recording = (struct recording){0};
    struct sightings sightings = {.first_utc_s = INFINITY};
    const bool read = read_sightings(&sightings, choice, error) &&
                      choose_tracks(recording, &sightings, choice, area, error);
    free(sightings.items);
    free(sightings.statics);
    return read;
}

void recording_release(struct recording *recording)
{
    free(recording->tracks);
    free(recording->fixes);
    *recording = (struct recording){0};
}

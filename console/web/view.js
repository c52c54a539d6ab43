// One run in playback: its map, its figures, and its legs and events.

import { call, transfer } from "./api.js";
import { button, figures, fill, make, save, table } from "./dom.js";
import { bearing, distance, duration, fixed, knots } from "./format.js";
import { drawBoat, drawLine, drawSpot, drawTargets } from "./marks.js";
import { ahead, Sea } from "./sea.js";

const LABELLED_LEGS = 50;

/** @param {string} name @param {string} path @param {import("./api.js").Query} query */
export const download = async (name, path, query) => save(name, await transfer(path, query));

export class View {
  /** @param {Run} run @param {Series} series @param {string} ink @param {(time_s: number) => void} seek */
  constructor(run, series, ink, seek) {
    this.run = run;
    this.series = series;
    this.ink = ink;
    /** @type {Moment | undefined} */
    this.moment = undefined;
    /** @type {Sea | undefined} */
    this.sea = undefined;
    this.mapElement = make("div", "map");
    this.caption = make("p", "moment");
    this.card = this.makeCard();
    this.records = this.makeRecords(seek);
  }

  makeCard() {
    const { run, name, distance_m, cross_track_rms_m, nearest_m, overrides, score, alarms } =
      this.run;
    const exports = ["csv", "gpx", "geojson"].map((format) =>
      button(format === "geojson" ? "GeoJSON" : format.toUpperCase(), () =>
        download(`run-${run}.${format}`, "run/track", { run, format }),
      ),
    );
    return make(
      "div",
      "card view",
      make(
        "div",
        "row spread",
        make("h2", "", `Run ${run}: ${name}`),
        make(
          "div",
          "row",
          button("Report", () => download(`run-${run}.html`, "report", { run })),
          ...exports,
        ),
        this.run.warning && make("p", "alarm", this.run.warning),
      ),
      this.mapElement,
      this.caption,
      make(
        "dl",
        "figures",
        ...figures([
          ["Sailed", distance(distance_m)],
          ["Score", fixed(score, 1)],
          ["Off route", fixed(cross_track_rms_m, 1, " m")],
          ["Nearest", distance(nearest_m)],
          ["Overrides", fixed(overrides)],
          ["Alarms", fixed(alarms)],
        ]),
      ),
    );
  }

  /** @param {(time_s: number) => void} seek */
  makeRecords(seek) {
    const legs = this.run.leg_list.map((leg) => ({
      cells: [
        `${leg.number}${leg.arrived ? "" : ", not finished"}`,
        `${leg.params_version}`,
        duration(leg.duration_s),
        distance(leg.track_m),
        fixed(leg.score, 1),
      ],
      choose: () => seek(leg.end_s - leg.duration_s),
    }));
    const events = this.run.events.map((event) => ({
      cells: [duration(event.t_s), event.text],
      className: event.level,
      choose: () => seek(event.t_s),
    }));
    return make(
      "div",
      "card",
      make("h2", "", `Legs and events of run ${this.run.run}`),
      make(
        "div",
        "scrolling",
        table(["Leg", "#Set", "#Time", "#Sailed", "#Score"], legs, "No legs."),
      ),
      make("div", "scrolling", table(["#Time", "Event"], events, "No events.")),
    );
  }

  track() {
    const { lat, lon } = this.series;
    return lat.map((value, index) =>
      value === null ? null : { lat: value, lon: Number(lon[index]) },
    );
  }

  /** Once its card is on the page. */
  showMap() {
    this.sea = new Sea(this.mapElement, (sea) => this.paint(sea));
    this.sea.map.scrollWheelZoom.disable();
    this.sea.fit(this.track());
    return this.sea.loadChart("run/chart", { run: this.run.run });
  }

  /** @param {Sea} sea */
  paint(sea) {
    const track = this.track();
    const { overrides } = this.series;
    drawLine(sea, track, this.ink, 2);
    drawLine(
      sea,
      track.map((point, index) => (overrides[index] || overrides[index - 1] ? point : null)),
      "guard",
      5,
    );
    for (const leg of this.run.leg_list.slice(0, LABELLED_LEGS)) {
      drawSpot(sea, { lat: leg.to_lat, lon: leg.to_lon }, `${leg.number}`, "faint");
    }
    if (this.moment) {
      const { own, targets } = this.moment;
      drawTargets(
        sea,
        own,
        targets.map((target) => ({ ...target, ...ahead(target, target.age_s ?? 0) })),
      );
      drawBoat(sea, own, this.ink);
    }
  }

  /** @param {Series} series */
  showSeries(series) {
    this.series = series;
    this.sea?.fit(this.track());
  }

  /** @param {number} at_s */
  async loadMoment(at_s) {
    /** @type {Moment} */
    const moment = await call("run/moment", { run: this.run.run, at_s });
    const { mode, reason, own } = moment;
    this.moment = moment;
    fill(
      this.caption,
      !mode
        ? "Nothing was recorded at this time."
        : make(
            "span",
            "",
            make("b", "", `${mode} · ${knots(own.speed_mps)} · ${bearing(own.heading_deg)}`),
            own.utc && ` · ${own.utc.slice(11, 19)}Z`,
            make("br"),
            reason,
          ),
    );
    this.sea?.redraw();
  }

  remove() {
    this.sea?.remove();
    this.sea = undefined;
  }
}

// A map of the chart in the trial log, with a canvas over it for whatever moves.

import { call } from "./api.js";
import { status } from "./boat.js";
import { themed, make } from "./dom.js";

const CHART_RETRY_MS = 5000;

const EQUATOR_M = 40075017;
const TILE_PIXELS = 256;
const RADIAN = Math.PI / 180;
const CLOSEST_FIT = 17;

/** Stroke, fill and dashes of each kind of shape, in the order of drawing.
 * @type {Record<string, [string, string, string?]>} */
const LOOKS = {
  separation_zone: ["fence", "fence", "1 5"],
  shoal: ["shoal", "shoal"],
  slow: ["route", "", "2 6"],
  restricted: ["fence", "fence", "6 4"],
  fairway: ["faint", "", "4 4"],
  traffic_lane: ["fence", "", "12 8"],
  land: ["coast", "land"],
  bridge: ["faint", "obstacle"],
  obstacle: ["faint", "obstacle"],
  port_mark: ["faint", "obstacle"],
  starboard_mark: ["faint", "obstacle"],
  coverage: ["faint", "", "10 6"],
};

/** @param {Point | null | undefined} point @returns {point is Point} */
export const isPlace = (point) => point?.lat != null && point.lon != null;

/** @param {[number, number]} pair */
export const fromPair = ([lat, lon]) => ({ lat, lon });

/** @param {L.LatLng} place */
export function fromLeaflet(place) {
  const { lat, lng } = place.wrap();
  return { lat: Number(lat.toFixed(7)), lon: Number(lng.toFixed(7)) };
}

/** Where something that holds its course and speed will be. @param {Motion} motion @param {number} seconds */
export function ahead({ lat, lon, speed_mps, course_deg }, seconds) {
  const degrees = ((speed_mps * seconds) / EQUATOR_M) * 360;
  return {
    lat: lat + degrees * Math.cos(course_deg * RADIAN),
    lon: lon + (degrees * Math.sin(course_deg * RADIAN)) / Math.cos(lat * RADIAN),
  };
}

export class Sea {
  /** @param {HTMLElement} element @param {(sea: Sea) => void} paint Draws on the canvas. */
  constructor(element, paint) {
    this.paint = paint;
    this.map = L.map(element, {
      preferCanvas: true,
      attributionControl: false,
      zoomAnimation: false,
      zoomSnap: 0.25,
      doubleClickZoom: false,
      keyboard: false,
      trackResize: false,
      minZoom: 2,
      maxZoom: 21,
    }).setView([0, 0], 2);
    L.control.scale({ imperial: false }).addTo(this.map);
    this.chart = L.featureGroup().addTo(this.map);
    /** @type {Shape[]} */
    this.shapes = [];
    /** @type {L.Bounds[]} */
    this.claimed = [];
    this.source = "";
    /** Longitudes are drawn within half a turn of this one, which joins up the antimeridian. */
    this.meridian = NaN;
    this.canvas = make("canvas");
    const pane = this.map.createPane("moving");
    Object.assign(pane.style, { zIndex: "450", pointerEvents: "none" });
    pane.append(this.canvas);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.map.on("move zoom", () => this.redraw());
    this.observer = new ResizeObserver(() => element.offsetWidth && this.map.invalidateSize());
    this.observer.observe(element);
    this.restyle = () => this.drawChart();
    addEventListener("theme", this.restyle);
  }

  remove() {
    removeEventListener("theme", this.restyle);
    this.observer.disconnect();
    this.map.remove();
  }

  /** @param {Point} point */
  toLeaflet({ lat, lon }) {
    this.meridian = Number.isNaN(this.meridian) ? lon : this.meridian;
    return L.latLng(lat, lon + 360 * Math.round((this.meridian - lon) / 360));
  }

  /** @param {Point} point */
  pixel(point) {
    return this.map.project(this.toLeaflet(point)).subtract(this.map.getPixelBounds().getTopLeft());
  }

  /** @param {Point} point */
  pixelsPerMetre(point) {
    return (TILE_PIXELS * 2 ** this.map.getZoom()) / EQUATOR_M / Math.cos(point.lat * RADIAN);
  }

  /** Shows all of the points; if there are none, the chart. @param {(Point | null)[]} points */
  fit(points) {
    const places = points.filter(isPlace).map((point) => this.toLeaflet(point));
    const bounds = places.length > 0 ? L.latLngBounds(places) : this.chart.getBounds();
    if (bounds.isValid()) {
      this.map.invalidateSize();
      this.map.fitBounds(bounds.pad(0.15), { maxZoom: CLOSEST_FIT, animate: false });
    }
  }

  /**
   * Fetches the chart, unless it is the one that was last asked for.
   * @param {string} path
   * @param {import("./api.js").Query} query
   */
  async loadChart(path, query) {
    const source = JSON.stringify([path, query]);
    if (source !== this.source) {
      this.source = source;
      const shapes = await call(path, query).catch((error) => {
        setTimeout(() => (this.source = ""), CHART_RETRY_MS);
        throw error;
      });
      // coxd may have been restarted meanwhile.
      this.shapes = source === this.source ? shapes : this.shapes;
      this.drawChart();
    }
  }

  /** The chart that the boat sails on, which only a restart of coxd changes. */
  loadPresentChart() {
    return this.loadChart("chart", { met_s: status.met_s ?? 0 });
  }

  drawChart() {
    this.chart.clearLayers();
    for (const [kind, [stroke, fill, dashArray]] of Object.entries(LOOKS)) {
      const style = {
        color: themed(stroke),
        fill: Boolean(fill),
        fillColor: themed(fill),
        fillOpacity: dashArray ? 0.12 : 1,
        weight: 1.2,
        dashArray,
        interactive: false,
      };
      for (const { form, rings, radius_m } of this.shapes.filter((shape) => shape.kind === kind)) {
        const lines = rings.map((ring) => ring.map((pair) => this.toLeaflet(fromPair(pair))));
        this.chart.addLayer(
          form === "area"
            ? L.polygon(lines, style)
            : form === "line"
              ? L.polyline(lines, { ...style, fill: false, weight: 1.6 })
              : radius_m > 0
                ? L.circle(lines[0][0], { ...style, radius: radius_m })
                : L.circleMarker(lines[0][0], { ...style, radius: 2.5 }),
        );
      }
    }
    this.redraw();
  }

  /** Takes a part of the canvas, if it is free and in view. @param {L.Bounds} box */
  claim(box) {
    const free =
      L.bounds([0, 0], this.map.getSize()).contains(box) &&
      !this.claimed.some((other) => other.overlaps(box));
    return free && this.claimed.push(box) > 0;
  }

  redraw() {
    this.claimed = [];
    const { x, y } = this.map.getSize();
    Object.assign(this.canvas, { width: x * devicePixelRatio, height: y * devicePixelRatio });
    Object.assign(this.canvas.style, { width: `${x}px`, height: `${y}px` });
    L.DomUtil.setPosition(this.canvas, this.map.containerPointToLayerPoint([0, 0]));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.lineJoin = this.pen.lineCap = "round";
    this.paint(this);
  }
}

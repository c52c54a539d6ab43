// The API's replies, as far as the pages use them. docs/console.md describes them.

declare const Chart: typeof import("chart.js").Chart;

interface Point {
  lat: number;
  lon: number;
}
interface Session {
  name: string;
  role: string;
  live: boolean;
  clock_s: number;
}

interface Waypoint extends Point {
  speed_mps: number | null;
  hold_s: number;
}
interface Fence {
  inclusion: boolean;
  radius_m: number;
  vertices: Point[];
}
interface Mission {
  name: string;
  return_home: boolean;
  return_speed_mps?: number;
  waypoints: Waypoint[];
  fences: Fence[];
}
interface CheckedLeg {
  waypoint: number | "home";
  problem: string | null;
  caution: string | null;
  length_m: number | null;
  time_s: number | null;
  clearance_m: number | null;
  points: [number, number][];
}
interface Shape {
  kind: string;
  form: string;
  radius_m: number;
  rings: [number, number][][];
}

interface Motion extends Point {
  speed_mps: number;
  course_deg: number;
}
/** Its position and motion are null when they are not known. */
interface Own extends Motion {
  heading_deg: number | null;
}
interface Target extends Motion {
  id: number;
  mmsi: number | null;
  name: string | null;
  distance_m: number;
  encounter?: string;
  closest_m?: number;
  closest_s?: number;
  passing_m?: number;
  age_s?: number;
}
interface Device {
  name: string;
  state: string;
  rate_hz: number;
  problem: string;
}
interface BoatEvent {
  number: number;
  utc_s: number;
  level: string;
  topic: string;
  text: string;
}

/** Until coxd has answered once, it has only the first three members. */
interface Status {
  connected: boolean;
  problem: string;
  clock_s: number;
  seen_s: number;
  met_s: number;
  run: number;
  legs: number;
  mode: string;
  reason: string;
  ready: boolean;
  checks: { name: string; problem: string; remedy: string }[];
  cautions: Status["checks"];
  failsafes: string[];
  helm: { holder: string; author: string } | null;
  own: Own;
  home: Point;
  targets: Target[];
  mission: {
    name: string;
    waypoints: number;
    reached: number;
    paused: boolean;
    complete: boolean;
    plan: Mission;
  } | null;
  route: { remaining_m: number; cross_track_m: number; points: Point[] } | null;
  drive: {
    enabled: boolean;
    throttle: number;
    steering: number;
    voltage_v: number | null;
    rudder_deg: number | null;
    engine_rpm: number | null;
    devices: Device[];
  };
  sensors: Device[];
  log: { healthy: boolean; problem: string };
  params: { version: number; staged: number; current: number; baseline: number };
  events: BoatEvent[];
  alarms: BoatEvent[];
}

interface RunRow {
  run: number;
  name: string;
  started: string;
  simulated: number;
  duration_s: number | null;
  legs: number;
  alarms: number;
  gaps: number;
  score: number | null;
  ending: string | null;
  warning: string | null;
  from_s: number | null;
  to_s: number | null;
}
interface Run extends RunRow {
  distance_m: number | null;
  nearest_m: number | null;
  passing_m: number | null;
  cross_track_rms_m: number | null;
  overrides: number;
  leg_list: {
    number: number;
    params_version: number;
    arrived: number;
    duration_s: number;
    track_m: number;
    score: number | null;
    to_lat: number;
    to_lon: number;
    end_s: number;
  }[];
  events: { t_s: number; level: string; topic: string; text: string }[];
}
type Series = Record<string, (number | null)[]> & { t_s: number[] };
interface Moment {
  mode?: string;
  reason?: string | null;
  own: Own & { utc?: string };
  targets: Target[];
}

type Value = number | string | boolean;
type Values = Record<string, Value>;
interface Field {
  name: string;
  help: string;
  unit: string;
  role: string;
  guarded: boolean;
  choices?: string[];
  min?: number;
  max?: number;
  integer?: boolean;
}
interface Change {
  name: string;
  from: Value;
  to: Value;
}
/** `changed` and `kept` are of safety limits and the vessel model. */
interface Reply {
  text: string;
  version: number;
  changed: Change[];
  kept: Change[];
}
interface SetRow {
  version: number;
  origin: string;
  author: string;
  made: string;
  state: string;
  legs: number;
  scored_legs: number;
  mean_score: number | null;
  baseline: boolean;
  current: boolean;
  incumbent: boolean;
}
interface ParameterSet extends SetRow {
  from: number;
  changes: Record<string, { from: Value; to: Value }>;
  parameters: Values;
  file: object;
  evidence:
    | (Record<string, unknown> & { expected_gain?: { mean: number | null; sd: number | null } })
    | null;
  history: { utc: string; state: string; author: string; note: string | null }[];
}
interface ScoredLeg {
  id: number;
  run: number;
  params_version: number;
  score: number;
  details: { conditions?: Record<string, number | null> } | null;
}
interface ParameterLog {
  current: number;
  baseline: number;
  previous: number;
  fields: Field[];
  values: Values;
  sets: SetRow[];
  scores: ScoredLeg[];
  history: { version: number; state: string; author: string; utc_s: number; note: string | null }[];
}
interface Axis {
  name: string;
  values: (number | string)[];
  incumbent: number;
}
interface Surface {
  trials: number;
  names: string[];
  x: Axis;
  y: Axis;
  gain: number[];
  sd: number[];
}

# What scripts/demo sails, in an invented harbour: out between the moorings and the moles, down a
# channel in which it meets the ferry, and round an island and a rock, with a fishing boat crossing.
name: Leaving harbour
origin: {lat: 29.8, lon: 122.6}
chart: ../charts/demo.geojson
time_limit_s: 1500
speed_mps: 4.1
sea: {state: 2, wind_mps: 4, wind_from_deg: 140, current_mps: 0.2, current_to_deg: 20}
start: {east_m: -190, north_m: -330, heading_deg: 60}
waypoints:
- {east_m: 30, north_m: 90, speed_mps: 3}
- {east_m: 450, north_m: 910}
- {east_m: 1150, north_m: 1150}
goal: {east_m: 850, north_m: 1700}
traffic:
- {name: Ferry, east_m: 1075, north_m: 1745, speed_mps: 4.5, length_m: 45, waypoints: [
    {east_m: 20, north_m: 485}, {east_m: -25, north_m: 345}, {east_m: -25, north_m: -40},
    {east_m: 30, north_m: -150, speed_mps: 2}, {east_m: 120, north_m: -330, speed_mps: 0.1}]}
- {name: Fishing boat, east_m: 1270, north_m: 430, speed_mps: 1.2, length_m: 14, kind: fishing,
   waypoints: [{east_m: 640, north_m: 920}, {east_m: 500, north_m: 2200}]}
- {name: Coaster, east_m: 250, north_m: -200, course_deg: 0, speed_mps: 0, length_m: 70, status: moored}
- {east_m: -210, north_m: -200, course_deg: 140, speed_mps: 0, length_m: 9}
- {east_m: -160, north_m: -170, course_deg: 145, speed_mps: 0, length_m: 11}
- {east_m: -215, north_m: -130, course_deg: 135, speed_mps: 0, length_m: 8}
- {east_m: -150, north_m: -100, course_deg: 140, speed_mps: 0, length_m: 10}
- {east_m: -80, north_m: -330, course_deg: 140, speed_mps: 0, length_m: 9}

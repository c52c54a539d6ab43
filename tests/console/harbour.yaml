# The islets of the demo, with a vessel that crosses the first long leg of route.gpx. Its name is
# markup, to be shown as text. The goal is never ordered, so the scenario outlasts every test.
name: harbour
origin: {lat: 29.795, lon: 122.204}
chart: ../../config/charts/zhoushan.geojson
time_limit_s: 20000
speed_mps: 4.1
sea: {state: 2, wind_mps: 4, wind_from_deg: 140}
start: {east_m: -740, north_m: -880, heading_deg: 20}
goal: {east_m: 320, north_m: 580}
traffic:
- {name: <B>HAI FENG</B>, east_m: -340, north_m: -20, course_deg: 180, speed_mps: 3.9, length_m: 12,
   ais: class-a}
- {name: Ferry, east_m: 1390, north_m: 1400, course_deg: 225, speed_mps: 4.1, length_m: 35}
- {ais: none, east_m: 900, north_m: 315, course_deg: 270, speed_mps: 2.9, length_m: 45}

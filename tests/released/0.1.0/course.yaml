name: dogleg
origin: {lat: 29.8, lon: 122.6}
sea: {state: 2, wind_mps: 4, wind_from_deg: 45, current_mps: 0.3, current_to_deg: 90}
start: {east_m: 0, north_m: 0, heading_deg: 40, speed_mps: 4.1}
obstacles: [{east_m: 0, north_m: 130, radius_m: 30}]
goal: {east_m: 0, north_m: 260}
traffic: [{name: TERN, ais: class-a, east_m: 400, north_m: 0, course_deg: 0, speed_mps: 4, length_m: 20}]

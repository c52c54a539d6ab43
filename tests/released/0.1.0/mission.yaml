version: 1
name: "harbour trial"
return_home: true
waypoints:
- {lat: 29.79100000, lon: 122.35000000, speed_mps: 3}
- {lat: 29.79150000, lon: 122.35100000, speed_mps: 2, hold_s: 60}
fences:
- keep: inside
  polygon:
  - {lat: 29.77000000, lon: 122.32000000}
  - {lat: 29.82000000, lon: 122.35000000}
  - {lat: 29.77000000, lon: 122.38000000}
- keep: outside
  centre: {lat: 29.79500000, lon: 122.35500000}
  radius_m: 50

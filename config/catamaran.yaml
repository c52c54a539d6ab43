# A 2 m survey catamaran with two fixed thrusters, which can turn on the spot. To sail it, add the
# instruments and the other sections as vessel.yaml shows them.
#   cox sim config/scenarios/survey.yaml --config config/catamaran.yaml

vessel:
  length_m: 2
  beam_m: 1.1
  draught_m: 0.3
  air_draught_m: 0.9
  propulsion: twin
  cruise_speed_mps: 1.5   # 3 kn
  max_speed_mps: 3        # 6 kn
  turning_radius_m: 3.5
  helm_time_s: 0.2
  # `cox commission` measures the rest. Leave them out until it has.
  surge_time_s: 1.5
  yaw_time_s: 0.5
  course_stability: 0.4
  delay_s: 0.1
  engine_time_s: 0.15
  dead_band: 0.03
  thrust_exponent: 2

safety:
  clearance_m: 5
  passing_distance_m: 25
  under_keel_m: 0.3

guidance:
  lookahead_m: 10
  arrival_radius_m: 4
  station_radius_m: 1.5   # needs a receiver with RTK

# One controller with a channel for each thruster. docs/drives.md has every key.
drive:
- name: thrusters
  protocol: roboteq-ascii
  serial: /dev/serial/by-id/your-drive
  port: {channel: 1}
  starboard: {channel: 2}

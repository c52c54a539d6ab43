# A 10 m workboat with a diesel, a gearbox, a shaft and a rudder. To sail it, add the instruments
# and the other sections as vessel.yaml shows them.
#   cox sim config/scenarios/imazu-05.yaml --config config/workboat.yaml

vessel:
  length_m: 10
  beam_m: 3.3
  draught_m: 1.2
  air_draught_m: 4.5
  propulsion: rudder
  cruise_speed_mps: 4.1   # 8 kn
  max_speed_mps: 5        # 10 kn
  idle_speed_mps: 1.3     # in gear; this says that the engine has a gearbox
  turning_radius_m: 18
  helm_time_s: 5
  # `cox commission` measures the rest. Leave them out until it has.
  surge_time_s: 5
  yaw_time_s: 1.8
  slip_time_s: 1.4
  course_stability: 0.4
  helm_play: 0.03
  engine_time_s: 1.5
  shift_time_s: 2
  dead_band: 0.05
  thrust_exponent: 2
  quadratic_drag: 0.9

# This register map is an example: take yours from the drive's manual. docs/drives.md has every key.
drive:
- name: engine
  protocol: modbus
  serial: /dev/serial/by-id/your-drive
  throttle: {address: 0, scale: 1000}   # with a gear it is only a size: 0 is idle
  gear: {address: 1, ahead: 1, neutral: 0, astern: 2}
  gearbox: {engage_s: 2}
  steering: {address: 2, scale: 1000}   # a servo that holds the rudder's angle by itself
  watchdog: {address: 13, scale: 1000}

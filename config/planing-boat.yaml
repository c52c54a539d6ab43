# A 7.5 m planing boat with a geared petrol outboard and hydraulic steering. To sail it, add the
# instruments and the other sections as vessel.yaml shows them.
#   cox sim config/scenarios/imazu-05.yaml --config config/planing-boat.yaml

vessel:
  length_m: 7.5
  beam_m: 2.5
  draught_m: 0.9
  air_draught_m: 2.8
  propulsion: outboard
  cruise_speed_mps: 4.1   # 8 kn
  max_speed_mps: 16       # 31 kn
  idle_speed_mps: 1.4     # in gear; this says that the engine has a gearbox
  turning_radius_m: 16
  helm_time_s: 3
  # `cox commission` measures the rest. Leave them out until it has.
  surge_time_s: 8
  yaw_time_s: 1
  helm_play: 0.05
  helm_offset: -0.04
  engine_time_s: 0.8
  dead_band: 0.05
  thrust_exponent: 2
  astern_thrust: 0.4
  quadratic_drag: 0.35
  hump_drag: 0.33
  hump_speed_mps: 5.5

# The steering is only a pump, so coxd closes its loop on the measured angle. This register map is
# an example: take yours from the drive's manual. docs/drives.md has every key.
drive:
- name: engine
  protocol: modbus
  serial: /dev/serial/by-id/your-drive
  throttle: {address: 0, scale: 1000}   # with a gear it is only a size: 0 is idle
  gear: {address: 1, ahead: 1, neutral: 0, astern: 2}
  gearbox: {engage_s: 1, shift_below_rpm: 1000}
  pump: {address: 2, scale: 1000}
  rudder: {address: 20, function: 4, scale: 10, hard_over_deg: 30}
  engine_speed: {address: 21, function: 4, scale: 1}
  watchdog: {address: 13, scale: 1000}

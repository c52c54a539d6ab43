# A 7 m boat with an outboard. Copy this file to /etc/coxswain/vessel.yaml and make it yours: coxd
# and cox read that one when it exists. `cox reference` lists every parameter with its range.
# Paths are relative to this file. `cox check FILE` checks an edit, which takes effect when coxd is
# restarted. docs/fitting.md has the steps.

vessel:
  length_m: 7
  beam_m: 2.4
  draught_m: 0.8
  air_draught_m: 3
  cruise_speed_mps: 4.1   # 8 kn
  max_speed_mps: 7.7      # 15 kn
  turning_radius_m: 17
  # mmsi: 235000000       # with an AIS transponder, so that the boat does not avoid itself

safety:
  clearance_m: 15         # from land and fixed obstacles
  passing_distance_m: 50  # from other vessels

# Without a chart the boat takes all water to be open, and only a mission's fences hold it.
# chart: harbour.geojson

# The trained policy that proposes manoeuvres. It replaces the shipped one of its method.
# policy: my-boat.policy

# In order of priority: of two that give the same quantity, the first that works is used.
# Name serial ports by their links in /dev/serial/by-id, which stay the same across replugging.
# docs/instruments.md has every key.
instruments:
- {name: gps, gpsd: "127.0.0.1:2947"}
- {name: compass, serial: /dev/serial/by-id/your-compass, baud: 4800}  # HDT or HDG, and ROT
- {name: radar, serial: /dev/serial/by-id/your-radar, baud: 38400}     # TTM, and OSD or RSD
# - {name: ais, serial: /dev/serial/by-id/your-ais, baud: 38400, use: [ais]}

# One device for throttle and steering, or one for each. This register map is an example: take yours
# from the drive's manual, and prove it ashore with `cox bench`. docs/drives.md has every key, and
# presets for Roboteq and VESC.
drive:
- name: outboard
  protocol: modbus
  serial: /dev/serial/by-id/your-drive  # keep gpsd's USB hot-plugging away from this port
  baud: 115200
  unit: 1
  throttle: {address: 0, scale: 1000}   # -1000 full astern, 1000 full ahead
  steering: {address: 1, scale: 1000}   # -1000 hard to port; a negative scale reverses it
  enable: [{address: 2, value: 1}]      # written on arming
  disable: [{address: 2, value: 0}]     # and on connecting, disarming and exit
  faults: {address: 10}                 # any bit that is set is a fault
  voltage: {address: 11, scale: 10}     # tenths of a volt
  current: {address: 12, scale: 10}
  watchdog: {address: 13}               # the drive's own time-out: a dead computer stops no motor

# Without this section every tunable number evolves, between half its value and twice it, and no
# algorithm is switched. docs/evolution.md has every key.
# evolution:
#   enabled: true                       # false only scores the legs
#   parameters:
#     guidance.lookahead_m: {min: 20, max: 80, scale: log}
#     steering.proportional: {min: 0.5, max: 2, scale: log}
#   algorithms:
#     steering.controller: [pid, adrc]

policy: active.policy

log:
  path: /var/lib/coxswain/trials.db
  # keep_mb: 20000        # above this the oldest frames make room; without it nothing is deleted

control:
  socket: /run/coxswain/control.sock    # open to the group coxswain

# The web console. docs/console.md says how to open it to the shore.
console:
  listen: 127.0.0.1:8080                # any other address needs `cox tls`
  # nmea_udp: 192.168.1.255:10120       # position, targets and route for a chart plotter

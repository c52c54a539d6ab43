# How `cox train d3qn` trains, and how the shipped policy was trained. A file given with
# --training holds only what it changes. docs/training.md explains the parts.

steps: 100000
environments: 4              # episodes played side by side in a round
decisions_per_step: 4        # the pilot decides twice a second

network:
  boat_frame: true           # bearings from the bow, not from north
  dueling: true
  memory: 16                 # the width of the LSTM over the scan; 0 for none
  width: 48                  # of the layers after the fusion
  depth: 1
  option_width: 32           # of the layers that score each order from its own row; 0 for none

# Over four pictures of 12 x 12. With 0 channels, one is left out with those after it.
convolution_1: {kernel: 3, stride: 3, channels: 16}
convolution_2: {kernel: 3, stride: 1, channels: 16}
convolution_3: {kernel: 2, stride: 1, channels: 16}

learning:
  double: true
  batch: 64
  updates_per_step: 0.04     # at 0.15 it grows worse as it trains
  warm_up_steps: 8000        # sailed by the teacher, if there is one
  rate: 0.002
  final_pace: 0.05           # the rate falls to this share of itself
  target_period: 1           # every so many updates, the target network moves
  target_rate: 0.01          # this share of the way to the learner
  discount: 0.96
  return_steps: 4
  demonstration_weight: 0.3  # of the planner's choice; 0 for no teacher

replay:
  capacity: 100000           # steps, of 3.4 kB each
  prioritised: true
  ranked: false              # by the rank of the error, in place of its size

epsilon:                     # the chance of a random order
  first: 0.15
  last: 0.1
  share: 0.5                 # of the steps, over which it falls

reward:
  potential: true
  threat: true
  foresight: false           # a cost for the risk that the scorer sees in a plan, as in ddpg
  heading: true
  backwards: true
  rules: true
  helm: 1

scenes:
  curriculum: true           # few hazards at first
  harbour_share: 0.2         # channels, entrances, moorings, anchorages and schemes
  crowded_share: 0.55        # of the rest; the others are meetings with one to three ships
  least_hazards: 10
  most_hazards: 60
  varied_share: 0.8          # in hull, speed, passing distance, sea and instruments
  fleet_share: 0.7           # of those, with any boat of 2 to 10 m; the rest are like the vessel

evaluation:
  count: 2
  episodes: 60

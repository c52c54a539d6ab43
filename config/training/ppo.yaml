# How `cox train ppo` trains, and how the shipped policy was trained. A file given with
# --training holds only what it changes. docs/training.md explains the parts.

steps: 400000
environments: 10             # episodes played side by side in a round
decisions_per_step: 4        # the pilot decides twice a second

network:
  boat_frame: true           # bearings from the bow, not from north
  memory: 32                 # the width of the LSTM over the ray hits; 0 for none
  width: 48                  # of the actor's stack of layers, and of the critic's
  depth: 1
  option_width: 32           # of the layers that score each order from its own row; 0 for none

learning:
  horizon: 2000              # the least steps to learn from at a time
  epochs: 4
  batch: 64
  rate: 0.002
  final_pace: 0.05           # the rate falls to this share of itself
  discount: 0.96
  trace: 0.8                 # lambda
  clip: 0.2
  value_weight: 0.02
  entropy_weight: 0
  demonstration_weight: 3    # of the planner's choice; 0 for no teacher

reward:
  curiosity: 0.02            # for each unit of surprise; 0 for none
  potential: true
  threat: true
  foresight: false           # a cost for the risk that the scorer sees in a plan, as in ddpg
  heading: true
  backwards: true
  rules: true
  helm: 1

scenes:
  curriculum: true           # few hazards at first
  harbour_share: 0.1         # channels, entrances, moorings, anchorages and schemes
  crowded_share: 0.55        # of the rest; the others are meetings with one to three ships
  least_hazards: 10
  most_hazards: 60
  varied_share: 0.8          # in hull, speed, passing distance, sea and instruments
  fleet_share: 0.7           # of those, with any boat of 2 to 10 m; the rest are like the vessel
  shoal_share: 0.6           # with only shoals and bridges, which the route and planner ignore

evaluation:
  count: 1
  episodes: 60

# How `cox train ddpg` trains, and how the shipped policy was trained. A file given with
# --training holds only what it changes. docs/training.md explains the parts.
# (A) marks what comes from the APF-DDPG paper, and (S) from the self-attention paper.

steps: 100000
environments: 4              # episodes played side by side in a round
decisions_per_step: 4        # the pilot decides twice a second

network:
  boat_frame: true           # (A) bearings from the bow, not from north
  branches: true             # (A) own state and surroundings have a branch each
  attention: true            # (S) self-attention among the options
  options: true              # the actor scores the options, in place of a stack of layers
  width: 64                  # of that stack, which the critic always has
  depth: 2
  option_width: 32

learning:
  batch: 64
  updates_per_step: 0.05
  warm_up_steps: 8000        # sailed by the teacher, if there is one
  actor_rate: 0.002
  critic_rate: 0.001
  final_pace: 0.05           # the rates fall to this share of themselves
  target_rate: 0.01          # tau
  discount: 0.96
  return_steps: 4
  twin_critics: false
  value_weight: 0.7          # of the critic's gradient in the actor's loss
  slope_limit: 1             # on that gradient, for each sample
  demonstration_weight: 1    # of the planner's choice; 0 for no teacher

replay:
  capacity: 100000           # steps, of 0.4 kB each
  prioritised: true          # (A)

noise:
  deviation: 0.5
  correlated: true           # (A) Ornstein-Uhlenbeck

reward:
  potential: true            # (A)
  threat: true               # (S)
  heading: true              # (S)
  backwards: true            # (S)
  rules: true
  helm: 1

scenes:
  curriculum: true           # (S) few hazards at first
  harbour_share: 0.2         # channels, entrances, moorings, anchorages and schemes
  crowded_share: 0.55        # of the rest; the others are meetings with one to three ships
  least_hazards: 10
  most_hazards: 60
  varied_share: 0.8          # in hull, speed, passing distance, sea and instruments
  fleet_share: 0.7           # of those, with any boat of 2 to 10 m; the rest are like the vessel

evaluation:
  count: 2
  episodes: 60

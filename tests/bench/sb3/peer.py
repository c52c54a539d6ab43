"""Stable-Baselines3 on the task of train.c.

Reads "AGENT BATCH SECONDS" lines, and answers each with steps a processor second.
"""

import sys
import time

import gymnasium
import numpy
import torch
from stable_baselines3 import DDPG, DQN, PPO
from stable_baselines3.common.noise import NormalActionNoise
from stable_baselines3.common.vec_env import DummyVecEnv

INPUTS, CHOICES, EPISODE_STEPS, HORIZON, WARM_UP_STEPS = 64, 11, 128, 2048, 256


class Task(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(-1, 1, (INPUTS,), numpy.float32)

    def __init__(self, discrete=True):
        self.discrete = discrete
        self.action_space = (gymnasium.spaces.Discrete(CHOICES) if discrete
                             else gymnasium.spaces.Box(-1, 1, (2,), numpy.float32))

    def draw(self):
        self.observation = self.np_random.uniform(-1, 1, INPUTS).astype(numpy.float32)
        return self.observation

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return self.draw(), {}

    def step(self, action):
        self.steps += 1
        reward = self.observation[action] if self.discrete else action @ self.observation[:2]
        return self.draw(), float(reward), self.steps == EPISODE_STEPS, False, {}


def create(agent, batch):
    common = dict(policy_kwargs={"net_arch": [128] * 3, "activation_fn": torch.nn.ReLU},
                  batch_size=batch, device="cpu", seed=1)
    replay = dict(buffer_size=100_000, learning_starts=WARM_UP_STEPS)
    if agent == "ppo":
        tasks = DummyVecEnv([Task] * (HORIZON // EPISODE_STEPS))
        return PPO("MlpPolicy", tasks, n_steps=EPISODE_STEPS, **common)
    if agent == "dqn":
        return DQN("MlpPolicy", Task(), exploration_initial_eps=0.05, **replay, **common)
    noise = NormalActionNoise(numpy.zeros(2), numpy.full(2, 0.1))
    return DDPG("MlpPolicy", Task(discrete=False), action_noise=noise, **replay, **common)


def measure(agent, batch, seconds):
    model = create(agent, batch)
    model.learn(WARM_UP_STEPS + 20)
    first, start = model.num_timesteps, time.process_time()
    while time.process_time() - start < seconds:
        model.learn(EPISODE_STEPS if agent == "ddpg" else HORIZON, reset_num_timesteps=False)
    return (model.num_timesteps - first) / (time.process_time() - start)


torch.set_num_threads(1)
for line in sys.stdin:
    agent, batch, seconds = line.split()
    print(measure(agent, int(batch), float(seconds)), flush=True)

"""Records whole D3QN and PPO updates as PyTorch makes them, for test_choices.c to match.

With a Python that has PyTorch: python pytorch_choices.py > pytorch_choices.json
Weights and steps come from a formula that the C test shares, so only results are stored.
"""

import json

import torch
from torch.distributions import Categorical
from torch.nn.functional import conv2d, cross_entropy, huber_loss, mse_loss, relu

OWN, ROWS, ROW, SIDE, CHANNELS = 3, 4, 2, 7, 2
INPUTS = OWN + ROWS * ROW + SIDE * SIDE * CHANNELS
WIDTH, MEMORY, CONVOLUTIONS, BATCH, RATE = 16, 5, [(3, 2, 4), (2, 1, 3)], 8, 0.01
torch.set_default_dtype(torch.float64)


def pattern(salt, *shape):
    index = torch.arange(torch.Size(shape).numel())
    return ((index * index * 31 + index * 17 + salt * 101) % 199 / 99 - 1).reshape(shape)


class Block:
    """Hands out the flat weights in order."""

    def __init__(self, weights):
        self.weights, self.used = weights, 0

    def take(self, rows, columns):
        self.used += rows * columns
        return self.weights[self.used - rows * columns:self.used].reshape(rows, columns)

    def dense(self, x, width):
        layer = self.take(x.shape[-1] + 1, width)
        return x @ layer[:-1] + layer[-1]

    def lstm(self, rows):
        def pytorch_order(gates):
            return gates.unflatten(-1, (4, MEMORY))[..., [0, 1, 3, 2], :].flatten(-2)

        inward = pytorch_order(self.take(ROW + 1, 4 * MEMORY))
        recurrent = pytorch_order(self.take(MEMORY, 4 * MEMORY))
        hidden = cell = torch.zeros(len(rows), MEMORY)
        for row in rows.unbind(1):
            after = torch.lstm_cell(row, (hidden, cell), inward[:-1].T, recurrent.T, inward[-1],
                                    torch.zeros(4 * MEMORY))
            present = row[:, :1] > 0
            hidden, cell = (torch.where(present, *pair) for pair in zip(after, (hidden, cell)))
        return hidden

    def convolve(self, picture):
        picture = picture.permute(0, 3, 1, 2)
        for kernel, stride, channels in CONVOLUTIONS:
            layer = self.take(kernel * kernel * picture.shape[1] + 1, channels)
            filters = layer[:-1].reshape(kernel, kernel, -1, channels).permute(3, 2, 0, 1)
            picture = relu(conv2d(picture, filters, layer[-1], stride))
        return picture.permute(0, 2, 3, 1).flatten(1)

    def stack(self, senses):
        return relu(sum(self.dense(sense, WIDTH) for sense in senses))


def network(weights, observations, choices, own_value):
    block = Block(weights)
    own, scan, picture = observations.split([OWN, ROWS * ROW, SIDE * SIDE * CHANNELS], 1)
    senses = [own, block.lstm(scan.reshape(-1, ROWS, ROW)),
              block.convolve(picture.reshape(-1, SIDE, SIDE, CHANNELS))]
    top = block.stack(senses)
    value = block.dense(block.stack(senses) if own_value else top, 1)
    return value, block.dense(top, choices)


def first_weights():
    """More than are needed: the rest never get a gradient."""
    return (0.4 * pattern(0, 3000)).requires_grad_()


def choices_of(salt, count):
    return (torch.arange(BATCH) * 2 + salt) % count


def descend(optimiser, loss, weights, longest):
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_([weights], longest)
    optimiser.step()


def d3qn(improved):
    def worth(weights, observations):
        if not improved:
            block = Block(weights)
            senses = observations.split([OWN, ROWS * ROW, SIDE * SIDE * CHANNELS], 1)
            return block.dense(block.stack(senses), 5)
        value, scores = network(weights, observations, 5, False)
        return value + scores - scores.mean(1, keepdim=True)

    weights = first_weights()
    target = weights.detach().clone()
    optimiser = torch.optim.Adam([weights], RATE)
    errors = []
    for salt in (10, 20, 30):
        successors = pattern(salt + 1, BATCH, INPUTS)
        picks = worth(weights if improved else target, successors).argmax(1, keepdim=True)
        goals = pattern(salt + 2, BATCH) + 0.9 * worth(target, successors).gather(1, picks)[:, 0]
        values = worth(weights, pattern(salt, BATCH, INPUTS))
        taken = values.gather(1, choices_of(salt // 10, 5)[:, None])[:, 0]
        losses = huber_loss(taken, goals, reduction="none") + 0.5 * improved * cross_entropy(
            3 * values, choices_of(4, 5), reduction="none")
        descend(optimiser, (pattern(salt + 3, BATCH).abs() * losses).mean(), weights, 10)
        target.lerp_(weights.detach(), 0.3)
        errors += (taken - goals).tolist()
    return {"errors": errors, "scores": scores_after(weights, 5, False) if improved else []}


def scores_after(weights, choices, own_value):
    return network(weights, pattern(99, 1, INPUTS), choices, own_value)[1][0].tolist()


def ppo():
    """Two episodes: four steps to an ending, and then five of which the last is cut."""
    observations, rewards = pattern(1, BATCH + 1, INPUTS), pattern(2, BATCH)
    actions = [choices_of(0, 3), choices_of(1, 5)]
    taught = [choices_of(2, 3), choices_of(3, 5)]
    weights = first_weights()
    optimiser = torch.optim.Adam([weights], RATE)

    def judge():
        value, scores = network(weights, observations, 8, True)
        return value[:, 0], [Categorical(logits=part) for part in scores[:BATCH].split([3, 5], 1)]

    def log_odds(parts, choices):
        return sum(part.log_prob(choice) for part, choice in zip(parts, choices))

    with torch.no_grad():
        values, parts = judge()
        played = log_odds(parts, actions)
        advantages = torch.zeros(BATCH + 1)
        for step in reversed(range(BATCH)):
            going = step != 3
            advantages[step] = (rewards[step] + 0.9 * going * values[step + 1] - values[step]
                                + 0.9 * 0.8 * going * advantages[step + 1])
        goals, advantages = (advantages + values)[:BATCH], advantages[:BATCH]
        advantages = (advantages - advantages.mean()) / advantages.std(correction=0)
    for _ in range(5):
        values, parts = judge()
        ratios = (log_odds(parts, actions) - played).exp()
        gain = torch.min(ratios * advantages, ratios.clamp(0.9, 1.1) * advantages)
        gain += 0.2 * sum(part.entropy() for part in parts) + 0.3 * log_odds(parts, taught)
        descend(optimiser, 0.5 * mse_loss(values[:BATCH], goals) - gain.mean(), weights, 0.5)
    assert (ratios - 1).abs().max() > 0.1
    return {"scores": scores_after(weights, 8, True)}


print(json.dumps({"dqn": d3qn(False), "d3qn": d3qn(True), "ppo": ppo()}))

"""Fit the prior of the `learning` strategy on simulated crawls.

usage: python -m models.links.train TESTWEB

Each round crawls with the weights of the last, and adds what it met to the training set (DAgger; Ross, Gordon and
Bagnell, 2011). ../README.md credits the data.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from focused.strategies.learning import Learning
from focused.strategies.learning.features import features_of
from focused.strategies.learning.prior import shipped_prior
from models.simulation import TOPICS, Simulation, Web, for_each_topic

ROUNDS = 2
ROWS_A_LOOK = 40  # from the head of the queue, and as many from all of it
MOST_LEADS, SECOND_STEP = 8, 0.4
HIDDEN, EPOCHS, BATCH, DECAY, DROPOUT = 32, 12, 256, 2e-3, 0.15


def true_leads(crawl):
    """For each page, the relevant ones that it would reveal, and a share of those behind the best new page on it."""
    is_new = (crawl.evidence["links"] + crawl.evidence["titled"] == 0) & ~crawl.is_taken
    # One that is queued with a poor score gains from another link, too.
    unseen = crawl.is_target * ~crawl.is_taken * np.where(is_new, 1, 0.2 * (1 - crawl.scores.clip(0, 1)))
    first = (crawl.web.graph @ unseen).clip(max=MOST_LEADS)
    second = crawl.web.graph.multiply(first * is_new * ~crawl.is_target).max(axis=1).toarray().ravel()
    return np.maximum(first, SECOND_STEP * second)


def look(crawl, chance):
    """Rows of inputs, each followed by its label and its leads."""
    queued = crawl.queued
    head = queued[np.argsort(-crawl.scores[queued])[: 2 * ROWS_A_LOOK]]
    chosen = np.union1d(chance.permutation(head)[:ROWS_A_LOOK], chance.permutation(queued)[:ROWS_A_LOOK])
    inputs = crawl.strategy.inputs(features_of(crawl.evidence.take(chosen.tolist())))
    return np.column_stack([inputs, crawl.is_target[chosen], true_leads(crawl)[chosen]]).astype(np.float32)


def collect(draw, web, name, topic):
    rows, chance = [], np.random.default_rng(draw)
    for task, has_sitemaps in web.tasks(name, topic, draw):
        crawl = Simulation(web, task, Learning(), has_sitemaps)
        crawl.run(min(max(3 * len(task.targets), 150), 500), lambda crawl: rows.append(look(crawl, chance)))
    return np.vstack(rows) if rows else None


def prospects(web, name, topic):
    """Rows of what the strategy knows as a crawl goes on, each followed by the relevant pages that are left."""
    rows = []

    def note(crawl):
        found, queued = sum(each.relevant for each in crawl.judged.values()), crawl.queued.tolist()
        if queued and crawl.fetched > crawl.is_target.sum() / 2:
            left = crawl.is_target.sum() - crawl.is_target[crawl.order].sum()
            rows.append([*crawl.strategy.prospects(crawl.evidence.take(queued), 1, found), left])

    # Small topics, and the end of a crawl, have next to nothing left. Their many rows would teach only that.
    for task, has_sitemaps in web.tasks(name, topic, ROUNDS):
        if len(task.targets) >= 20 and (web.name != "blogs" or len(task.seeds) > 5):
            Simulation(web, task, Learning(), has_sitemaps).run(min(int(2.5 * len(task.targets)), 700), note)
    return rows


def fit_left(webs):
    rows = np.array([row for found in for_each_topic(prospects, webs).values() for topic in found for row in topic])
    sure, logs, left = rows[:, 0], np.log1p(rows[:, 1:-1]), np.log1p(rows[:, -1])
    return least_squares(lambda powers: np.log(sure + np.exp(logs @ powers)) - left, np.zeros(5), loss="soft_l1").x


def fit(by_web):
    """Adam on the log loss of the label plus the Poisson loss of the leads."""
    chance, rows = np.random.default_rng(0), np.vstack(by_web)
    weights = np.concatenate([np.full(len(each), len(each) ** -0.5) for each in by_web])
    weights = (weights / weights.mean()).astype(np.float32)
    inputs, labels, leads = rows[:, :-2], rows[:, -2], rows[:, -1]
    low, high = np.quantile(inputs, [0.0005, 0.9995], axis=0)
    scaling = {"low": low, "high": high, "mean": inputs.mean(0), "scale": inputs.std(0) + 0.05}
    inputs = ((inputs.clip(low, high) - scaling["mean"]) / scaling["scale"]).astype(np.float32)
    size = inputs.shape[1]
    net = {
        "first": chance.normal(0, size**-0.5, (size, HIDDEN)),
        "first_bias": np.zeros(HIDDEN),
        "second": chance.normal(0, 0.05, (HIDDEN, 2)),
        "direct": np.zeros((size, 2)),
        "bias": np.array([-2.0, -1.0]),
    }
    net = {name: values.astype(np.float32) for name, values in net.items()}
    means, squares = dict.fromkeys(net, 0), dict.fromkeys(net, 0)
    steps = EPOCHS * len(rows) // BATCH
    for step in range(1, steps + 1):
        batch = chance.integers(len(rows), size=BATCH)
        # Inputs drop out, so that it leans on no single habit of the sites that it sees.
        x = inputs[batch] * (chance.random((BATCH, size), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        active = (x @ net["first"] + net["first_bias"]).clip(min=0)
        odds, expected = np.exp((active @ net["second"] + x @ net["direct"] + net["bias"]).clip(-20, 8)).T
        errors = np.column_stack([odds / (1 + odds) - labels[batch], (expected - leads[batch]) / (1 + expected)])
        errors *= weights[batch, None] / BATCH
        back = errors @ net["second"].T * (active > 0)
        slopes = {"first": x.T @ back, "first_bias": back.sum(0), "second": active.T @ errors}
        slopes |= {"direct": x.T @ errors, "bias": errors.sum(0)}
        for name, slope in slopes.items():
            slope = slope if "bias" in name else slope + DECAY * net[name]
            means[name], squares[name] = 0.9 * means[name] + 0.1 * slope, 0.99 * squares[name] + 0.01 * slope**2
            net[name] -= 0.004 * (1 - step / steps) * means[name] / (np.sqrt(squares[name]) + 1e-8)
    return {name: values.astype(np.float32) for name, values in (scaling | net).items()}


def main(webs):
    met = {web.name: [] for web in webs}
    for draw in range(ROUNDS):
        for name, found in for_each_topic(partial(collect, draw), webs).items():
            met[name] += [rows for rows in found if rows is not None]
        np.savez_compressed(Path(__file__).with_name("weights.npz"), **fit([*map(np.vstack, met.values())]))
        shipped_prior.cache_clear()
    left = fit_left(webs)
    np.savez_compressed(Path(__file__).with_name("weights.npz"), **shipped_prior().arrays, left=left)


if __name__ == "__main__":
    main([Web(sys.argv[1], name) for name in TOPICS])

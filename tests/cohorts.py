"""Simulated former students, whose abilities and subjects' difficulties are known."""

import numpy as np

from curricula.estimates import DIMENSIONS, Entry, Grading, Outcome, Status, Transcript

GRADING = Grading(0, 4)
FIELDS = ("MATH", "ART", "LAW", "BIO")


def cohort(students, *, seed=0, terms=4, per_term=3, choice=3, leavers=False, profiles=0.0):
    """Each term offers `per_term + choice` subjects, named like MATH203. Those ending in 0 are hard, and draw the able.

    The first dimension of a profile helps in MATH.
    """
    world, rng = np.random.default_rng(99), np.random.default_rng(seed)
    offered = per_term + choice
    ease = world.normal(0, 0.25, (terms, offered)) * (np.arange(offered) > 0) - 0.9 * (np.arange(offered) == 0)
    for _ in range(students):
        ability, strengths, profile = rng.normal(0, 0.55), rng.normal(0, 0.25, len(FIELDS)), rng.random(DIMENSIONS)
        strengths[0] += 1.5 * (profile[0] - 0.5) * (profiles > 0)
        entries, status = [], Status.GRADUATED
        for term in range(terms):
            ability += rng.normal(0, 0.12)
            taken = np.argsort(-rng.gumbel(size=offered) - 2 * ability * (np.arange(offered) == 0))[:per_term]
            fields = (taken + term) % len(FIELDS)
            grades = (2.9 + ability + ease[term, taken] + strengths[fields] + rng.normal(0, 0.55, per_term)).round()
            for subject, field, points in zip(taken.tolist(), fields.tolist(), grades.clip(0, 4).tolist(), strict=True):
                outcome = Outcome.PASSED if points else Outcome.FAILED
                entries.append(Entry(term + 1, f"{FIELDS[field]}{term + 1}{subject:02}", 3, points + 0.0, outcome))
            if leavers and term < terms - 1 and rng.random() < 1 / (1 + np.exp(3 * grades.mean() - 4.5)):
                status = Status.LEFT
                break
        yield Transcript(entries, status, profile.tolist() if rng.random() < profiles else None)


def planned_after(terms, entries):
    return [Entry(*entry[:3]) if entry.term > terms else entry for entry in entries]


def gpa_of(entries):
    return sum(entry.points * entry.credits for entry in entries) / sum(entry.credits for entry in entries)

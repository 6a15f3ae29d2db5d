"""What is noted of a data set when it is made, and must be found again by each later release.

A release may change how these are worked out, as its code changes, but not what they come to.
"""

import hashlib
import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from django.test import Client

from assessment.models import RoutingModel
from assessment.queries.sheets import trained_of
from curricula.estimates import Entry, Models, Outcome, estimate_personal
from curricula.models import EstimateVersion
from eduadapt.accounts.models import Learner, User
from eduadapt.accounts.services.second_factor import recovery_codes_left
from eduadapt.accounts.typed_codes import derived_code
from eduadapt.portraits.models import PassModel
from eduadapt.portraits.prediction.inputs import Inputs
from eduadapt.portraits.prediction.predictor import Predictor
from feedback.models import Library
from feedback.queries.fit import fit_for
from feedback.queries.learnt import learnt_about
from feedback.queries.search import search
from feedback.tasks.libraries import topic_model
from feedback.topics.inference import infer
from sequences.experiments import Rule
from sequences.models import PublishedRule, Tally
from sequences.queries.tallies import counts_of

FOLDER = Path(__file__).with_name("data")
TRAINED = "Trained models (simulated)"
CAREFUL = "with.two.factors"
# `migrate` adds rows to these.
GROWING = ("django_migrations", "django_content_type", "auth_permission")


def _plain(value):
    match value:
        case datetime():
            return value.astimezone(UTC).isoformat()
        case Decimal():
            return float(value) + 0.0
        case bytes():
            return value.hex()
    return str(value)


def _digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=_plain).encode()).hexdigest()[:8]


def digests(contents):
    """Of each column that has rows, and of each file."""
    found = {name: _digest(content) for name, content in contents.files.items()}
    for table, rows in contents.tables.items():
        if rows and table not in GROWING:
            ordered = [rows[key] for key in sorted(rows)]
            found |= {f"{table}.{column}": _digest([row[column] for row in ordered]) for column in ordered[0]}
    return found


def predictions():
    """Numbers that each kind of stored model gives for new input."""
    library, learner = Library.objects.get(course__title=TRAINED), Learner.objects.get(user__username="reader0")
    trained_of.cache_clear()
    routers = trained_of(RoutingModel.objects.earliest("created_at").pk).routers
    steps = [routers[method].step(dict.fromkeys(range(6), 1.0)) for method in sorted(routers)]
    passing = Predictor.from_json(PassModel.objects.get(forecast__course__title=TRAINED).predictor)
    estimates = Models.from_bytes(bytes(EstimateVersion.objects.get(estimator__programme__title=TRAINED).content))
    plan = [Entry(1, "MA101", 3, 3.0, Outcome.PASSED), Entry(2, "MA102", 3)]
    rule = Rule.from_json(PublishedRule.objects.get(handouts__0="C1").rule)
    topics = topic_model(learnt_about(library).topic_set_id)
    by_network = fit_for(library, learner)
    library.method = Library.Method.SHARED
    return {
        "network": by_network.expected.ratings.tolist(),
        "routing": [number for step in steps for number in (step.band, step.confidence)],
        "passing": passing.predict(Inputs.from_columns(dict.fromkeys(passing.encoding.places, (3.0, 17.0)))),
        "estimate": [float(estimate_personal(estimates, plan, None).gpa)],
        "handout": [merit for style in ("Pictures", "Words") for merit in rule.case_for({"Style": style}).merits],
        "topics": infer(topics, ["Cells copy their genes, and a fraction has a denominator."])[0].tolist(),
        "difficulty": fit_for(library, learner).expected.ratings.tolist(),
    }


def answers():
    """What needs the search index or the secret key."""
    library, tally = Library.objects.get(course__title=TRAINED), Tally.objects.exclude(counts__startswith="{").get()
    return {
        "search": sorted(search(library, "cells")),
        "anonymous": counts_of(tally),
        "recovery": recovery_codes_left(User.objects.get(username=CAREFUL)),
        "code": derived_code("upgrade", tally.pk, 8),
    }


def statuses(pages):
    """`pages` gives, by address, the username of who opens it or None."""
    clients = {username: Client() for username in pages.values()}
    for user in User.objects.filter(username__in=clients):
        clients[user.username].force_login(user)
    return {path: clients[username].get(path).status_code for path, username in pages.items()}

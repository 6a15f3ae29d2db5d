"""Analyse a study's results, and print the best handout for each of some learners."""

import io
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assessment.importing.students import names_students
from eduadapt.tables import Table, TableError, listed, problem, read_table, write_csv
from sequences.experiments import Evidence, GainRatio, Trial, TrialError, Verdict, grow_gain_ratio, weigh_evidence
from sequences.experiments.attrition import count_missing
from sequences.management.trial_files import read_learners, read_results

METHODS = ("evidence", "gain-ratio")


class Command(BaseCommand):
    help = "Learn from RESULTS which handout works for whom, and print the best one for each of LEARNERS."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("results", metavar="RESULTS", help="student, handout, posttest, any pretest, and traits")
        parser.add_argument("learners", metavar="LEARNERS", help="student, and the same traits")
        parser.add_argument("--method", default=METHODS[0], help=f"{', '.join(METHODS)} (default: %(default)s)")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["method"] not in METHODS:
            raise CommandError(_("--method must be one of %(methods)s.") % {"methods": ", ".join(METHODS)})
        notes: list[str] = []
        try:
            results, table = _read(options["results"], notes), _read(options["learners"], notes)
            trial, traits = read_results(results, notes)
            found = weigh_evidence(trial) if options["method"] == METHODS[0] else grow_gain_ratio(trial)
            if found is None:
                raise TrialError(_("The gain-ratio method needs students whose posttest is above their pretest."))
            learners = read_learners(table, trial, [each for each in traits if each.name in found.rule.traits], notes)
        except TableError as error:
            raise CommandError(str(error)) from error
        except TrialError as error:
            raise CommandError(problem(options["results"], str(error))) from error

        summary = _evidence(found) if isinstance(found, Evidence) else _gain_ratio(found)
        for line in (*notes, *_left_out(trial), *summary):
            self.stderr.write(line, style_func=str)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        rows = ([name, found.rule.handout_for(levels)] for name, levels in learners)
        self.stdout.write(write_csv([["student", "handout"], *rows]), ending="")


def _read(path: str, notes: list[str]) -> Table:
    try:
        table = read_table(Path(path).read_bytes(), path, is_wanted=names_students)
    except OSError as error:
        raise CommandError(problem(path, f"{error.strerror}.")) from error
    if table.unread_sheets:
        notes.append(table.problem(_("Sheets left out: %(sheets)s.") % {"sheets": listed(list(table.unread_sheets))}))
    return table


def _left_out(trial: Trial) -> Iterator[str]:
    if count := int((~trial.randomised).sum()):
        yield _("Students left out, as not randomised: %(count)d.") % {"count": count}
    attrition = count_missing(trial)
    if any(each.missing for each in attrition.handouts):
        counts = [_("%(handout)s %(missing)d of %(assigned)d") % vars(each) for each in attrition.handouts]
        yield _("Missing posttests: %(counts)s.") % {"counts": ", ".join(counts)}
    if attrition.uneven:
        yield _("Posttests are missing unevenly, so the comparison may be unfair.")


def _evidence(found: Evidence) -> Iterator[str]:
    if len(found.gains) == 1:
        yield _("%(handout)s is the only handout, so there is nothing to compare.") % {"handout": found.best}
        return
    if found.verdict == Verdict.DEPENDS:
        yield _("It depends on %(traits)s.") % {"traits": ", ".join(found.traits)}
    elif found.verdict == Verdict.TOO_EARLY:
        line = _("Too early to tell: about %(count)d more students needed. %(handout)s leads so far.")
        yield line % {"count": found.more_students, "handout": found.best}
    elif found.as_good:
        yield _("These are equally good for everyone: %(all)s.") % {"all": ", ".join([found.best, *found.as_good])}
    else:
        yield _("%(handout)s is best for everyone.") % {"handout": found.best}
    yield _("Gain over a handout picked at random, for all students, with a 95% range:")
    for gain in found.gains:
        yield "  " + _("%(handout)s: %(gain)+.1f (%(low)+.1f to %(high)+.1f)") % vars(gain)


def _gain_ratio(found: GainRatio) -> Iterator[str]:
    yield _("Students who improved: %(improved)d of %(students)d.") % vars(found)
    line = _("Groups: %(groups)d. Handouts needed to cover them: %(size)d, such as %(cover)s.")
    yield line % {"groups": len(found.table), "size": found.covers.size, "cover": ", ".join(found.covers.sets[0])}
    if found.shuffle.beats_noise:
        yield _("The tree does better than trees grown on shuffled scores.")
    else:
        yield _("Trees grown on shuffled scores do about as well, so these rules may be noise.")
